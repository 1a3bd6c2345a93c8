"""Networks among lab measurements, for cases and controls."""
