"""Checks each published version of an assignment, in the background."""
