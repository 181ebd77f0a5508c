"""Copies of submissions that staff mend, and grade with a deduction."""
