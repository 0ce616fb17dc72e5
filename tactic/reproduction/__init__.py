"""The paper's tables and figures: from their definitions to jobs, and from stored records to files."""
