"""D2D and DAG2D (Gligorijevic et al. 2016): skip-gram on diagnoses, trained from pair counts."""
