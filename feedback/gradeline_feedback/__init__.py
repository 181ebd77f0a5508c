"""Filters a result for its reader, and shows it."""
