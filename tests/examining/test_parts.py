"""The rules of an audit's plan, and what a replay does with pins and a shell."""

import os
import select
from contextlib import closing

from gradeline_pipeline.auditing.planning import Entry, Written, fewest, often_failed
from gradeline_pipeline.replay.bundle import bundle_files, read_bundle
from gradeline_pipeline.replay.replaying import as_recorded, departures
from gradeline_pipeline.replay.shell import open_shell
from gradeline_sdk import Toolchain

from tests.examining.support import assignment_of
from tests.support.waiting import wait_for

STEPS = ["python.compile", "python.reference-tests"]
FILES = {"reference/test_a.py": "import a\ndef test_one():\n    assert a.ONE == 1\n"}
WORK = {"a.py": b"ONE = 1\n"}


def test_a_test_that_catches_everyone_does_not_hide_the_others():
    broad, twin, long, short = (Written(1, name) for name in "abcd")
    caught = {broad: {1, 2, 3}, twin: {1, 2, 3}, long: {2}, short: {2}}
    assert fewest(caught, {broad: 5, twin: 6, long: 9, short: 1}) == [broad, short]


def test_nearly_everyone_leaves_out_code_that_passes_nothing():
    rows = [(True, False, True)] * 4 + [(True, True, False)] + [(False, False, False)] * 20
    entries = {
        at: Entry(reference=dict(zip("abc", row, strict=True))) for at, row in enumerate(rows)
    }
    assert often_failed(entries) == {"b": (4, 5)}


def test_a_bundles_pins_are_used_and_held_to_the_policy(rehearser):
    assignment = assignment_of(STEPS, FILES)
    result = rehearser.grade(assignment, WORK)
    [pin] = result.plugins
    foreign = Toolchain(conda=("python=elsewhere/python.conda",))
    altered = pin.model_copy(update={"toolchain": foreign, "digest": "other"})
    result = result.model_copy(update={"plugins": (altered,)})
    record = read_bundle(
        list(bundle_files(assignment.files, 1, WORK, result, masked=False).items())
    ).record
    assert "The code of the plugin python" in next(departures(assignment, record))
    assert (
        "only a name and a version"
        in rehearser.grade(as_recorded(assignment, record), WORK).message
    )


def test_a_shell_has_the_steps_tools_and_files(rehearser):
    shown = b""

    def has_ended():
        nonlocal shown
        ending = terminal.poll()
        while select.select([terminal.fd], [], [], 0)[0]:
            try:
                shown += os.read(terminal.fd, 4096)
            except OSError:
                break
        return ending

    assignment = assignment_of(STEPS, FILES)
    with closing(open_shell(rehearser.grader, assignment, WORK, 1, (24, 200), {})) as terminal:
        os.write(terminal.fd, b"python -c 'import a; print(a.ONE + 41)'; ls .reference; exit 3\n")
        wait_for(has_ended)
        assert terminal.poll().exit_code == 3
    assert b"42" in shown
    assert b"test_a.py" in shown
