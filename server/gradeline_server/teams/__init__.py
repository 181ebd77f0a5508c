"""Teams: students who share their submissions and attempts at one assignment."""
