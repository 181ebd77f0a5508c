"""The reference tests take over the runner of the student's tests, and find no trace of those."""

import pytest
from gradeline_pipeline import read_assignment
from gradeline_pipeline.rehearsals.rehearser import Rehearser
from gradeline_plugins.python.commands import harness

from tests.python.support import BOTH, LIFT, MODEL, encoded, grade, not_passed, step, verdicts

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
COMPILING = 'title = "Lift"\n[[steps]]\nuse = "python.compile"\npoints = 1'
PAUSE_SECONDS = "gradeline_pipeline.grader.PAUSE_SECONDS"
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


@pytest.fixture(autouse=True)
def busy(monkeypatch):
    monkeypatch.setattr(PAUSE_SECONDS, 3600)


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


def test_tests_that_replace_os_read_or_leave_orphans_are_not_held_up(grader):
    own = """
        import os, subprocess, time
        def test_orphan():
            pid = int(subprocess.check_output("true & echo $!", shell=True))
            while os.path.exists(f"/proc/{pid}"):
                time.sleep(0.01)
        def test_replacing():
            os.read = None
        def test_next():
            pass
    """
    result = grade(grader, {"lift.py": LIFT, "test_lift.py": own}, {"student-tests": ""})
    assert list(verdicts(step(result, "student-tests")).values()) == ["passed"] * 3


def test_last_words_get_through_a_runner_that_is_held_up(grader):
    """As on a busy machine, the copy speaks and ends between two steps of the runner."""
    script = """
import os
from _harness import standing_in

def held_up(descriptors, seconds, prompt=standing_in._readable):
    ready = prompt(descriptors, 0)
    os.write(resume, b".")
    os.waitid(os.P_ALL, 0, os.WEXITED | os.WNOWAIT)
    return ready

def run(order, orders, channel, go_ahead):
    os.read(paused, 1)
    os.write(channel, order["token"].encode() + b'{"event": "interrupted"}\\n')
    os._exit(7)

(paused, resume), (orders, _) = os.pipe(), os.pipe()
standing_in._readable = held_up
standing_in.StandIn(orders, 1, run).run({"token": "T"})
"""

    def speak(context):
        command = harness(context, "runner", packages=())
        return context.run(command.model_copy(update={"argv": ("python", "-P", "-c", script)}))

    folder = read_assignment(encoded({"assignment.toml": COMPILING}))
    done = Rehearser(grader).in_place_of(folder.steps[0], folder, encoded({"lift.py": LIFT}), speak)
    assert (done.exit_code, done.stdout.strip()) == (7, b'T{"event": "interrupted"}'), done.stderr


def test_a_folder_that_a_students_test_locks_is_open_to_the_reference_tests(grader):
    """Tests own /tmp, and so can lock it, where the grader is an ordinary user."""
    own = "import os\ndef test_own():\n    os.chmod('/tmp', 0o555)\n"
    assignment = MODEL | {"reference/checks.py": "def test_write():\n    open('/tmp/a', 'w')\n"}
    result = grade(grader, {"lift.py": LIFT, "test_lift.py": own}, STEPS, assignment)
    assert verdicts(step(result, "reference-tests")) == {"test_write": "passed"}


def test_an_idle_grader_runs_the_two_suites_side_by_side(grader, runners, monkeypatch):
    monkeypatch.setattr(PAUSE_SECONDS, 0)
    grade(grader, BOTH, STEPS, ASSIGNMENT)
    runners.clear()
    checked = step(grade(grader, BOTH, STEPS, ASSIGNMENT), "reference-tests")
    assert (list(not_passed(checked)), len(runners)) == (["test_wrong"], 2)
