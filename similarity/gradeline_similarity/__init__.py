"""Compares token streams, to find submissions that share code."""
