"""Embed electronic health records in a biomedical knowledge graph."""
