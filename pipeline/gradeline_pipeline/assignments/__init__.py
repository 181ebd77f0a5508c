"""From an assignment's folder to a checked chain of steps."""
