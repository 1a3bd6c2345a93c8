"""What marker studies take from outside the records: reference ranges, and the genes of each test."""
