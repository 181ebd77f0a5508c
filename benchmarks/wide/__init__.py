"""The time and the memory of the large jobs, at their usual size and at ten times it."""
