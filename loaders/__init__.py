"""Outside files to our tables."""
