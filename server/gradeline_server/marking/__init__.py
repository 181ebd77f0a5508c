"""Grading by hand: comments, rubrics and waivers, and their release to students."""
