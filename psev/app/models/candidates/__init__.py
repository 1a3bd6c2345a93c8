"""The candidates model."""
