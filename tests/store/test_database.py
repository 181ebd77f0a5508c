import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from gradeline_server import blobs
from gradeline_server.courses.models import Course
from gradeline_server.database import Database
from gradeline_server.engines import make_engine, url_of
from gradeline_server.errors import SetupError
from gradeline_server.migrations import all_tables, begin_change, revisions, upgrade
from gradeline_server.settings import Settings
from gradeline_server.submissions.models import Submission, Team, TeamStamp
from sqlalchemy import func, select, text
from sqlalchemy.exc import IntegrityError, StatementError

from tests.store.samples import contents, fill
from tests.support.waiting import free_port


@pytest.mark.parametrize("revision", revisions())
def test_each_revision_migrates_to_the_models_and_keeps_its_rows(settings, revision):
    engine = make_engine(url_of(settings))
    with engine.connect() as connection:
        begin_change(connection)
        upgrade(connection, revision)
        fill(connection)
        connection.commit()
    before = contents(engine)
    with closing(Database(settings)) as database, database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), all_tables()) == []
        stamps = connection.execute(select(TeamStamp.team_id, TeamStamp.latest_at)).all()
        assert (
            stamps == connection.execute(select(Submission.team_id, Submission.submitted_at)).all()
        )
    after = contents(engine)
    engine.dispose()
    for table, (row,) in before.items():
        assert row.items() <= after[table][0].items()


def test_processes_that_start_together_migrate_once(settings):
    code = (
        "import sys, alembic.command; from gradeline_server import database, settings;"
        "given = settings.Settings(settings.Path(sys.argv[1]), sys.argv[2]);"
        "print(flush=True); input(); database.Database(given)"
    )
    argv = [sys.executable, "-c", code, settings.data_dir, settings.database_url]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    processes = [subprocess.Popen(argv, bufsize=0, **pipes) for _ in range(3)]
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.write(b"\n")
    assert [process.wait() for process in processes] == [0, 0, 0]


def test_a_database_from_a_newer_version_is_refused(settings, database):
    with database.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(SetupError, match="newer version of Gradeline"):
        Database(settings)


def test_an_absent_database_is_explained_without_its_password():
    url = f"postgresql://me:hunter2@127.0.0.1:{free_port()}/grades"
    with pytest.raises(SetupError, match=r"grades can't be opened.*refused") as raised:
        Database(Settings(database_url=url))
    assert "hunter2" not in str(raised.value)


def test_what_a_write_reads_stays_true_until_it_commits(settings, database):
    def add_next(through):
        with through.write() as session:
            session.add(Course(title=str(session.scalar(select(func.count(Course.id))))))

    with closing(Database(settings)) as other, ThreadPoolExecutor(8) as pool:
        list(pool.map(add_next, [database, other] * 20))
    with database.read() as session:
        assert sorted(map(int, session.scalars(select(Course.title)))) == list(range(40))


def test_a_failed_write_leaves_nothing_and_a_read_blocks_no_write(database):
    with database.read() as reader:
        assert reader.scalars(select(Course)).all() == []
        with pytest.raises(IntegrityError), database.write() as session:
            session.add(Course(title="lost"))
            session.flush()
            session.add(Team(assignment_id=404))
        with database.write() as session:
            session.add(Course(title="kept"))
        assert reader.scalars(select(Course.title)).all() == ["kept"]


def test_times_keep_their_instant_and_need_a_zone(course):
    second_half_past_one = datetime(2026, 11, 1, 1, 30, 0, 7, ZoneInfo("America/New_York"), fold=1)
    id = course.submit(0, "a", second_half_past_one)
    with course.database.read() as session:
        stored = session.get_one(Submission, id).submitted_at
    assert stored.isoformat() == "2026-11-01T06:30:00.000007+00:00"
    with pytest.raises(StatementError, match="needs a zone"):
        course.submit(1, "a", stored.replace(tzinfo=None))


def test_content_that_does_not_shrink_comes_back_too(database):
    files = {"a.zip": random.Random(1).randbytes(10**6)}
    with database.write() as session:
        assert blobs.get_files(session, blobs.put_files(session, files)) == files


def test_many_sets_of_files_come_back_in_order_whatever_fits_in_memory(database, monkeypatch):
    monkeypatch.setattr(blobs, "BYTES_AHEAD", 500)
    sets = [{"own": b"x" * (n % 70), "shared": b"y" * 400} for n in range(120)] + [{}]
    packs = [blobs.pack_files(files) for files in sets]
    with database.write() as session:
        blobs.put(session, *packs)
    assert list(blobs.each_files(database, [each.digest for each in packs])) == sets


def test_files_come_back_exactly_and_are_stored_once(database):
    files = {f"src/ü {n}.java": b"%d" % n for n in range(1200)}
    files |= {"empty": b"", "a\0\udcff": bytes(range(256)), "big": b"x" * 10**6, "copy": b"7"}
    with database.write() as session:
        digest = blobs.put_files(session, files)
        assert blobs.put_files(session, dict(reversed(files.items()))) == digest
        assert blobs.get_files(session, blobs.put_files(session, {})) == {}
    with database.read() as session:
        assert blobs.get_files(session, digest) == files
        rows, size_bytes = session.execute(
            select(func.count(), func.sum(func.length(blobs.Blob.compressed)))
        ).one()
    assert rows == 1203 + 2
    assert size_bytes < 200_000
