"""Tables with known graphs."""
