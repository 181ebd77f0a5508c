"""Assignments, their versions and their deadlines."""
