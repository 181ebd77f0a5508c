"""How a class is doing on one assignment."""
