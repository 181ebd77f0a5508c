"""Terminals in which a user types to a running program, served by a process of their own."""
