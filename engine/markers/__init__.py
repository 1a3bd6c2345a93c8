"""Networks among lab measurements, after Nguyen et al."""
