"""Mathematics on arrays: no files, database or HTTP."""
