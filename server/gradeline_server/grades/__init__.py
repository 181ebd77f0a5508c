"""The grade that a student has, and the gradebook of a course."""
