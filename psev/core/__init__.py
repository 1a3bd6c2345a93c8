"""Shared types, identifiers, settings, errors and the store protocol."""
