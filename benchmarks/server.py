"""A real server on loopback, used through its API as a student and an instructor would."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import click
import psutil
import urllib3
from gradeline_sdk import Files

from .workload import scratch, zipped

QUIET_SECONDS = 0.25
"""The server is idle once it has used less than a tenth of a core for this long."""


def gradeline(*arguments: str | Path) -> str:
    """Runs the command to its end, and gives its output."""
    done = subprocess.run(_argv(*arguments), env=_environment(), capture_output=True, text=True)
    if done.returncode:
        raise click.ClickException(f"gradeline {arguments[0]} failed:\n{done.stderr}{done.stdout}")
    return done.stdout


def _argv(*arguments: str | Path) -> list[str | Path]:
    return [Path(sys.executable).with_name("gradeline"), *arguments]


def _environment() -> dict[str, str]:
    """Leaves out the settings that could point at a real installation's database or queue."""
    return {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GRADELINE_") or name in ("GRADELINE_CACHE", "GRADELINE_SANDBOX")
    }


class Processes:
    """A server's supervisor, and all that it has started."""

    def __init__(self, pid: int) -> None:
        self._process = psutil.Process(pid)

    def pss_bytes(self) -> int:
        """The proportional set size, which counts a page that several of them share only once."""
        total = 0
        for process in [self._process, *self._process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                total += process.memory_full_info().pss
        return total

    def wait_idle(self) -> None:
        """Returns once the spare processes have started, so that they slow nothing else down."""
        before = self._cpu_seconds()
        while True:
            time.sleep(QUIET_SECONDS)
            after = self._cpu_seconds()
            used = sum(seconds - before.get(pid, 0) for pid, seconds in after.items())
            if used < QUIET_SECONDS / 10:
                return
            before = after

    def _cpu_seconds(self) -> dict[int, float]:
        used = {}
        for process in self._process.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                times = process.cpu_times()
                used[process.pid] = times.user + times.system
        return used


class Server(Processes):
    def __init__(self, url: str, data: Path, pid: int) -> None:
        super().__init__(pid)
        self._url = url
        self._http = urllib3.PoolManager(retries=False, timeout=60)
        self._tokens = {
            user: gradeline("token", user, "--data", data).strip()
            for user in ("student", "instructor")
        }

    def publish(self, assignment: Files) -> int:
        course_id = self._call("instructor", "/api/courses")["items"][0]["id"]
        path = f"/api/courses/{course_id}/assignments"
        return int(self._call("instructor", path, zipped(assignment))["id"])

    def upload(self, assignment_id: int, archive: bytes) -> int:
        path = f"/api/assignments/{assignment_id}/submissions"
        return int(self._call("student", path, archive)["id"])

    def wait_graded(self, submission_id: int, poll_seconds: float) -> None:
        path = f"/api/submissions/{submission_id}"
        while self._call("student", path)["status"] in ("queued", "running"):
            time.sleep(poll_seconds)

    def staff_report(self, submission_id: int) -> dict[str, Any]:
        return self._call("instructor", f"/api/submissions/{submission_id}")

    def _call(self, user: str, path: str, archive: bytes | None = None) -> dict[str, Any]:
        reply = self._http.request(
            "POST" if archive else "GET",
            self._url + path,
            headers={"Authorization": f"Bearer {self._tokens[user]}"},
            fields={"files": ("upload.zip", archive)} if archive else None,
        )
        if reply.status >= 300:
            raise click.ClickException(f"{path} answered {reply.status}: {reply.data.decode()}")
        return dict(reply.json())


@contextmanager
def serving(command: str, folder: Path, *options: str) -> Iterator[tuple[str, int]]:
    """Runs `serve` or `demo` on `folder/data`, and gives its address and its process id."""
    argv = _argv(command, "--port", "0", "--data", folder / "data", *options)
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(
            argv, env=_environment(), stdout=subprocess.PIPE, stderr=log, text=True
        ) as process,
    ):
        try:
            addresses = (re.search(r"http://\S+:\d+", line) for line in process.stdout or ())
            if not (address := next(filter(None, addresses), None)):
                raise click.ClickException("No server.")
            yield address[0], process.pid
        except click.ClickException as error:
            ending = Path(log.name).read_text()[-3000:]
            raise click.ClickException(f"{error}\nThe server's log ends:\n{ending}") from None
        finally:
            process.terminate()


@contextmanager
def running_server() -> Iterator[Server]:
    """`gradeline demo`, which is the whole server with users at hand, on new data."""
    with scratch() as folder, serving("demo", folder, "--no-class") as (url, pid):
        yield Server(url, folder / "data", pid)
