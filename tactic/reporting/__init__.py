"""Pictures, graph files and the HTML report."""
