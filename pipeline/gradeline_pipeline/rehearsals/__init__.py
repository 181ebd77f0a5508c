"""Gradings that nobody is waiting for, under conditions of the caller's choosing."""
