"""What the pair networks see of a table: statistics of each ordered pair of columns.

All are free of units, signs and labels, and follow the columns when those are permuted. Stored weights
read them by the names in `catalogue.py`, so give a changed statistic a new name.

The factors and offsets on a statistic, as in `np.log1p(x) / 2 - 1`, only bring it to a range of about 1
around 0, in which a network learns well. A small term beside a diagonal or a divisor keeps it finite.
"""
