"""Results as HTML: a report to hand around, and tables in a notebook."""
