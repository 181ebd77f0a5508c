"""Instructors' plugins: their checks, their versions, who may use them, and the policy."""
