"""The gradeline command."""
