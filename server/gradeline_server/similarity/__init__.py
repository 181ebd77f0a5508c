"""Finds submissions that are alike, and shows staff the evidence. It changes no score."""
