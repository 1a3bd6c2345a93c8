"""One module per question that a run answers. Each function takes the run first."""
