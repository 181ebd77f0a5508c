"""Fixtures that tests in several folders share."""

import gc

import pytest
from gradeline_pipeline import Grader
from gradeline_sandbox import Sandbox

pytest_plugins = ["tests.support.fixtures"]


def pytest_collection_finish():
    """Scanning all that is imported, again and again, would take a sixth of the tests' own time."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(scope="session")
def grader():
    """One grader for the whole run, so that its services start once."""
    with Grader() as grader:
        yield grader


@pytest.fixture
def runners(monkeypatch):
    """The commands of the processes that steps have started."""
    started, start = [], Sandbox.start

    def counted(self, command, warm):
        started.append(command)
        return start(self, command, warm)

    monkeypatch.setattr(Sandbox, "start", counted)
    return started
