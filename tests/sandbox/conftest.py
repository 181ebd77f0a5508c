import pytest
from gradeline_sandbox import Sandbox, cgroups

from tests.sandbox.support import BACKENDS, IS_ROOT, backend_variables

WITHOUT_CGROUPS = ["watchdog"] if IS_ROOT else []
"""Root on a machine where it can't write cgroups."""


@pytest.fixture(scope="session", params=BACKENDS + WITHOUT_CGROUPS)
def open_sandbox(request):
    def opened():
        with pytest.MonkeyPatch.context() as patch:
            if request.param == "watchdog":
                patch.setattr(cgroups, "writable_parent", lambda: None)
            for name, value in variables.items():
                patch.setenv(name, value)
            return Sandbox()

    variables = backend_variables(request, request.param.replace("watchdog", "bubblewrap"))
    return opened


@pytest.fixture(scope="session")
def sandbox(open_sandbox):
    with open_sandbox() as shared:
        yield shared
