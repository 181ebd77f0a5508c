"""Runs tests that were written for Web-CAT, and imports its assignments."""
