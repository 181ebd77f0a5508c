"""Fixtures for real databases, queues and servers."""

import pytest

from tests.support.server import Running
from tests.support.services import PostgreSQL, Valkey


@pytest.fixture(scope="session")
def postgresql(tmp_path_factory):
    with PostgreSQL(tmp_path_factory.mktemp("postgresql")) as server:
        yield server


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
