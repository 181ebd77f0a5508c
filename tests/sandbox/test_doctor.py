"""Choosing a back end, and what the doctor says."""

import pytest
from gradeline_sandbox import Sandbox, SandboxUnavailable, bubblewrap, checks
from gradeline_sdk import Toolchain

from tests.sandbox.support import BACKENDS, PYTHON


@pytest.fixture
def without_bubblewrap(monkeypatch):
    monkeypatch.delenv("GRADELINE_SANDBOX", raising=False)
    monkeypatch.setattr(bubblewrap, "ISOLATION", ("--no-such-option",))


def test_a_healthy_machine_passes_and_a_bad_toolchain_fails():
    found = list(checks([PYTHON, Toolchain(maven=("nonsense",))]))
    assert [check.ok for check in found] == [True, True, True, False]
    assert "All six hold" in found[1].detail
    assert "group:artifact:version" in found[3].fix


def test_with_no_back_end_nothing_runs_and_the_fix_is_given(
    without_bubblewrap, monkeypatch, tmp_path
):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/absent")
    (check,) = checks()
    assert not check.ok
    for words in ("bwrap: Unknown option", "docker: The engine doesn't answer", "Install Docker"):
        assert words in check.fix
    assert "sysctl" not in check.fix


def test_an_unknown_back_end_is_refused(monkeypatch):
    monkeypatch.setenv("GRADELINE_SANDBOX", "none")
    with pytest.raises(SandboxUnavailable, match="bubblewrap or docker"):
        Sandbox()


if "docker" in BACKENDS:

    def test_docker_stands_in_for_bubblewrap(without_bubblewrap, docker_engine, monkeypatch):
        monkeypatch.setenv("DOCKER_HOST", docker_engine)
        with Sandbox() as sandbox:
            assert sandbox.backend == "docker"
