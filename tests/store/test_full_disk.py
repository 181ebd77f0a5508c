import errno
import os
import shutil
import subprocess

import pytest
from gradeline_sdk import Result
from gradeline_server import blobs
from gradeline_server.errors import StorageFull
from gradeline_server.settings import Settings
from gradeline_server.submissions.models import Submission
from sqlalchemy import text

from tests.store.namespaces import AS_ORDINARY_USER, in_own_namespaces
from tests.store.support import PROBE, Pause, opened_class, with_probe
from tests.support.server import gradeline
from tests.support.services import PostgreSQL
from tests.support.waiting import wait_for
from tests.support.workers import working

pytestmark = pytest.mark.usefixtures("installed")


def small_disk(path, size_mb):
    path.mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={size_mb}m", "disk", path], check=True)
    return path


def fill_up(disk):
    with pytest.raises(OSError) as raised, (disk / "filler").open("wb", buffering=0) as filler:
        while True:
            filler.write(bytes(2**16))
    assert raised.value.errno == errno.ENOSPC
    return disk / "filler"


@in_own_namespaces
def test_a_full_disk_refuses_uploads_clearly_and_loses_nothing(request, tmp_path):
    disk = small_disk(tmp_path / "disk", 40)
    settings = Settings(data_dir=disk / "data")
    arguments = ["serve", "--data", settings.data_dir, "--port", 0, "--workers", 1]
    with (
        opened_class(settings, files=PROBE) as course,
        with_probe(tmp_path, *arguments, prefix=AS_ORDINARY_USER) as server,
    ):
        assert course.result(course.upload(server.url, 0, "# 10").json()["id"]).score == 10
        pause = Pause()
        under_way = course.upload(server.url, 1, f"# 20\n{pause.line}").json()["id"]
        pause.reached()
        filler = fill_up(disk)
        pause.end()

        refusal = course.upload(server.url, 2, "# 30")
        assert refusal.status_code == 507
        assert "disk is full, so this was not saved" in refusal.json()["message"]
        with pytest.raises(StorageFull), course.database.write() as session:
            blobs.put_files(session, {"large": os.urandom(5_000_000)})
        backup = gradeline("backup", disk / "backup", "--data", settings.data_dir)
        assert (backup.returncode, "disk is full" in backup.stderr) == (1, True), backup.stderr
        assert sorted(path.name for path in disk.iterdir()) == ["data", "filler"]
        wait_for(lambda: "A job waits for storage" in server.stderr.read_text())

        filler.unlink()
        assert course.result(under_way).score == 20
        assert course.result(course.upload(server.url, 2, "# 30").json()["id"]).score == 30
        assert course.count(Submission) == 3
        with course.database.read() as session:
            assert session.scalar(text("PRAGMA integrity_check")) == "ok"


@in_own_namespaces
def test_a_full_postgresql_gives_the_same_refusal(request, tmp_path):
    postgresql = PostgreSQL(small_disk(tmp_path / "disk", 100))
    # Its write-ahead log has a disk of its own, as its manual advises.
    log = postgresql.data / "pg_wal"
    log.symlink_to(shutil.move(log, tmp_path))
    with postgresql, opened_class(Settings(database_url=postgresql.url())) as course:
        filler, large = fill_up(tmp_path / "disk"), os.urandom(500_000).hex()
        with pytest.raises(StorageFull):
            course.submit(0, large)
        assert course.count(Submission) == 0
        filler.unlink()
        assert course.progress(course.submit(0, large)).place == 1


@in_own_namespaces
def test_a_grading_that_a_full_cache_spoils_is_tried_again(
    request, tmp_path, grader, monkeypatch, caplog
):
    cache = small_disk(tmp_path / "cache", 20)
    monkeypatch.setenv("GRADELINE_CACHE", str(cache))
    settings, filler = Settings(data_dir=tmp_path / "data"), fill_up(cache)

    def grade(assignment, files, **options):
        try:
            (cache / "built").write_bytes(bytes(2**17))
        except OSError as error:
            return Result(status="grader_error", message=str(error))
        return Result(status="graded", score=40)

    grader.grade = grade
    with opened_class(settings) as course, working(course.database, settings, grader):
        id = course.submit(0, "a")
        wait_for(lambda: "A job waits for storage" in caplog.text)
        filler.unlink()
        assert course.result(id).score == 40
