"""From a file or an object to named columns."""
