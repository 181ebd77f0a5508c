"""When a student may submit, what it costs, and which submission counts."""
