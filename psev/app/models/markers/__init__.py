"""The markers model."""
