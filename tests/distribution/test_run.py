"""The run script, and the pins that it installs."""

import re
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [
        ("platform", "darwin", "Linux VM"),
        ("platform", "win32", "WSL 2"),
        ("version_info", (3, 9), "Python 3.11 or later"),
    ],
)
def test_an_unfit_machine_is_told_what_to_use(monkeypatch, name, value, advice):
    main = runpy.run_path(str(ROOT / "run"))["main"]
    with monkeypatch.context() as patched, pytest.raises(SystemExit, match=advice):
        patched.setattr(sys, name, value)
        main()


def test_once_set_up_it_is_the_command_and_stays_in_the_callers_folder(tmp_path):
    subprocess.run([ROOT / "run", "new", "plugin", "mine"], cwd=tmp_path, check=True)
    assert (tmp_path / "mine/plugin.toml").is_file()


def test_every_dependency_is_pinned_as_in_the_lock():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = [*project["dependencies"], *project["optional-dependencies"]["dev"]]
    locked = {line.split()[0] for line in (ROOT / "requirements.lock").read_text().splitlines()}
    assert {re.sub(r"\[.*\]|;.*", "", it) for it in wanted} <= locked
