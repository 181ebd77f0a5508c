"""Finds, describes and runs plugins."""
