from contextlib import closing

import pytest
from gradeline_server.courses.models import Course
from gradeline_server.database import Database
from gradeline_server.errors import StorageUnavailable
from gradeline_server.jobs import statistics
from gradeline_server.jobs.heartbeats import BEATS_PER_LEASE
from gradeline_server.jobs.models import Job
from gradeline_server.jobs.worker import POLL_SECONDS
from gradeline_server.settings import Settings
from gradeline_server.submissions.models import StoredResult

from tests.store.namespaces import Network, in_own_namespaces, ip
from tests.store.support import PROBE, Pause, opened_class, with_probe
from tests.support.services import PostgreSQL, Valkey
from tests.support.waiting import wait_for


@pytest.mark.usefixtures("installed")
@in_own_namespaces
def test_a_worker_host_that_is_cut_off_in_mid_job_loses_it_to_the_other(request, tmp_path):
    network = Network()
    (cable, on_first), (_, on_second) = network.add_host(), network.add_host()
    with PostgreSQL(tmp_path, network.HUB) as postgresql, Valkey(tmp_path, network.HUB) as valkey:
        urls = {"database_url": postgresql.url(), "redis_url": valkey.url}
        variables = urls | {"lease_seconds": 4}
        first, second = (
            with_probe(tmp_path / name, "worker", "--workers", 1, prefix=prefix, **variables)
            for name, prefix in [("first", on_first), ("second", on_second)]
        )
        for host in (first, second):
            host.environment["XDG_DATA_HOME"] = str(tmp_path / "unneeded")
        with opened_class(Settings(**urls), files=PROBE) as course, first:

            def alive():
                with course.database.read() as session:
                    return [one.name for one in statistics.workers(session) if one.is_alive]

            pause = Pause()
            interrupted = course.submit(0, f"# 70\n{pause.line}")
            pause.reached()
            first_name = course.job(interrupted).worker_name
            ip(f"link set {cable} nomaster")
            pause.end()
            with second:
                meanwhile = [course.submit(n, f"# {n}") for n in range(1, 6)]
                pause.end()
                assert course.result(interrupted, seconds=60).score == 70
                assert [course.result(id).score for id in meanwhile] == [1, 2, 3, 4, 5]
                regraded = course.current(interrupted)
                assert regraded.worker_name != first_name
                wait_for(lambda: alive() == [regraded.worker_name])

            ip(f"link set {cable} master switch")
            after = course.submit(6, "# 6")
            assert course.result(after).score == 6
            assert course.current(after).worker_name == first_name
            wait_for(lambda: alive() == [first_name])
            assert (course.count(StoredResult), course.count(Job)) == (7, 0)
    assert not (tmp_path / "unneeded").exists()


def test_the_default_lease_leaves_time_to_resume_within_30_seconds():
    """The other tests shorten it. A beat notices that it is over, and a poll starts the job."""
    assert Settings().lease_seconds * (1 + 1 / BEATS_PER_LEASE) + POLL_SECONDS < 30


def test_a_host_that_stalls_in_mid_write_loses_its_turn(postgresql, monkeypatch):
    settings = Settings(database_url=postgresql.new_database())
    with opened_class(settings) as course:
        monkeypatch.setattr("gradeline_server.engines.SILENCE_SECONDS", 2)
        with (
            closing(Database(settings)) as stalled,
            pytest.raises(StorageUnavailable),
            stalled.write() as session,
        ):
            session.add(Course(title="Half done"))
            session.flush()
            id = course.submit(0, "a")
        assert (course.progress(id).status, course.count(Course)) == ("queued", 1)
