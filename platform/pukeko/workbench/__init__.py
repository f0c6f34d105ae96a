"""The verbs that the command line, flows, the explorer and Python all call."""
