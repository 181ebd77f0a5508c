"""Compares Gradeline's mutation step with PIT and mutmut."""
