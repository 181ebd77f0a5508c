"""Importing a course's students from a roster, and inviting the new ones."""
