"""The interfaces that components implement, and what the platform does on their behalf."""
