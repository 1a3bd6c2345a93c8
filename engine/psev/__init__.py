"""PSEVs (Nelson et al. 2019): restarts from patients, scores, neighbours and explanations."""
