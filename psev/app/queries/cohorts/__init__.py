"""The queries that read the records, and so need the analyst key."""
