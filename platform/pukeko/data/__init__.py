"""The table, its schema, and the ways in and out of it."""
