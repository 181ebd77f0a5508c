"""The record of who changed a grade, a deadline or a role."""
