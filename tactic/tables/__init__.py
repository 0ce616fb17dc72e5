"""The table that methods take, and transforms of its columns."""
