"""Runs `make` beside the hand-in, as Autolab does, and reads the scores from its last line."""

import json
import re
from math import fsum
from pathlib import PurePosixPath
from typing import Annotated

from gradeline_sdk import (
    Context,
    Files,
    GraderError,
    Image,
    ImageOptions,
    Outcome,
    Printout,
    TestResult,
    ToolFailure,
    Verdict,
    Visibility,
    readable,
)
from pydantic import BaseModel, Field

TAR, MAKEFILE = "autograde.tar", "autograde-Makefile"
FOLDER = "home/autograde/autolab"
QUOTED_CHARACTERS = 2000


class AutolabOptions(ImageOptions):
    handin: str = Field(default="handin.c", pattern=r"^[^/\x00]*[^/\x00.][^/\x00]*$")
    """The name that the student's file gets, which is Autolab's `handin_filename`."""
    problems: dict[str, Annotated[float, Field(ge=0)]] = Field(default_factory=dict)
    """Each problem's maximum. If any is listed, a score for another is the autograder's fault."""
    source: str = "reference"
    """The folder that holds `autograde.tar` and `autograde-Makefile`."""
    visibility: Visibility = Visibility.VISIBLE
    """When students see the scores and the feedback."""


class _Autoresult(BaseModel):
    scores: dict[str, Annotated[float, Field(ge=-1e6, le=1e6)]] = Field(min_length=1)


def prepare(context: Context, options: AutolabOptions) -> None:
    _image(context, options)


def grade(context: Context, options: AutolabOptions) -> Outcome:
    image = _image(context, options)
    if (content := handed_in(context.project.unconcealed, options.handin)) is None:
        why = f"It isn't clear which of your files is {options.handin}. Upload only that file."
        return Outcome(fraction=0, summary=why, ran=False)
    done = image.run(("make",), {f"{FOLDER}/{options.handin}": content})
    output = done.stdout.decode(errors="replace").rstrip()
    try:
        if done.limit:
            raise ValueError(f"It ran into its {done.limit} limit.")
        scores = read_scores(output.rpartition("\n")[2], options.problems)
    except ValueError as error:
        # In Autolab, students read all of the output.
        is_public = options.visibility is Visibility.VISIBLE and not done.limit
        last = f"It ended with:\n{readable(output[-QUOTED_CHARACTERS:])}" if is_public else ""
        raise ToolFailure(
            f"The autograder gave no scores for this submission. {image.why_stopped(done) or last}",
            f"{error}\n{readable(output)}",
        ) from None
    tests = tuple(_test(name, score, options.problems.get(name)) for name, score in scores.items())
    total, maximum = max(0, fsum(scores.values())), fsum(test.weight for test in tests)
    return Outcome(
        fraction=min(1, total / maximum) if maximum else 0,
        earned_points=total,
        summary=", ".join(f"{test.name}: {test.earned_points:g}" for test in tests),
        tests=tests,
        printouts=(Printout(title="Feedback", text=readable(output)),),
        pooled=False,
    )


def handed_in(own: Files, name: str) -> bytes | None:
    """The one file of that name, or else of that kind, or else the only one."""
    paths = [PurePosixPath(path) for path in own]
    for fitting in (
        [path for path in paths if str(path) == name],
        [path for path in paths if path.name.lower() == name.lower()],
        [path for path in paths if path.suffix.lower() == PurePosixPath(name).suffix.lower()],
        paths,
    ):
        if len(fitting) == 1:
            return own[str(fitting[0])]
    return None


def read_scores(line: str, problems: dict[str, float]) -> dict[str, float]:
    """Raises ValueError. Keys may lack their quotes, as Autolab allows."""
    quoted = re.sub(
        r'("(?>(?:[^"\\]|\\.)*)")|\b(\w++):', lambda it: it[1] or f'"{it[2]}":', line[:20_000]
    )
    try:
        scores = _Autoresult.model_validate(json.loads(quoted)).scores
    except (ValueError, RecursionError):
        raise ValueError('Its last line is not like {"scores": {"Problem": 10}}.') from None
    if problems and (unknown := scores.keys() - problems.keys()):
        raise ValueError(f"It scored {', '.join(sorted(unknown))}, which `problems` doesn't list.")
    return scores


def _test(name: str, score: float, maximum: float | None) -> TestResult:
    passed = score > 0 if maximum is None else score >= maximum
    return TestResult(
        name=readable(name),
        status=Verdict.PASSED if passed else Verdict.FAILED,
        weight=maximum or 0,
        earned_points=score,
    )


def _image(context: Context, options: AutolabOptions) -> Image:
    source = context.assignment_files(options.source)
    if missing := [name for name in (TAR, MAKEFILE) if name not in source]:
        raise GraderError(f"The assignment has no {options.source}/{missing[0]}.")
    files = {f"{FOLDER}/{TAR}": source[TAR], f"{FOLDER}/Makefile": source[MAKEFILE]}
    return Image.set_up(context, options, f"/{FOLDER}", files)
