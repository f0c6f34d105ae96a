"""The command line: it parses, calls the workbench and prints."""
