"""EHR codes to graph nodes."""
