"""The PSEVs, and the walks that they are mixed from."""
