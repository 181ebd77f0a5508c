"""Regrading a whole class: first as a preview, and then for good or not at all."""
