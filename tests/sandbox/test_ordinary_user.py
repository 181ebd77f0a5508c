"""The same suite again, for a server that wasn't started as root."""

import os
import subprocess
import sys

import pytest
from gradeline_sandbox import Sandbox

from tests.sandbox.support import (
    BACKENDS,
    IN_CI,
    IS_ROOT,
    REPOSITORY,
    backend_variables,
    ordinary_user,
)

PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
CONTAINMENT = ["tests/sandbox/test_limits.py", "tests/sandbox/test_isolation.py"]
SUITES = {
    "bubblewrap": [*CONTAINMENT, "tests/sandbox/test_processes.py", "tests/sandbox/test_warm.py"],
    "docker": CONTAINMENT,
}
CHOSEN = {
    "bubblewrap": "bubblewrap",
    # Containers are slow to make. This leaves a fault for each limit, and all of the isolation.
    "docker": "docker and (isolation or left_behind_is or a_fault_gets and not "
    "(prints or orphan or streams or parts or files or folders or endless))",
}


def test_root_of_a_container_with_one_user_can_grade(tmp_path):
    """As in a rootless container whose host gave it no further ids."""
    Sandbox().close()
    chosen = "bubblewrap and (privileges or pass_through or memory or fork)"
    argv = ["unshare", "--map-root-user", *PYTEST, "--basetemp", tmp_path / "inside", "-k", chosen]
    argv += SUITES["bubblewrap"]
    done = subprocess.run(argv, cwd=REPOSITORY, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


# Anyone but root is already running that suite as an ordinary user.
if IS_ROOT or IN_CI:

    @pytest.mark.parametrize("backend", BACKENDS)
    def test_the_suite_passes_for_an_ordinary_user(request, backend):
        variables = backend_variables(request, backend)
        with ordinary_user(docker_host=variables.get("DOCKER_HOST")) as become:
            argv = [*PYTEST, "-k", CHOSEN[backend]]
            done = subprocess.run(
                [*become, "sh", "-c", 'TMPDIR=$HOME exec "$@"', "sh", *argv, *SUITES[backend]],
                cwd=REPOSITORY,
                env={"PATH": os.environ["PATH"]} | variables,
                capture_output=True,
                text=True,
            )
        assert done.returncode == 0, done.stdout + done.stderr
