"""Uploads that were refused for what they held, kept so that staff can still take them in."""
