import pytest
from gradeline_server.app import create_app
from gradeline_server.database import Base
from gradeline_server.deadlines import attempts
from gradeline_server.settings import Settings
from sqlalchemy import text

from tests.support.fixtures import postgresql  # noqa: F401
from tests.web.support import World


@pytest.fixture(scope="session", params=["sqlite", "postgresql"])
def shared_app(request, tmp_path_factory):
    """Made once for each database, because compiling its templates takes longer than most tests."""
    is_sqlite = request.param == "sqlite"
    url = "" if is_sqlite else request.getfixturevalue("postgresql").new_database()
    app = create_app(Settings(data_dir=tmp_path_factory.mktemp("web"), database_url=url))
    app.testing = True
    yield app
    app.extensions["gradeline"].database.close()


@pytest.fixture
def world(shared_app):
    with shared_app.extensions["gradeline"].database.write() as session:
        if session.get_bind().dialect.name == "sqlite":
            session.execute(text("PRAGMA defer_foreign_keys = ON"))
        else:
            session.execute(text("SET LOCAL session_replication_role = replica"))
        for table in Base.metadata.tables.values():
            session.execute(table.delete())
    attempts._shelves.clear()  # The next test's results get the same ids.
    return World(shared_app)


@pytest.fixture
def make_app(tmp_path):
    """An app with settings of the test's own, on SQLite."""
    made = []

    def make(**settings):
        made.append(create_app(Settings(data_dir=tmp_path, **settings)))
        return made[-1]

    yield make
    for app in made:
        app.extensions["gradeline"].database.close()
