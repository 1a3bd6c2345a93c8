"""Public files into a sources folder. This is psev's only use of the internet."""
