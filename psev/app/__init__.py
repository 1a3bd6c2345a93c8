"""Workspaces, the file store, runs, and the queries that every interface calls."""
