"""`gradeline grade`, run as its user runs it."""

import json
import os
import pty
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest

GRADELINE = str(Path(sys.executable).with_name("gradeline"))

SETTINGS = """\
title = "Doubling"
points = 100
required_files = ["Twice.java"]

[[steps]]
use = "java.compile"

[[steps]]
use = "java.reference-tests"
test_seconds = 60
"""
REFERENCE = """\
import static org.junit.jupiter.api.Assertions.*;
import org.junit.jupiter.api.*;

class TwiceReferenceTest {
    @Test @DisplayName("zero stays zero") void zero() { assertEquals(0, Twice.of(0)); }
    @Test @DisplayName("big numbers double") void big() { assertEquals(146842, Twice.of(73421)); }
}
"""


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def twice(body):
    return f"public class Twice {{ public static int of(int n) {{ {body} }} }}\n"


@pytest.fixture(autouse=True)
def course(tmp_path, monkeypatch):
    """`java` really grades. `collect` has no steps, which is quick where grading isn't at stake."""
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "java/assignment.toml", SETTINGS)
    write(tmp_path / "java/reference/TwiceReferenceTest.java", REFERENCE)
    write(tmp_path / "collect/assignment.toml", SETTINGS.split("[[")[0].replace("points = 100", ""))
    write(tmp_path / "ana/Twice.java", twice("return 2 * n;"))
    write(tmp_path / "ben/Twice.java", twice("System.out.println(n); return n;"))
    write(tmp_path / "empty.zip", "")


def grade(*arguments, **environment):
    command = [GRADELINE, "grade", *arguments]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)
    assert "Traceback" not in done.stderr
    return done


def rows(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_class_is_graded_in_order_as_json_and_pages():
    paths = ["./ben/", "empty.zip", "ana/Twice.java", "ana"]
    done = grade("java", *paths, "--json", "--view", "student", "--html", "out", "--jobs", "2")
    assert done.returncode == 1
    assert [(row["submission"], row["status"], row["score"]) for row in rows(done)] == [
        ("./ben/", "graded", 50),
        ("empty.zip", "rejected", None),
        ("ana/Twice.java", "graded", 100),
        ("ana", "graded", 100),
    ]
    assert rows(done)[1]["message"]
    pages = {path.name: path.read_text() for path in Path("out").iterdir()}
    for shown in (done.stdout, pages["ben.html"]):
        assert "big numbers double" in shown
        assert "73421" not in shown
    index = pages.pop("index.html")
    assert len(pages) == 4
    assert all(f'href="{name}"' in index for name in pages)


def test_one_submission_gets_the_staff_report_from_a_zipped_assignment():
    done = grade(shutil.make_archive("zipped", "zip", base_dir="java"), "ben")
    assert done.returncode == 0
    for part in ("Score: 50 / 100", "Do this next", "146842", "public class Twice"):
        assert part in done.stdout


def test_ctrl_c_keeps_the_lines_so_far_and_leaves_no_process():
    write(Path("loop/Twice.java"), twice("while (true) { }"))
    command = [GRADELINE, "grade", "java", "ana", "loop", "loop", "--json", "--jobs", "1"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as run:
        assert json.loads(run.stdout.readline())["score"] == 100
        children = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(signal.SIGINT)
        rest, errors = run.communicate(timeout=30)
    assert (run.returncode, rest) == (130, "")
    assert errors.endswith("Stopped after 1 of 3.\n")
    assert "Traceback" not in errors
    assert children
    for child in psutil.wait_procs(children, timeout=2)[1]:
        assert child.status() == psutil.STATUS_ZOMBIE


def test_several_submissions_get_a_table_in_which_names_stay_text():
    odd = "[red]\x1b[2J" + "x" * 100
    shutil.copytree("ana", odd)
    done = grade("collect/assignment.toml", "ana", odd, "empty.zip", PYTHONIOENCODING="ascii")
    assert [line.split() for line in done.stdout.splitlines()[2:6]] == [
        ["Submission", "Score"],
        ["ana", "0.00"],
        [odd.replace("\x1b", r"\x1b"), "0.00"],
        ["empty.zip", "rejected"],
    ]
    assert "2 of 3 submissions graded, 1 rejected." in done.stdout


def test_names_in_any_script_are_graded_in_a_locale_without_them():
    shutil.copytree("ana", "李 Müller")
    write(Path("李 Müller/Größe.java"), "class Größe {}")
    legacy = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    done = grade("java", "李 Müller", "--json", "--html", "out", **legacy)
    assert [(row["submission"], row["score"]) for row in rows(done)] == [("李 Müller", 100)]
    assert any("Größe.java" in page.read_text() for page in Path("out").iterdir())


def test_a_terminal_gets_a_progress_bar_that_stays_out_of_the_json():
    ours, theirs = pty.openpty()
    command = [GRADELINE, "grade", "collect", "ana", "ben", "--json"]
    environment = os.environ | {"TERM": "xterm"}
    shown = b""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=theirs, env=environment) as run:
        os.close(theirs)
        with suppress(OSError), os.fdopen(ours, "rb", buffering=0) as terminal:
            while chunk := terminal.read(4096):
                shown += chunk
        assert [json.loads(line)["submission"] for line in run.stdout] == ["ana", "ben"]
    assert b"2/2" in shown


def test_pages_replace_earlier_pages_but_no_other_file():
    write(Path("out/index.html"), "my home page")
    refused = grade("collect", "ana", "ben", "--html", "out")
    assert (refused.returncode, Path("out/index.html").read_text()) == (2, "my home page")
    assert "index.html" in refused.stderr
    for _ in range(2):
        assert grade("collect", "ana", "--html", "out").returncode == 0
    assert sorted(path.name for path in Path("out").iterdir()) == ["ana.html", "index.html"]


def test_a_missing_sandbox_gets_its_fix():
    done = grade("collect", "ana", "--json", GRADELINE_SANDBOX="absent")
    assert (done.returncode, done.stdout) == (1, "")
    assert "Set GRADELINE_SANDBOX" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["java"], "SUBMISSION"),
        (["java", "nobody.zip"], "nobody.zip"),
        (["java", "ana", "--jobs", "0"], "--jobs"),
        (["java", "ana", "--html", "empty.zip/out"], "--html"),
        (["ana", "java"], "assignment.toml"),
        (["misspelled", "ana"], "java.compile"),
    ],
)
def test_a_wrong_call_names_its_cause_and_exits_with_2(arguments, cause):
    write(Path("misspelled/assignment.toml"), SETTINGS.replace("java.compile", "java.compyle"))
    done = grade(*arguments, "--json")
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
