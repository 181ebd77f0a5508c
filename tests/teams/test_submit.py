"""`gradeline submit`, against a server whose queue the test itself moves."""

import io
import stat
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import click
import pytest
from click.testing import CliRunner
from gradeline_cli.main import main
from gradeline_cli.submit_client import read_address
from gradeline_server.accounts.credentials import add_token

from tests.support.server import environment
from tests.support.waiting import wait_for
from tests.teams.support import configure, served, submissions_of
from tests.web.support import folder_zip, on_sqlite, result

JAVA = b'title = "Meter"\npoints = 100\n[[steps]]\nuse = "java.compile"\n[[steps]]\nuse = "java.student-tests"\n'  # noqa: E501

AS_ON_WINDOWS = """
import sys
for name in ("fcntl", "termios", "pty", "tty", "pwd", "grp", "resource", "gunicorn",
             "gradeline_sandbox", "gradeline_server", "gradeline_plugins"):
    sys.modules[name] = None
import os, signal, types
import platformdirs  # It chooses its own code by the real platform.
del os.fork, os.getuid, os.geteuid, os.sched_getaffinity, os.O_NOFOLLOW, signal.SIGKILL
import gradeline_cli.main as cli
cli.sys = types.SimpleNamespace(platform="win32")
cli.main.get_help(cli.click.Context(cli.main))
cli.main()
"""
BONUS = {"amount": 5, "cap": 5}


@pytest.fixture
def folder(tmp_path):
    for path in ("src/Meter.java", ".git/config", "target/classes/Meter.class", ".DS_Store"):
        (tmp_path / "work" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "work" / path).write_text(f"class Meter {{}} // {path}")
    return tmp_path / "work"


@pytest.fixture
def token(world):
    with world.database.write() as session:
        return add_token(session, world.users["student"].id, "laptop")


@on_sqlite
def test_a_folder_is_sent_and_its_report_printed_without_linux(world, folder, token):
    form = folder_zip({"assignment.toml": JAVA})
    assert (
        world.program("instructor").put(f"/api{world.assignment_url}/files", data=form).json["id"]
    )
    configure(world, due_at="2099-01-01T00:00Z", policy={"attempts": 3, "early_bonus": BONUS})
    with served(world.app) as url:
        argv = [sys.executable, "-c", AS_ON_WINDOWS, "submit", url + world.assignment_url, "--yes"]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        with subprocess.Popen(argv, cwd=folder, env=environment(token=token), **pipes) as run:
            wait_for(lambda: run.poll() is not None or submissions_of(world, "student"))
            assert run.poll() is None, run.stdout.read()
            world.grade_next(result(80))
            printed = run.communicate(timeout=60)[0]
    assert run.returncode == 0, printed
    for shown in (
        "src/Meter.java",
        "attempt",
        "Score: 80 / 100",
        "grade: 85 / 100",
        "time stops at zero",
    ):
        assert shown in printed
    assert token not in printed and ".class" not in printed
    [sent] = submissions_of(world, "student")
    download = world.browser("student").get(f"/submissions/{sent['id']}/download")
    with zipfile.ZipFile(io.BytesIO(download.data)) as archive:
        assert [each.filename for each in archive.infolist() if each.file_size] == [
            "src/Meter.java"
        ]


@on_sqlite
def test_it_asks_for_the_token_once_and_before_any_cost(
    world, folder, token, tmp_path, monkeypatch
):
    def submit(*options, typed=None, **variables):
        terminal = SimpleNamespace(stdin=SimpleNamespace(isatty=lambda: typed is not None))
        for module in ("submit_tokens", "submit_steps"):
            monkeypatch.setattr(f"gradeline_cli.{module}.sys", terminal)
        arguments = ["submit", url + world.assignment_url, str(folder), "--no-wait", *options]
        variables = {"XDG_CONFIG_HOME": str(tmp_path), "GRADELINE_TOKEN": None} | variables
        return CliRunner().invoke(main, arguments, input=typed, env=variables)

    configure(world, policy={"attempts": 1})
    with served(world.app) as url:
        assert "put it in GRADELINE_TOKEN" in submit().output
        assert "is not valid" in submit(GRADELINE_TOKEN="wröng").output
        assert submit(typed=f"{token}\ny\n\n").exit_code == 1
        [kept] = (tmp_path / "gradeline/tokens").iterdir()
        assert stat.S_IMODE(kept.stat().st_mode) == 0o600
        assert "add --yes" in submit().output
        assert submissions_of(world, "student") == []
        assert submit(typed="y\n").exit_code == 0
        refused = submit("--yes")
        assert refused.exit_code == 1 and "attempt" in refused.output
        kept.write_text("revoked")
        assert "no longer valid" in submit().output
    assert len(submissions_of(world, "student")) == 1


@pytest.mark.parametrize(
    ("address", "message"),
    [
        ("http://grade.example.edu/assignments/1", "could read your token"),
        ("http://localhost.example.edu/assignments/1", "could read your token"),
        ("http://grade.example.edu\\@localhost/assignments/1", "must be that of"),
        ("https://grade.example.edu/courses/1", "must be that of"),
        ("12", "must be that of"),
    ],
)
def test_an_unsafe_or_wrong_address_is_refused(address, message):
    with pytest.raises(click.UsageError, match=message):
        read_address(address, allow_http=False)
