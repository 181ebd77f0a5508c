"""The command group, and the parts of `grade` that need no sandbox."""

import subprocess
import sys
from importlib.metadata import version
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from gradeline_cli.grade_html import page_names, short_names
from gradeline_cli.main import main


def test_version():
    assert CliRunner().invoke(main, ["--version"]).output == f"gradeline {version('gradeline')}\n"


def test_help_lists_the_commands_and_loads_nothing_heavy():
    script = (
        "import sys; from gradeline_cli.main import main; main(['--help'], standalone_mode=False);"
        "assert not {'pydantic', 'rich', 'flask', 'sqlalchemy', 'jinja2'} & set(sys.modules)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Grade submissions" in done.stdout


@pytest.mark.parametrize(("platform", "advice"), [("darwin", "Linux VM"), ("win32", "WSL 2")])
def test_other_platforms_are_told_what_to_use(monkeypatch, platform, advice):
    monkeypatch.setattr("gradeline_cli.main.sys", SimpleNamespace(platform=platform))
    done = CliRunner().invoke(main, ["grade", ".", "."])
    assert done.exit_code == 1
    assert advice in done.stderr


def test_names_drop_the_folders_that_all_share():
    assert short_names(["hw/ana/a.zip", "./hw/x/../ben/"]) == ["ana/a.zip", "ben"]
    assert short_names(["/hw/ana/"]) == ["ana"]


def test_page_names_never_collide_and_are_safe_anywhere():
    names = ["a.zip", "A.tar.gz", "a", "a-2", "Index.zip", "b/c", "b-c", "...", "é" * 200, "\udcff"]
    assert page_names(names) == [
        *("a.html", "A-2.html", "a-3.html", "a-2-2.html", "Index-2.html", "b-c.html"),
        *("b-c-2.html", "submission.html", "é" * 75 + ".html", "submission-2.html"),
    ]
