"""Fixtures for real databases, queues and servers."""

import os

import pytest

from tests.support.server import Running
from tests.support.services import PostgreSQL, Valkey

# Tests start hundreds of Python processes, and each would compile the whole product again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture(scope="session")
def postgresql(tmp_path_factory):
    with PostgreSQL(tmp_path_factory.mktemp("postgresql")) as server:
        yield server


@pytest.fixture(scope="session")
def docker_engine():
    """A value for DOCKER_HOST: a private engine, unless that variable already names one."""
    if named := os.environ.get("DOCKER_HOST"):
        yield named
        return
    from tests.support.engine import private_engine  # docker-py is slow to import.

    with private_engine() as address:
        yield address


@pytest.fixture
def valkey(tmp_path):
    with Valkey(tmp_path) as server:
        yield server


@pytest.fixture(params=["sqlite", "postgresql"])
def database_url(request):
    """An empty database of each kind. SQLite's URL is empty, which means the data folder."""
    if request.param == "sqlite":
        return ""
    return request.getfixturevalue("postgresql").new_database()


@pytest.fixture
def server(tmp_path):
    """`gradeline serve` with one worker, on new data in `tmp_path / "data"`. It answers at .url"""
    arguments = ["serve", "--data", tmp_path / "data", "--port", 0, "--workers", 1]
    with Running(tmp_path / "server", *arguments) as running:
        assert running.url
        yield running
