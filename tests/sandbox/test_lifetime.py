"""Sandboxes die with their worker, and the next worker clears up."""

import os
import subprocess
import sys
from contextlib import closing

import docker
import pytest
from gradeline_sandbox import cgroups

from tests.sandbox.support import BACKENDS, backend_variables, marker, sleepers
from tests.support.waiting import wait_for

WORKER = """
import sys
from gradeline_sandbox import Sandbox
from gradeline_sdk import Command
sandbox = Sandbox()
sandbox.start(Command(argv=("sh", "-c", f"sleep {sys.argv[1]} & sleep {sys.argv[1]}")), False)
input()
"""


@pytest.fixture(params=BACKENDS)
def variables(request):
    return backend_variables(request, request.param)


def test_a_killed_worker_takes_its_sandboxes_along(variables):
    seconds, env = marker(), os.environ | variables
    argv = [sys.executable, "-c", WORKER, seconds]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, env=env) as worker:
        wait_for(lambda: len(sleepers(seconds)) == 2)
        worker.kill()
    wait_for(lambda: not sleepers(seconds))

    def leftovers():
        if "DOCKER_HOST" not in variables:
            parent = cgroups.writable_parent()
            return parent and list(parent.memory.glob(f"gradeline-{worker.pid}-*"))
        with docker.APIClient(variables["DOCKER_HOST"]) as client:
            listed = client.containers(all=True, filters={"label": "gradeline.worker"})
        return [one for one in listed if seconds in one["Command"]]

    wait_for(lambda: not leftovers())


def test_a_worker_that_forgets_to_close_still_exits(variables):
    seconds = marker()
    argv = [sys.executable, "-c", WORKER, seconds]
    subprocess.run(argv, input=b"\n", env=os.environ | variables, check=True, timeout=120)
    wait_for(lambda: not sleepers(seconds))


if "docker" in BACKENDS:

    def test_only_dead_workers_containers_are_swept(docker_engine, monkeypatch):
        from gradeline_sandbox import containers, layout

        monkeypatch.setenv("DOCKER_HOST", docker_engine)
        with closing(containers.Docker()) as backend:
            image = backend._image(layout.LINKS)
        client = docker.from_env()

        def create(worker):
            owner = containers._owner()
            labels = {containers.OWNER_LABEL: owner, containers.WORKER_LABEL: worker}
            return client.containers.create(image, "true", labels=labels)

        alive, dead = create(containers._worker(str(os.getpid()))), create(f"{os.getpid()}@1")
        containers.Docker().close()
        left = {one["Id"] for one in client.api.containers(all=True)}
        alive.remove()
        client.close()
        assert alive.id in left
        assert dead.id not in left
