"""A student's progress over their attempts, and what changed between two of them."""
