from dataclasses import replace
from datetime import timedelta

from gradeline_server.assignments.models import Assignment
from gradeline_server.audit.models import AuditEntry
from gradeline_server.database import utc_now
from gradeline_server.jobs import leases, statistics
from gradeline_server.jobs.grading import Grading
from gradeline_server.jobs.models import Job, Priority
from gradeline_server.jobs.slots import Attempt, Slots
from gradeline_server.submissions.services import regrade_submission
from sqlalchemy import select, update

from tests.store.support import regrade_each
from tests.support.waiting import wait_for
from tests.support.workers import working


def regrade(course, id, worker):
    with course.database.write() as session:
        regrade_submission(session, id)
    with worker:
        wait_for(lambda: course.count(Job) == 0)


def test_a_regrade_adds_a_result_and_a_fault_never_takes_a_grade_away(course, grader, settings):
    id = course.submit(0, "a")
    for grader.score in (None, 50, 75, None):
        regrade(course, id, working(course.database, settings, grader))
    assert sorted(str(one.score) for one in course.results(id)) == ["50.0", "75.0", "None", "None"]
    assert course.result(id).score == 75
    with course.database.read() as session:
        (entry,) = session.scalars(select(AuditEntry).filter_by(kind="grade"))
        (error,) = session.scalars(statistics.UNRESOLVED_GRADER_ERRORS)
    assert "50.0 into 75.0" in entry.text
    assert error.id == max(one.id for one in course.results(id))


def test_a_grading_that_a_regrade_overtook_does_not_become_current(course, grader, settings):
    id = course.submit(0, "hold")
    later = type(grader)()
    later.score, later.released = 90, {"hold"}
    with working(course.database, settings, grader):
        wait_for(lambda: grader.started)
        with course.database.write() as session:
            regrade_submission(session, id)
        with working(course.database, settings, later, "other"):
            course.result(id)
        grader.released.add("hold")
        wait_for(lambda: len(course.results(id)) == 2)
    assert course.result(id).score == 90


def test_an_assignment_that_no_longer_reads_is_a_grader_error(course, grader, settings):
    course.assignment_id = course.publish({"assignment.toml": b"title = "})
    id = course.submit(0, "a")
    with working(course.database, settings, grader):
        result = course.result(id)
    assert (result.status, result.score) == ("grader_error", None)
    assert "assignment.toml" in result.message


def test_an_attempt_that_lost_its_lease_stores_nothing(course, grader, settings):
    id = course.submit(0, "a")
    with course.database.write() as session:
        stale = leases.claim(session, "gone", timedelta(seconds=-1), Job.id > 0).token
    assert course.progress(id).status == "running"
    with working(course.database, settings, grader):
        course.result(id)
    course.submit(0, "b")  # SQLite gives this job the id of the finished one.
    with course.database.write() as session:
        assert not leases.finish(session, stale)
    assert course.count(Job) == len(course.results(id)) == 1


def test_a_long_job_keeps_its_lease_and_a_stopped_worker_gives_it_back(course, grader, settings):
    id = course.submit(0, "hold")
    with working(course.database, replace(settings, lease_seconds=0.5), grader):
        first = wait_for(lambda: course.job(id).lease_until)
        wait_for(lambda: course.job(id).lease_until > first + timedelta(seconds=0.6))
    job = course.job(id)
    assert (job.token, job.deaths, grader.started, course.results(id)) == (None, 0, ["hold"], [])


def test_a_last_chance_is_not_spent_beside_another_suspect(course):
    ids = [course.submit(n, "a") for n in range(3)]
    with course.database.write() as session:
        for deaths, id in enumerate(ids):
            session.execute(update(Job).filter_by(subject_id=id).values(deaths=deaths))

    def company(deaths):
        slots = Slots(slow_seconds=10)
        slots.attempts.append(Attempt(Job(deaths=deaths), "token", in_slow_slot=True))
        with course.database.read() as session:
            return sorted(session.scalars(select(Job.deaths).where(slots.wanted())))

    assert [company(deaths) for deaths in range(3)] == [[0, 1, 2], [0, 1], [0]]


def test_open_assignments_are_prepared_at_start_and_when_published(course, grader, settings):
    closed = course.publish({"assignment.toml": b'title = "Closed"'})
    course.publish({"assignment.toml": b"broken"})
    with course.database.write() as session:
        session.get_one(Assignment, closed).due_at = utc_now() - timedelta(days=30)
    reports = []
    with working(course.database, settings, grader) as worker:

        def report(version_ids):
            reports.append(version_ids)
            if len(reports) == 2:
                course.publish({"assignment.toml": b'title = "New"'})
            if len(reports) == 3:
                worker.stop()

        Grading(course.database, grader).keep_prepared(worker.stopping, report)
    assert grader.prepared == ["Collect", "New"]


def test_statistics_show_workers_and_the_queue(course, grader, settings):
    def read(ask):
        with course.database.read() as session:
            return ask(session)

    assert read(statistics.queue_statistics).wait is None
    with working(course.database, settings, grader, "steady") as worker:
        course.result(course.submit(0, "a"))
        course.submit(1, "hold")
        (state,) = wait_for(lambda: [w for w in read(statistics.workers) if w.running_jobs])
        assert (state.name, state.is_alive) == ("steady", True)
        worker.pulse.report_prepared({7: None})
        wait_for(lambda: read(lambda s: statistics.prepared_workers(s, [7])) == (1, 1))
    assert read(statistics.workers) == []
    course.submit(1, "b")
    with course.database.write() as session:
        regrade_each(session)
    queue = read(statistics.queue_statistics)
    assert queue.waiting == {Priority.FRESH: 1, Priority.BACKLOG: 1, Priority.BULK: 1}
    assert (queue.running, queue.finished, queue.grader_errors) == (0, 1, 0)
    assert min(queue.longest_wait_seconds, queue.wait.p95_seconds, queue.run.median_seconds) > 0
