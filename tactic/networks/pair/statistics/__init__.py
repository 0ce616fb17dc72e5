"""What the pair networks see of a table: statistics of each ordered pair of columns.

All are free of units, signs and labels, and follow the columns when those are permuted. Shipped weights
depend on every one of them: add new ones at the end, and change none.
"""
