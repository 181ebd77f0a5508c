"""One run of `gradeline check`, which prints each stage's finding as it comes."""

import json
import sys
import textwrap
from pathlib import Path

from gradeline_feedback import printable
from gradeline_pipeline import Grader, Policy
from gradeline_pipeline.checking import DEFAULT_RUNS, Progress, Soundness, Status, advance
from gradeline_pipeline.checking.report import NamedCheck
from gradeline_pipeline.rehearsals.rehearser import Rehearser
from gradeline_sdk.standard.shared import count

from .grade_progress import set_up_printer
from .grade_run import read_folder

SOUND, UNSOUND = 0, 1
LABELS = {
    Status.PASSED: "passed",
    Status.REMARK: "remark",
    Status.FAILED: "FAILED",
    Status.UNCHECKED: "not checked",
}
MARGIN = " " * 13


def run(path: Path, as_json: bool, runs: int | None, network_hosts: tuple[str, ...]) -> int:
    """Returns the exit status."""
    assignment, progress = read_folder(path), Progress()
    with Grader(set_up_printer(), Policy(network_hosts=network_hosts)) as grader:
        while progress.next_stage:
            progress = advance(Rehearser(grader), assignment, progress, runs or DEFAULT_RUNS)
            if not as_json:
                _print(_described(progress.soundness.checks[-1]))
    soundness = progress.soundness
    if as_json:
        print(json.dumps({"assignment": str(path), **soundness.model_dump(mode="json")}))
    else:
        _print(f"\n{assignment.title} {_conclusion(soundness)}")
    return SOUND if soundness.sound else UNSOUND


def _described(check: NamedCheck) -> str:
    items = [
        *check.details,
        *(
            f"{it.file}:{it.line}:{f'{it.column}:' if it.column else ''} {it.change}"
            for it in check.mutants
        ),
        *(f"Not checked: {it}" for it in check.unchecked),
    ]
    body = [textwrap.fill(check.message, 87), *(f"- {it}" for it in items)]
    heading = f"{LABELS[check.status]:{len(MARGIN)}}{check.title}"
    return "\n".join([heading, textwrap.indent("\n".join(body), MARGIN)])


def _conclusion(soundness: Soundness) -> str:
    statuses = [it.status for it in soundness.checks]
    if not soundness.sound:
        return f"is not sound: {count(statuses.count(Status.FAILED), 'check')} failed."
    remarks = statuses.count(Status.REMARK)
    return f"is sound, with {count(remarks, 'remark')}." if remarks else "is sound."


def _print(text: str) -> None:
    encoding = sys.stdout.encoding
    print(printable(text).encode(encoding, errors="replace").decode(encoding), flush=True)
