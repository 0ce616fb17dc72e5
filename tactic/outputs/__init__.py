"""The result folder: sheets, graph files, pictures and the report."""
