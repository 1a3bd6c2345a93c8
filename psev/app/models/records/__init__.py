"""The private index of the records, which the other models and cohort queries read."""
