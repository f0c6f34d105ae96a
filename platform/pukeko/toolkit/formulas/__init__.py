"""A fitted model as arithmetic on its raw columns, which exporters spell out."""
