import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import timedelta

from gradeline_server import blobs
from gradeline_server.database import Database, utc_now
from gradeline_server.jobs.models import Job
from gradeline_server.settings import Settings
from gradeline_server.submissions.models import Submission, Team
from gradeline_server.submissions.services import Progress, progress, submit

from tests.store.support import opened_class
from tests.support.workers import working


def test_the_upload_its_files_and_its_time_are_kept(course, grader, settings):
    sent = [("a.zip", b"PK\0"), ("a.zip", b"other"), ("x\0.txt", b"")]
    arrived_at = utc_now() - timedelta(minutes=3)
    id = submit(
        course.database,
        assignment_id=course.assignment_id,
        user_id=course.user_ids[0],
        uploads=sent,
        files={"main.sh": b"a"},
        arrived_at=arrived_at,
    ).id
    with working(course.database, settings, grader):
        course.result(id)
    with course.database.read() as session:
        submission = session.get_one(Submission, id)
        assert blobs.get_named(session, submission.upload_digest) == sent
        assert blobs.get_files(session, submission.files_digest) == {"main.sh": b"a"}
        assert (submission.submitted_at, submission.number) == (arrived_at, 1)


def test_simultaneous_clicks_in_several_processes_make_one_submission(course, settings):
    together = threading.Barrier(6)

    def click(_):
        database = Database(settings)
        together.wait()
        ids = {"assignment_id": course.assignment_id, "user_id": course.user_ids[0]}
        made = submit(database, **ids, uploads=[], files={"a": b"a"}, arrived_at=utc_now())
        database.close()
        return made.id

    with ThreadPoolExecutor(6) as pool:
        assert len(set(pool.map(click, range(6)))) == 1
    assert [course.count(model) for model in (Submission, Job, Team)] == [1, 1, 1]


def test_only_a_prompt_repeat_of_ones_latest_files_is_a_double_click(course):
    now = utc_now()
    first = course.submit(0, "a", now)
    assert course.submit(0, "a", now + timedelta(seconds=1)) == first
    assert course.submit(0, "a", now - timedelta(seconds=1)) == first
    later = now + timedelta(seconds=20)
    others = [course.submit(1, "a", now), *(course.submit(0, text, later) for text in "aba")]
    assert len({first, *others}) == 5


def test_places_in_the_queue_follow_turns(course):
    ids = [course.submit(student, str(n)) for n, student in enumerate([0, 0, 0, 1, 2])]
    assert [course.progress(id) for id in ids] == [Progress("queued", n) for n in (1, 4, 5, 2, 3)]


def test_progress_notices_a_result_that_came_after_the_submission_was_read(
    course, grader, settings
):
    id = course.submit(0, "a")
    with course.database.read() as session:
        submission = session.get_one(Submission, id)
        with working(course.database, settings, grader):
            course.result(id)
        assert progress(session, submission) == Progress("graded")
        assert submission.current_result.score == 50


def test_a_redis_that_never_answers_holds_up_no_upload_and_no_grade(tmp_path, grader, monkeypatch):
    monkeypatch.setattr("gradeline_server.jobs.doorbell.TIMEOUT_SECONDS", 10**6)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"redis://127.0.0.1:{silent.getsockname()[1]}"
        settings = Settings(data_dir=tmp_path, redis_url=url)
        with opened_class(settings) as course, working(course.database, settings, grader):
            ids = [course.submit(n, "a") for n in range(8)]
            assert [course.result(id).score for id in ids] == [50] * 8


def test_the_doorbell_wakes_workers_that_never_poll(settings, valkey, grader, monkeypatch):
    monkeypatch.setattr("gradeline_server.jobs.worker.POLL_SECONDS", 10**6)
    monkeypatch.setattr("gradeline_server.jobs.worker.BUSY_POLL_SECONDS", 10**6)
    settings = replace(settings, redis_url=valkey.url)
    with (
        opened_class(settings) as course,
        working(course.database, settings, grader, "one"),
        working(course.database, settings, grader, "two"),
    ):
        course.submit(0, "hold")
        for n in range(20):
            assert course.result(course.submit(1, str(n))).score == 50
    assert len(valkey.client.keys()) <= 8
