"""Grades a submission again on any machine, as it was graded before."""
