"""DAG operations, CPDAGs and background knowledge. `A[i, j] = 1` means i -> j."""
