"""The methods by which people sign in, each of a kind that a plugin provides."""
