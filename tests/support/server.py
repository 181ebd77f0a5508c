"""`gradeline serve`, `demo` or `worker`, running as its user would run it."""

import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import psutil

from tests.support.services import spawn
from tests.support.waiting import wait_for

GRADELINE = Path(sys.executable).parent / "gradeline"


def environment(**variables):
    """The test run's own, less any setting that could point at real data."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GRADELINE_") or name in ("GRADELINE_CACHE", "GRADELINE_SANDBOX")
    }
    return kept | {f"GRADELINE_{name.upper()}": str(value) for name, value in variables.items()}


def gradeline(*arguments, **variables):
    """Runs a command to its end. `database_url=...` sets GRADELINE_DATABASE_URL, and so on."""
    return subprocess.run(
        [GRADELINE, *map(str, arguments)],
        env=environment(**variables),
        capture_output=True,
        text=True,
        timeout=120,
    )


class Running:
    """with Running(tmp_path, "serve", "--data", folder, "--port", 0) as server: server.url"""

    def __init__(self, folder: Path, *arguments, prefix=(), **variables):
        folder.mkdir(parents=True, exist_ok=True)
        self.argv = [*prefix, GRADELINE, *map(str, arguments)]
        self.environment = environment(**variables)
        self.stdout, self.stderr = folder / "stdout", folder / "stderr"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()
        print(self.stderr.read_text()[-8000:])  # pytest shows it if the test failed

    def start(self):
        with self.stdout.open("w") as stdout, self.stderr.open("a") as stderr:
            self.process = spawn(self.argv, env=self.environment, stdout=stdout, stderr=stderr)

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        return self.process.wait(60)

    @property
    def url(self):
        """Waits until the server has printed its address."""

        def printed():
            assert self.process.poll() is None, self.stderr.read_text()
            return re.search(r"http://\S+:\d+", self.stdout.read_text())

        return wait_for(printed, seconds=600)[0]

    def events(self):
        """Its structured log so far."""
        lines = self.stderr.read_text().split("\n")[:-1]
        return [json.loads(line) for line in lines if line.startswith("{")]

    def child_pid(self, name):
        """Of the latest `web`, `valkey` or `worker-N`."""

        def started():
            return [
                e["child_pid"] for e in self.events() if "child_pid" in e and e["child"] == name
            ]

        return wait_for(started)[-1]

    def descendants(self):
        return psutil.Process(self.process.pid).children(recursive=True)
