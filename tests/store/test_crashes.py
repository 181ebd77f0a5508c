"""Real processes are killed while real uploads arrive."""

import random
import signal
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import psutil
import requests
from gradeline_server.jobs.models import Job
from gradeline_server.settings import Settings
from gradeline_server.submissions.models import StoredResult, Submission
from sqlalchemy import func, select

from tests.store.support import PROBE, opened_class, with_probe
from tests.support.services import PostgreSQL, Valkey
from tests.support.waiting import free_port, wait_for

UPLOADS = 500
STUDENTS = 25
RESUME_SECONDS = 30


class Storm:
    """Uploads from many students, who try again when they get no answer, and faults among them."""

    def __init__(self, course, server, seed, uploads):
        self.uploads = uploads
        self.course, self.server, self.url = course, server, server.url
        self.random = random.Random(seed)
        self.acknowledged = {}
        self.allowed = threading.Semaphore(0)
        self.is_over = False

    def run(self, faults):
        """Each fault comes in its own share of the uploads, at a random point in it."""
        self.random.shuffle(faults)
        share = self.uploads // len(faults)
        with ThreadPoolExecutor(4) as pool:
            sent = [pool.submit(self._upload, number) for number in range(self.uploads)]
            try:
                for index, fault in enumerate(faults):
                    self.allowed.release(share)
                    moment = index * share + self.random.randrange(1, share // 2)
                    wait_for(lambda moment=moment: len(self.acknowledged) >= moment)
                    fault()
                    self._wait_until_grading_resumes()
                self.allowed.release(self.uploads)
                for upload in sent:
                    upload.result()
            finally:
                self.is_over = True
                self.allowed.release(self.uploads)
        wait_for(lambda: self.course.count(Job) == 0, seconds=120)
        self._check()

    def kill_worker(self):
        self._kill([psutil.Process(self.server.child_pid(f"worker-{self.random.choice('12')}"))])

    def kill_web_server(self):
        self._kill([psutil.Process(self.server.child_pid("web"))])

    def kill_web_process(self):
        self._kill([wait_for(psutil.Process(self.server.child_pid("web")).children)[0]])

    def kill_private_valkey(self):
        self._kill([psutil.Process(self.server.child_pid("valkey"))])

    def kill_warm_service(self):
        def is_service(process):
            with suppress(psutil.Error):
                return process.name() == "sh" and "# probe" in process.cmdline()[-1]

        self._kill(wait_for(lambda: list(filter(is_service, self.server.descendants())))[:1])

    def kill_everything(self):
        """Starting it again is all that systemd would do."""
        self._kill([*self.server.descendants(), psutil.Process(self.server.process.pid)])
        self.server.process.wait()
        wait_for(lambda: not listens(self.url))
        self.server.start()
        assert self.server.url == self.url

    def _kill(self, processes):
        for process in processes:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(signal.SIGKILL)

    def _upload(self, number):
        def attempt():
            with suppress(requests.RequestException):
                reply = self.course.upload(
                    self.url, number % STUDENTS, f"# {number % 101} {number}"
                )
                assert reply.ok or reply.status_code == 503, reply.text
                if reply.ok:
                    self.acknowledged[number] = reply.json()["id"]
            return number in self.acknowledged or self.is_over

        self.allowed.acquire()
        wait_for(lambda: self.is_over or attempt())

    def _wait_until_grading_resumes(self):
        self.course.result(
            self.course.submit(STUDENTS, f"# 0 {self.random.random()}"), RESUME_SECONDS
        )

    def _check(self):
        assert len(set(self.acknowledged.values())) == self.uploads
        with self.course.database.read() as session:
            scores = {
                one.id: one.current_result.score for one in session.scalars(select(Submission))
            }
            graded = session.scalar(select(func.count(StoredResult.submission_id.distinct())))
        assert {n: scores[id] for n, id in self.acknowledged.items()} == {
            n: n % 101 for n in range(self.uploads)
        }
        assert self.course.count(StoredResult) == graded == len(scores)


def listens(url):
    try:
        return requests.head(url, timeout=5) is not None
    except requests.RequestException:
        return False


def storm_on(stack, tmp_path, seed, uploads=UPLOADS, **urls):
    settings = Settings(data_dir=tmp_path / "data", database_url=urls.get("database_url", ""))
    course = stack.enter_context(opened_class(settings, students=STUDENTS + 1, files=PROBE))
    arguments = ["serve", "--data", settings.data_dir, "--port", free_port(), "--workers", 2]
    server = with_probe(tmp_path / "server", *arguments, lease_seconds=4, **urls)
    return Storm(course, stack.enter_context(server), seed, uploads)


def test_no_upload_is_lost_on_one_host(tmp_path):
    with ExitStack() as stack:
        storm = storm_on(stack, tmp_path, seed=1)
        storm.run(
            [
                *[storm.kill_worker, storm.kill_warm_service] * 2,
                storm.kill_web_server,
                storm.kill_web_process,
                storm.kill_private_valkey,
                storm.kill_everything,
            ]
        )


def test_no_upload_is_lost_with_postgresql_and_an_outside_redis(tmp_path):
    with ExitStack() as stack:
        postgresql = stack.enter_context(PostgreSQL(tmp_path))
        valkey = stack.enter_context(Valkey(tmp_path))
        storm = storm_on(
            stack, tmp_path, 2, 160, database_url=postgresql.url(), redis_url=valkey.url
        )

        def restart(service):
            return lambda: (service.stop(), service.start())

        storm.run(
            [
                *[restart(postgresql), valkey.client.flushall] * 2,
                restart(valkey),
                storm.kill_worker,
                storm.kill_web_process,
                storm.kill_everything,
            ]
        )


def test_a_submission_that_kills_its_worker_three_times_is_a_grader_error(tmp_path):
    settings = Settings(data_dir=tmp_path / "data")
    arguments = ["serve", "--data", settings.data_dir, "--port", 0, "--workers", 1]
    with opened_class(settings, files=PROBE) as course:
        poison, behind = course.submit(0, "# poison"), course.submit(1, "# 80")
        with with_probe(tmp_path, *arguments) as server:
            assert course.result(behind).score == 80
            result = course.result(poison)
            assert (result.status, result.score) == ("grader_error", None)
            assert "died each of the 3 times" in result.message
            assert [e["exit_status"] for e in server.events() if "exit_status" in e] == [-9] * 3
