"""The terminal explorer. It shows what the workbench gives, and holds no logic of its own."""
