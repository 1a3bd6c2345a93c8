"""From the definition of a cohort to its people."""
