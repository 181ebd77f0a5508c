"""Runs that count for nothing: practice steps, and the model solution."""
