"""Fixtures that tests in several folders share."""

import pytest
from gradeline_pipeline import Grader

pytest_plugins = ["tests.support.fixtures"]


@pytest.fixture(scope="session")
def grader():
    """One grader for the whole run, so that its services start once."""
    with Grader() as grader:
        yield grader
