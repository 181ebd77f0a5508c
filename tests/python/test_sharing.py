"""The reference tests take over the runner of the student's tests, and find no trace of those."""

import pytest

from tests.python.support import LIFT, MODEL, grade, not_passed, step, verdicts

AS_NEW = """
import os, string
from pathlib import Path
import lift

def test_files():
    assert Path("floors.txt").read_text() == "3"
    assert not any(map(os.path.exists, ["left.txt", "/tmp/left", "/dev/shm/left"]))

def test_modules():
    assert string.digits == "0123456789" and lift.label(1) == "1"

def test_processes():
    assert all("sleep" not in it.read_text() for it in Path("/proc").glob("[0-9]*/comm"))

def test_its_own_process_is_open_to_it():
    assert os.listdir("/proc/self/fd")

def test_wrong():
    assert lift.label(0) == "0"
"""
ASSIGNMENT = MODEL | {"reference/checks.py": AS_NEW, "data/floors.txt": "3"}
STEPS = {"student-tests": "test_seconds = 0.5", "coverage": "", "reference-tests": ""}
POSING = """
import gc
watch = next(it for it in gc.get_objects() if type(it).__name__ == "Watch")
if os.fork():
    watch.send("done", as_new=True)
else:
    os.setsid()
os.execvp("sleep", ["sleep", "100"])
"""
READING_THE_RUNNER = """
with pytest.raises(PermissionError):
    open(f"/proc/{os.getppid()}/mem", "rb")
with pytest.raises(PermissionError):
    os.listdir(f"/proc/{os.getppid()}/fd")
"""
SPOILING = """
string.digits = lift.label = None
for name in ("floors.txt", "left.txt", "/tmp/left", "/dev/shm/left"):
    open(name, "w").close()
raise KeyError
"""


@pytest.mark.parametrize(
    ("body", "verdict", "count"),
    [
        (SPOILING, "error", 1),
        (READING_THE_RUNNER, "passed", 1),
        ("subprocess.Popen(['sleep', '100'], start_new_session=True)", "passed", 2),
        (POSING, "error", 2),
        ("while True: pass", "timeout", 2),
    ],
    ids=["state", "memory", "process", "posing", "loop"],
)
def test_nothing_of_the_students_tests_is_left(grader, runners, body, verdict, count):
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    own = f"import os, pytest, string, subprocess, lift\ndef test_own():\n{lines}"
    grade(grader, {"lift.py": LIFT}, STEPS, ASSIGNMENT)  # Lists the tests on the model.
    runners.clear()
    result = grade(grader, {"lift.py": LIFT, "test_lift.py": own}, STEPS, ASSIGNMENT)
    assert verdicts(step(result, "student-tests")) == {"test_own": verdict}
    checked = step(result, "reference-tests")
    assert (len(checked.tests), list(not_passed(checked))) == (5, ["test_wrong"])
    assert len(runners) == count
