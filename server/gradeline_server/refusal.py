"""The one way in which a service says no."""


class Refusal(Exception):
    """A change that a rule forbids. The message tells the user why, and what to do."""
