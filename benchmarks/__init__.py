"""Times Gradeline against graders that start their tools afresh for each submission."""
