"""The time and the subject of each row: which columns give them, and the order in which they put the rows."""
