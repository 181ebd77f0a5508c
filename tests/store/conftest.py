import os
from contextlib import closing

import pytest
from gradeline_sandbox import Sandbox, install
from gradeline_server.database import Database
from gradeline_server.settings import Settings
from gradeline_server.supervisor.valkey import valkey_program

from tests.store.namespaces import INSIDE
from tests.store.support import Class, ScriptedGrader
from tests.support.services import POSTGRESQL


@pytest.fixture
def settings(tmp_path, database_url):
    return Settings(data_dir=tmp_path / "data", database_url=database_url)


@pytest.fixture
def database(settings):
    with closing(Database(settings)) as opened:
        yield opened


@pytest.fixture
def course(database):
    return Class(database)


@pytest.fixture
def grader():
    return ScriptedGrader()


@pytest.fixture(scope="session")
def installed():
    """Everything that is downloaded on first use, for tests that then have no network."""
    if INSIDE in os.environ:
        return
    valkey_program()
    install(POSTGRESQL)
    Sandbox().close()
