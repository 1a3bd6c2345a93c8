"""D2D and DAG2D: vectors of diagnoses, and of genes beside them."""
