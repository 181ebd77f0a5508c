"""LTI 1.3: launches from an LMS, its rosters, and the grades that go back to it."""
