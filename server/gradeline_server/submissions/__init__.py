"""What students hand in, and the results of grading it."""
