"""How a class stood at a deadline, mailed to the instructors who want it."""
