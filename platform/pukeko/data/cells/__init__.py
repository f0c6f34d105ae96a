"""From the cells that a reader found to typed columns, in one place for every format."""
