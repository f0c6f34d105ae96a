"""Hooks, the registry, parameters, specs and errors. Nothing here imports numpy."""
