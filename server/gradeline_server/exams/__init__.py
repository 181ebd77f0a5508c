"""Exams: from where, for how long and through what a student may work."""
