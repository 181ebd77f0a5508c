"""The same suite again, for a server that wasn't started as root."""

import os
import subprocess
import sys

import pytest

from tests.sandbox.support import (
    BACKENDS,
    IN_CI,
    IS_ROOT,
    REPOSITORY,
    backend_variables,
    ordinary_user,
)

CONTAINMENT = ["tests/sandbox/test_limits.py", "tests/sandbox/test_isolation.py"]
SUITES = {
    "bubblewrap": [*CONTAINMENT, "tests/sandbox/test_processes.py", "tests/sandbox/test_warm.py"],
    "docker": CONTAINMENT,
}

# Anyone but root is already running that suite as an ordinary user.
if IS_ROOT or IN_CI:

    @pytest.mark.parametrize("backend", BACKENDS)
    def test_the_suite_passes_for_an_ordinary_user(request, backend):
        variables = backend_variables(request, backend)
        with ordinary_user(docker_host=variables.get("DOCKER_HOST")) as become:
            argv = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "-k", backend]
            done = subprocess.run(
                [*become, "sh", "-c", 'TMPDIR=$HOME exec "$@"', "sh", *argv, *SUITES[backend]],
                cwd=REPOSITORY,
                env={"PATH": os.environ["PATH"]} | variables,
                capture_output=True,
                text=True,
            )
        assert done.returncode == 0, done.stdout + done.stderr
