"""Delay is counted in the jobs that start first, which no load on the machine changes."""

import time
from dataclasses import replace

import pytest
from gradeline_server.jobs.models import Job
from gradeline_server.jobs.slots import QUICK_SLOTS, Attempt, Slots
from gradeline_server.submissions.services import regrade_submission

from tests.store.support import regrade_each
from tests.support.waiting import wait_for
from tests.support.workers import working


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("gradeline_server.jobs.slots.MAX_PASSING_SECONDS", 0.05)
    monkeypatch.setattr("gradeline_server.jobs.slots.MIN_PATIENCE_SECONDS", 0.1)
    monkeypatch.setattr("gradeline_server.jobs.worker.BUSY_POLL_SECONDS", 0.02)


@pytest.fixture
def one_at_a_time(monkeypatch):
    monkeypatch.setattr("gradeline_server.jobs.slots.MIN_PASSING_SECONDS", 10**6)
    monkeypatch.setattr("gradeline_server.jobs.slots.MAX_PASSING_SECONDS", 10**6)


def test_fifty_uploads_delay_others_by_one_job(course, grader, settings, one_at_a_time):
    flood = ["hold" if n == 5 else f"flood {n}" for n in range(50)]
    for text in flood:
        course.submit(0, text)
    with working(course.database, replace(settings, slow_seconds=600), grader):
        wait_for(lambda: "hold" in grader.started)
        assert [course.progress(course.submit(n, f"fresh {n}")).place for n in (1, 2)] == [1, 2]
        grader.released.add("hold")
        wait_for(lambda: course.count(Job) == 0)
    assert grader.started == [*flood[:6], "fresh 1", "fresh 2", *flood[6:]]


def test_a_second_upload_gets_its_turn_while_others_keep_coming(
    course, grader, settings, one_at_a_time
):
    for student, text in [(0, "first"), (0, "second"), (1, "hold")]:
        course.submit(student, text)
    with working(course.database, replace(settings, slow_seconds=600), grader):
        wait_for(lambda: "hold" in grader.started)
        newcomer = course.submit(2, "newcomer")
        grader.released.add("hold")
        course.result(newcomer)
    assert grader.started == ["first", "hold", "second", "newcomer"]


def test_a_regrade_delays_a_fresh_submission_by_one_job(course, grader, settings, one_at_a_time):
    for n in range(20):
        course.submit(n % 8, "hold" if n == 17 else str(n))
    grader.released.add("hold")
    with working(course.database, replace(settings, slow_seconds=600), grader):
        wait_for(lambda: course.count(Job) == 0)
        grader.started, grader.released = [], set()
        with course.database.write() as session:
            regrade_each(session)
            regrade_each(session)
        wait_for(lambda: "hold" in grader.started)
        assert course.progress(course.submit(0, "fresh")).place == 1
        grader.released.add("hold")
        wait_for(lambda: course.count(Job) == 0)
    assert grader.started[:5] == ["19", "18", "hold", "fresh", "16"]
    assert len(grader.started) == 21


def test_endless_jobs_never_hold_the_only_worker(course, grader, settings, impatient):
    endless = [course.submit(n, f"hold {n}") for n in range(7)]
    fresh = [course.submit(7, "fresh"), course.submit(0, "mended")]
    with working(course.database, replace(settings, slow_seconds=1), grader):
        assert [course.result(id).score for id in fresh] == [50, 50]
        wait_for(lambda: len(grader.cancelled) >= 4)
        assert [course.progress(id).status for id in endless].count("running") <= QUICK_SLOTS
        grader.released = {f"hold {n}" for n in range(7)}
        assert [course.result(id).score for id in endless] == [50] * 7
    assert [len(course.results(id)) for id in endless] == [1] * 7
    assert grader.started.count("hold 0") == 1


@pytest.mark.parametrize("usual_seconds", [0.2, 0.5, 3])
def test_each_endless_job_holds_the_line_about_as_long_as_a_usual_one(usual_seconds, monkeypatch):
    monkeypatch.setattr(Attempt, "age_seconds", property(lambda self: now - self.started))
    slots, now = Slots(slow_seconds=10), usual_seconds
    slots.attempts.append(Attempt(Job(), "", in_slow_slot=False, started=0, ended=True))
    slots.clear_ended()
    for _ in range(QUICK_SLOTS - 1):
        slots.attempts.append(Attempt(Job(), "", in_slow_slot=False, started=now))
        assert not slots.has_room_for_fresh
        now += 1.51 * usual_seconds
        assert slots.has_room_for_fresh


def test_long_jobs_are_left_alone_while_nobody_waits(course, grader, settings, impatient):
    ids = [course.submit(n, f"hold {n}") for n in range(QUICK_SLOTS)]
    with working(course.database, replace(settings, slow_seconds=600), grader):
        wait_for(lambda: len(grader.started) == QUICK_SLOTS)
        time.sleep(0.4)  # Their patience runs out meanwhile.
        assert [id for id in ids if course.job(id).slow] == []
        assert course.result(course.submit(7, "fresh")).score == 50
        assert [id for id in ids if course.job(id).slow] == ids[:1]
        assert grader.cancelled == []


def test_a_slow_job_is_not_stopped_until_a_fresh_one_needs_its_room(
    course, grader, settings, impatient
):
    with working(course.database, replace(settings, slow_seconds=0.1), grader):
        for student in range(2):
            id = course.submit(student, f"hold {student}")
            wait_for(lambda id=id: course.job(id).slow)
        graded = course.submit(2, "fresh")
        course.result(graded)
        with course.database.write() as session:
            regrade_submission(session, graded)
        wait_for(lambda: len(course.results(graded)) == 2)
        assert grader.cancelled == []
