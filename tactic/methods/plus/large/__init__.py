"""Tables with more columns, or more rows, than the networks read at once."""
