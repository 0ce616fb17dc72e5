"""From a file, DataFrame or array to a Table, with an account of what was read and left out."""
