"""Boiling a result down to its facts, and storing them."""

import hashlib
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any

from gradeline_sdk import Factor, Finding, Result, StepResult, TestResult, Verdict
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from ..database import storable
from ..submissions.models import StoredResult
from ..submissions.services import load_result
from .models import Label, ResultFacts

MAX_LABEL_CHARACTERS = 200
MAX_KINDS_OF_FINDING = 30
"""For one result. What a student's code provokes must not fill the table of labels."""
LABELS_PER_QUERY = 500

_QUOTED_NAME = re.compile(r"""(?<!\w)['‘"`][^'’"`]*\w[^'’"`]*['’"`]""")  # noqa: RUF001
_NUMBER = re.compile(r"\b\d+\b")
_KNOWN = select(Label.text, Label.id).where(
    Label.assignment_id == bindparam("assignment_id"),
    Label.text.in_(bindparam("texts", expanding=True)),
)


@dataclass(frozen=True)
class Facts:
    share: float | None
    passed: frozenset[str]
    failed: frozenset[str]
    compile_errors: frozenset[str]
    findings: frozenset[str]


def facts_of(result: Result) -> Facts:
    steps = result.steps if result.status == "graded" else ()
    tests = [test for step in steps if not _runs_own_tests(step) for test in step.tests]
    passed = {_name(test) for test in tests if test.status == Verdict.PASSED}
    failed = {_name(test) for test in tests if test.status not in (Verdict.PASSED, Verdict.SKIPPED)}
    errors, others = [], []
    for step in steps:
        for finding in step.findings:
            if step.use.endswith(".compile") and finding.severity == "error":
                errors.append(_gist(finding))
            else:
                others.append(f"{step.title}: {finding.rule or _gist(finding)}")
    most = (result.points or 0) + sum(step.points or 0 for step in steps)
    return Facts(
        share=result.score / most if most and result.score is not None else None,
        passed=frozenset(passed - failed),
        failed=frozenset(failed),
        compile_errors=_first_kinds(errors),
        findings=_first_kinds(others),
    )


def store_facts(session: Session, assignment_id: int, result_id: int, facts: Facts) -> None:
    session.add(ResultFacts(result_id=result_id, **columns_of(session, assignment_id, facts)))


def columns_of(session: Session, assignment_id: int, facts: Facts) -> dict[str, Any]:
    """Stores the labels that are new."""
    texts = sorted(facts.passed | facts.failed | facts.compile_errors | facts.findings)
    ids: dict[str, int] = {}
    for at in range(0, len(texts), LABELS_PER_QUERY):
        wanted = {"assignment_id": assignment_id, "texts": texts[at : at + LABELS_PER_QUERY]}
        ids.update(session.execute(_KNOWN, wanted).all())
    if new := [Label(assignment_id=assignment_id, text=text) for text in texts if text not in ids]:
        session.add_all(new)
        session.flush()
        ids.update((label.text, label.id) for label in new)

    def listed(chosen: frozenset[str]) -> str:
        return " ".join(map(str, sorted(ids[text] for text in chosen)))

    return {
        "share": facts.share,
        "passed": listed(facts.passed),
        "failed": listed(facts.failed),
        "compile_errors": listed(facts.compile_errors),
        "findings": listed(facts.findings),
    }


def catching_up(
    session: Session, assignment_id: int, results: Iterable[StoredResult]
) -> Callable[[Session], None]:
    """Reads those of the results that lack facts. The function that it gives stores the facts."""
    by_id = {each.id: each for each in results}

    def lacking(session: Session) -> set[int]:
        stored = select(ResultFacts.result_id).where(ResultFacts.result_id.in_(by_id))
        return by_id.keys() - set(session.scalars(stored))

    found = {id: facts_of(load_result(session, by_id[id])) for id in lacking(session)}

    def catch_up(session: Session) -> None:
        for id in lacking(session) if found else ():
            store_facts(session, assignment_id, id, found[id])

    return catch_up


def ids_in(listed: str | None) -> list[int]:
    return [int(each) for each in (listed or "").split()]


def labels_of(session: Session, ids: Collection[int]) -> dict[int, str]:
    return dict(session.execute(select(Label.id, Label.text).where(Label.id.in_(ids))).all())


def _runs_own_tests(step: StepResult) -> bool:
    return step.factor == Factor.CORRECTNESS or step.use.endswith(".student-tests")


def _name(test: TestResult) -> str:
    return _label(f"{test.group}: {test.name}" if test.group else test.name)


def _gist(finding: Finding) -> str:
    """The message without the names and numbers that differ from one student to the next."""
    first_line = finding.message.strip().partition("\n")[0]
    return _NUMBER.sub("…", _QUOTED_NAME.sub("…", first_line))


def _first_kinds(texts: Iterable[str]) -> frozenset[str]:
    return frozenset(map(_label, list(dict.fromkeys(texts))[:MAX_KINDS_OF_FINDING]))


def _label(text: str) -> str:
    """Short enough for an index. Two long names that differ only at the end stay two."""
    text = storable(text)
    if len(text) <= MAX_LABEL_CHARACTERS:
        return text
    return f"{text[:MAX_LABEL_CHARACTERS]}… ({hashlib.sha256(text.encode()).hexdigest()[:6]})"
