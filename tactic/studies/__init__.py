"""From definitions to jobs, and from stored records to tables and figures."""
