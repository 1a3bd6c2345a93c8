"""Any group of patients: signatures, adjusted comparisons and gene-set enrichment."""
