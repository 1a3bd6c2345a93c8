"""Rankers of the genes that are not yet linked to a condition."""
