"""Runs a plugin's steps apart from the grader. Plugins need nothing from here."""
