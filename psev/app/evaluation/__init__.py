"""The experiments of `psev evaluate`."""
