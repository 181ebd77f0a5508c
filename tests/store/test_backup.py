import random
import sqlite3
import threading
from contextlib import closing
from dataclasses import replace

import pytest
from gradeline_server import blobs
from gradeline_server.backups import back_up, restore
from gradeline_server.courses.models import Course
from gradeline_server.database import Database
from gradeline_server.engines import make_engine, url_of
from gradeline_server.errors import SetupError
from gradeline_server.migrations import begin_change, revisions, upgrade
from gradeline_server.settings import Settings
from gradeline_server.submissions.models import Submission

from tests.store.samples import ID, contents, fill
from tests.store.support import Class, opened_class
from tests.support.server import Running, gradeline
from tests.support.waiting import wait_for
from tests.support.workers import working


@pytest.fixture
def target(request, tmp_path):
    is_sqlite = request.param == "to-sqlite"
    url = "" if is_sqlite else request.getfixturevalue("postgresql").new_database()
    return Settings(data_dir=tmp_path / "restored", database_url=url)


*OLDER, LATEST = revisions()
KINDS = ("sqlite", "postgresql")


@pytest.mark.parametrize(
    ("database_url", "target", "revision"),
    [
        *((source, f"to-{kind}", LATEST) for source in KINDS for kind in KINDS),
        *(("sqlite", f"to-{KINDS[at % 2]}", older) for at, older in enumerate(OLDER)),
    ],
    indirect=["database_url", "target"],
)
def test_every_value_of_every_table_comes_back(settings, target, revision, tmp_path):
    engine = make_engine(url_of(settings))
    with engine.connect() as connection:
        begin_change(connection)
        upgrade(connection, revision)
        fill(connection)
        connection.commit()
    engine.dispose()
    key = settings.secret_key
    Database(target).close()
    assert restore(target, back_up(settings, tmp_path / "a b?#%ü")[0]) == 1
    with closing(Database(settings)) as original, closing(Database(target)) as restored:
        assert contents(restored.engine) == contents(original.engine)
        with restored.write() as session:
            session.add(added := Course(title="Next"))
    assert (added.id, target.secret_key) == (ID + 1, key)


def test_a_running_server_is_backed_up_while_uploads_arrive(
    settings, database, tmp_path, postgresql, grader
):
    course, acknowledged, done = Class(database), {}, threading.Event()
    variables = {"database_url": settings.database_url}
    arguments = ["serve", "--data", settings.data_dir, "--port", 0, "--workers", 1]
    with Running(tmp_path, *arguments, **variables) as server:

        def keep_uploading():
            seeded = random.Random(1)
            while not done.wait(0.15):
                content = seeded.randbytes(5000).hex().encode()
                reply = course.upload(server.url, seeded.randrange(8), content)
                acknowledged[reply.json()["id"]] = content

        uploader = threading.Thread(target=keep_uploading)
        uploader.start()
        try:
            wait_for(lambda: len(acknowledged) > 5)
            before = set(acknowledged)
            saved = gradeline("backup", tmp_path, "--data", settings.data_dir, **variables)
            assert uploader.is_alive()
        finally:
            done.set()
            uploader.join()
    assert saved.returncode == 0, saved.stderr
    (file,) = tmp_path.glob("gradeline-*.backup")
    assert file.stat().st_mode & 0o077 == 0

    other_kind = "" if settings.database_url else postgresql.new_database()
    target = replace(settings, data_dir=tmp_path / "restored", database_url=other_kind)
    brought = gradeline("restore", file, "--data", target.data_dir, database_url=other_kind)
    assert brought.returncode == 0, brought.stderr
    with closing(Database(target)) as course.database:
        with course.database.read() as session:
            restored = {one.id: one.upload_digest for one in session.query(Submission)}
            assert before <= set(restored)
            for id, digest in restored.items():
                assert blobs.get_named(session, digest) == [("main.sh", acknowledged[id])]
        with working(course.database, target, grader):
            assert {course.result(id).status for id in restored} == {"graded"}


def test_files_are_copied_in_many_batches(course, settings, tmp_path, monkeypatch):
    monkeypatch.setattr("gradeline_server.backups.copying.BYTES_PER_BATCH", 30_000)
    seeded = random.Random(2)
    files = {str(n): seeded.randbytes(50_000 if n % 400 == 0 else 8) for n in range(1300)}
    with course.database.write() as session:
        digest = blobs.put_files(session, files)
    target = Settings(data_dir=tmp_path / "restored")
    restore(target, back_up(settings, tmp_path)[0])
    with closing(Database(target)) as restored, restored.read() as session:
        assert blobs.get_files(session, digest) == files


def test_nothing_is_ever_overwritten(course, settings, tmp_path):
    course.submit(0, "a")
    file, _ = back_up(settings, tmp_path / "backup")
    before = contents(course.database.engine)
    with pytest.raises(SetupError, match="exists already"):
        back_up(settings, file)
    with pytest.raises(SetupError, match="already holds data"):
        restore(settings, file)
    with settings.exclusive_use(), pytest.raises(SetupError, match="already using"):
        restore(settings, file)
    assert contents(course.database.engine) == before


def test_a_wrong_folder_is_not_an_empty_backup(tmp_path):
    for folder in (tmp_path / "typo", tmp_path):
        with pytest.raises(SetupError, match="There is no data"):
            back_up(Settings(data_dir=folder), tmp_path / "backup")
    assert list(tmp_path.iterdir()) == []


def change(file, statement):
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute(statement)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda file: file.write_bytes(b""), "not a Gradeline backup"),
        (lambda file: file.write_bytes(b"PK" * 5000), "not a Gradeline backup"),
        (lambda file: file.write_bytes(file.read_bytes()[:-5000]), "damaged"),
        (lambda file: change(file, "UPDATE blobs SET compressed = x'789c030000000001'"), "damaged"),
        (lambda file: change(file, "UPDATE alembic_version SET version_num = '9999'"), "newer"),
    ],
)
def test_a_bad_backup_is_refused_and_changes_nothing(tmp_path, damage, message):
    settings, target = Settings(data_dir=tmp_path / "data"), Settings(data_dir=tmp_path / "new")
    with opened_class(settings):
        file, _ = back_up(settings, tmp_path / "backup")
    damage(file)
    with pytest.raises(SetupError, match=message):
        restore(target, file)
    assert not target.data_dir.exists()
