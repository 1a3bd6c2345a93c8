"""Random walks on the knowledge graph: its matrix, their solver and their shortest paths."""
