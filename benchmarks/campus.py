"""`gradeline serve` with a class of students, who use its pages as their browsers would."""

import re
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import Any

import click
import psutil
import urllib3
from gradeline_pipeline import read_assignment
from gradeline_server.accounts.credentials import add_token, start_sign_in
from gradeline_server.accounts.identity import SECRET
from gradeline_server.accounts.services import add_user
from gradeline_server.app import create_app
from gradeline_server.assignments.services import add_assignment
from gradeline_server.courses.models import Role
from gradeline_server.courses.services import add_course, add_member
from gradeline_server.database import Database
from gradeline_server.settings import Settings

from .languages import all_workloads
from .server import Processes, serving
from .trial import Trial
from .workload import scratch

# As in the status page's script, submissions/static/live.js.
FIRST_DELAY_SECONDS, DELAY_PER_PLACE_SECONDS, MAX_DELAY_SECONDS = 0.04, 0.1, 5
SHARE_OF_WAIT, MAX_DELAY_AT_FRONT_SECONDS = 0.1, 1

WORKLOADS = all_workloads()
workload_option = click.option(
    "--workload", type=click.Choice(list(WORKLOADS)), default="java-small"
)
warm_ups_option = click.option(
    "--warm-ups", type=click.IntRange(1), default=20, help="Untimed submissions to a new server."
)


class Student:
    def __init__(self, url: str, assignment_id: int, cookie: str) -> None:
        self._url, self._http = url, urllib3.PoolManager(timeout=120, retries=False)
        self._page, self._cookie, self._token = f"/assignments/{assignment_id}", cookie, ""
        self.polls = 0

    def open_assignment(self) -> None:
        page = self._ask("GET", self._page).data.decode()
        self._token = re.findall(r'name="csrf_token" value="(.*?)"', page)[0]
        self._http.clear()  # They come back later, on a new connection.

    def upload(self, archive: bytes) -> int:
        fields = {"csrf_token": self._token, "files": ("upload.zip", archive)}
        reply = self._ask("POST", f"{self._page}/submissions", fields=fields)
        return int(reply.headers["Location"].rpartition("/")[2])

    def watch(self, submission_id: int) -> None:
        """Keeps the status page open until it shows the report."""
        path = f"/submissions/{submission_id}"
        page, start = self._ask("GET", path).data, time.monotonic()
        while place := re.search(rb'class="notice pending" data-place="(\d+)"', page):
            for_place = (int(place[1]) - 1) * DELAY_PER_PLACE_SECONDS
            delay = min(MAX_DELAY_AT_FRONT_SECONDS, SHARE_OF_WAIT * (time.monotonic() - start))
            time.sleep(min(MAX_DELAY_SECONDS, max(FIRST_DELAY_SECONDS, delay, for_place)))
            page = self._ask("GET", f"{path}/state").data
            self.polls += 1

    def _ask(self, method: str, path: str, **options: Any) -> urllib3.BaseHTTPResponse:
        url, headers = self._url + path, {"Cookie": self._cookie}
        reply = self._http.request(method, url, headers=headers, redirect=False, **options)
        if reply.status >= 400:
            raise click.ClickException(f"{path} answered {reply.status}.")
        self._cookie = reply.headers.get("Set-Cookie", self._cookie).partition(";")[0]
        return reply


@dataclass(frozen=True)
class Campus:
    students: list[Student]
    processes: Processes
    database: Database
    url: str
    token: str
    """The instructor's."""
    pid: int

    def web_cpu_ms(self) -> float:
        """All that the web processes have used so far."""
        children = psutil.Process(self.pid).children()
        [master] = (each for each in children if "web" in each.cmdline())
        return 1000 * sum(sum(each.cpu_times()[:2]) for each in master.children())

    def staff_report(self, submission_id: int) -> dict[str, Any]:
        headers = {"Authorization": f"Bearer {self.token}"}
        path = f"{self.url}/api/submissions/{submission_id}"
        return dict(urllib3.request("GET", path, headers=headers).json())


@contextmanager
def running_campus(
    trial: Trial, students: int, warm_ups: int, workers: int | None = None
) -> Iterator[Campus]:
    """The server is warm and idle, and every student has the assignment's page open."""
    with scratch() as folder:
        app = create_app(Settings(data_dir=folder / "data"))
        database = app.extensions["gradeline"].database
        with database.write() as session:
            instructor, *users = (
                add_user(session, f"u{number}", password_hash=None, actor_id=None)
                for number in range(1 + students)
            )
            course = add_course(session, "Programming", "UTC", instructor, actor_id=None)
            for user in users:
                add_member(session, course, user, Role.STUDENT, actor_id=None)
            secrets = [start_sign_in(session, user) for user in users]
            token = add_token(session, instructor.id, "benchmark")
        files = read_assignment(trial.workload.assignment)
        id = add_assignment(database, course.id, files, actor_id=None).id
        signer = app.session_interface.get_signing_serializer(app)  # type: ignore[attr-defined]
        name = app.config["SESSION_COOKIE_NAME"]
        options = ("--workers", str(workers)) if workers else ()
        with closing(database), serving("serve", folder, *options) as (url, pid):
            people = [Student(url, id, f"{name}={signer.dumps({SECRET: it})}") for it in secrets]
            with ThreadPoolExecutor(4) as pool:
                list(pool.map(Student.open_assignment, people))
            first = people[0]
            for sent in [first.upload(trial.new_entry().archive) for _ in range(warm_ups)]:
                first.watch(sent)
            first.polls = 0
            processes = Processes(pid)
            processes.wait_idle()
            yield Campus(people, processes, database, url, token, pid)
