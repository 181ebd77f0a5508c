"""Reads assignments and uploads, runs the chain of steps, and scores."""
