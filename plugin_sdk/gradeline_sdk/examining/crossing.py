"""Runs one student's tests on other students' code."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from typing import Any

from pydantic import Field

from ..base import Frozen
from ..files import Files, decode, digest
from ..quality.bench import Bench, OutOfTime, Status, Target, Trial
from ..quality.hunting import WRITTEN_LEEWAY
from ..quality.lab import Lab
from ..quality.language import Inspection, Subject, Work, WrittenTest
from ..quality.vetting import Check, vet
from .examiner import Examiner
from .excerpts import Excerpt, excerpt

MOST_TESTS = 200
"""Of one submission."""
MOST_SHOWN_CHARACTERS = 20_000


class OfferedTest(Frozen):
    id: str
    fingerprint: str
    size: int


class Offering(Frozen):
    """What one submission brings to an audit."""

    tests: tuple[OfferedTest, ...] = ()
    code: str = ""
    """Equal for two submissions whose code differs only in comments and blank lines."""
    subject: Subject | None = None


class Crossing(Frozen):
    valid: tuple[str, ...] = ()
    """The ids of the tests that pass on the model."""
    failing: dict[str, tuple[int, ...]] = Field(default_factory=dict)
    """By a valid test's id, the indexes of the subjects that fail it."""
    complete: bool = True
    """False if the time ran out."""


class Portrait(Frozen):
    """One test, for an instructor to read."""

    name: str
    source: str
    path: str = ""
    """Where `source` would stand among the reference tests. Empty if it can't stand alone."""
    routines: tuple[str, ...] = ()
    """The model's that it calls."""


def offering(examiner: Examiner, lab: Lab, *, with_subject: bool) -> Offering:
    if not (work := lab.submission()):
        return Offering()
    inspection, own = lab.language.inspect(lab.context, work), work.project.own
    code = {
        path: examiner.uncommented(decode(own[path])).encode(errors="replace")
        for path in inspection.code_files
    }
    helpers = set(work.build.sources) - inspection.code_files - {it.file for it in inspection.tests}
    setting = digest({path: own[path] for path in helpers})
    tests = (
        OfferedTest(
            id=test.id,
            fingerprint=digest({setting: cut.fingerprint.encode()})
            if cut
            else digest({test.id: own[test.file]}),
            size=len(cut.text if cut else own[test.file]),
        )
        for test, cut in _excerpts(examiner, lab, work, inspection)
    )
    subject = lab.subject(work) if with_subject else None
    return Offering(tests=tuple(tests), code=digest(code), subject=subject)


def cross(lab: Lab, ids: Collection[str], subjects: Sequence[Subject]) -> Crossing:
    """Runs those of the submission's tests that pass alone on the model, on each subject."""
    if not (work := lab.submission()):
        return Crossing()
    tests = [it for it in lab.language.inspect(lab.context, work).tests if it.id in ids]
    failing: dict[str, tuple[int, ...]] = {}
    complete = False
    with lab.bench(work, tests, [_model(lab), *subjects]) as bench:
        vetting = vet(bench, tests)
        checks = [it for it in vetting.checks if len(it.ids) == 1]
        files = [list(group) for _, group in groupby(checks, lambda it: it.tests[0].file)]
        with suppress(OutOfTime):
            for index in range(len(subjects)):
                for check in (it for file in files for it in _failing(bench, file, index + 1)):
                    failing[check.ids[0]] = (*failing.get(check.ids[0], ()), index)
            complete = len(vetting.statuses) == len(tests)
    return Crossing(valid=tuple(it.ids[0] for it in checks), failing=failing, complete=complete)


def portrait(examiner: Examiner, lab: Lab, id: str, word: str, reference: Files) -> Portrait:
    """`word` is to make its file's name unlike any other."""
    work = lab.submission()
    assert work
    inspection = lab.language.inspect(lab.context, work)
    test, cut = next(it for it in _excerpts(examiner, lab, work, inspection) if it[0].id == id)
    if not cut:
        source = decode(work.project.own[test.file])
        return Portrait(name=test.name, source=source[:MOST_SHOWN_CHARACTERS])
    path, source = examiner.as_reference(cut.text, cut.classes, word, reference)
    return Portrait(
        name=test.name,
        source=source[:MOST_SHOWN_CHARACTERS],
        path=path if len(source) <= MOST_SHOWN_CHARACTERS else "",
        routines=tuple(sorted(it for it in test.calls & _model(lab).routines if it[0] != "_")),
    )


def _model(lab: Lab) -> Subject:
    key = f"audit:{lab.language.prefix}:{lab.context.find(lab.language.compile_options)}"
    return lab.context.cached(key, Subject, lambda: lab.subject(lab.model()))


def _failing(bench: Bench, checks: Sequence[Check], subject: int) -> Iterator[Check]:
    """Most code passes them all, so they run together first, and only the rest run alone."""
    baseline = Trial(
        steps=sum(it.baseline.steps for it in checks),
        cpu_seconds=sum(it.baseline.cpu_seconds for it in checks),
    )
    together = Check((), tuple(it.ids[0] for it in checks), baseline)
    _, trial = together.run(bench, Target(subject, screened=True), WRITTEN_LEEWAY)
    for check, status in zip(checks, trial.statuses, strict=True):
        if (
            status != Status.PASSED
            and check.run(bench, Target(subject), WRITTEN_LEEWAY)[0] == Status.FAILED
            # A test that fails by the clock would at times fail on the model too.
            and check.run(bench, Target(), WRITTEN_LEEWAY)[0] == Status.PASSED
        ):
            yield check


def _excerpts(
    examiner: Examiner, lab: Lab, work: Work[Any], inspection: Inspection
) -> Iterator[tuple[WrittenTest, Excerpt | None]]:
    """A test that stands among its author's code has no excerpt, which would hold that code."""
    paths = {it.file for it in inspection.tests} - inspection.code_files
    texts = {path: decode(work.project.own[path]) for path in sorted(paths)}
    outline = list(examiner.syntax.outline(lab.context, texts))
    for test in inspection.tests[:MOST_TESTS]:
        parts = [it for it in outline if it.file == test.file]
        beside = [it for it in inspection.tests if it.file == test.file]
        yield test, excerpt(examiner, texts.get(test.file, ""), parts, test, beside)
