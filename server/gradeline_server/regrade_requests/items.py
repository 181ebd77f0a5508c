"""The parts of a report that can be asked about, under keys that outlast a regrade. Pure."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from textwrap import shorten
from typing import NamedTuple

from gradeline_feedback import Comment, Report, format_signed
from gradeline_feedback.report import ShownStep
from gradeline_sdk import Finding

from ..database import storable

MEND_KEY = "mend"
LABEL_CHARACTERS = 140


class Item(NamedTuple):
    key: str
    group: str
    label: str
    part: Comment | Finding | ShownStep | None = None
    step_index: int = 0
    """Of a finding or a step."""


def comment_key(comment_id: int) -> str:
    return f"comment-{comment_id}"


def is_manual(key: str) -> bool:
    """Whether the item, and so all that is said of it, is secret while the marks are."""
    return key == MEND_KEY or key.startswith("comment-")


def items_of(report: Report, *, is_mended: bool) -> dict[str, Item]:
    """By key. Give it the reader's own report, so that nothing secret is among them."""
    items = [Item(MEND_KEY, "From the staff", "The mended copy")] if is_mended else []
    for comment in report.review.comments if report.review else ():
        if comment.kind != "waiver":
            text = comment.title or comment.text or "Suggested code"
            text = f"{format_signed(comment.points)} {text}" if comment.points else text
            label = _label(text, comment.file, comment.first_line)
            items.append(Item(comment_key(comment.id), "From the staff", label, comment))
    items += _automatic(report)
    return {item.key: item for item in items}


def _automatic(report: Report) -> Iterator[Item]:
    uses: Counter[str] = Counter()
    findings = []
    for index, step in enumerate(report.steps):
        uses[step.use] += 1
        if not step.withheld and (step.points or step.factor or step.errors):
            nth = uses[step.use]
            label = _label(step.title + (f" ({nth})" if nth > 1 else ""), "", None)
            yield Item(f"step-{step.use}-{nth}", "Automatic steps", label, step, index)
        for it in step.findings:
            if it.deduction:
                identity = repr((step.use, it.rule, it.message, it.file, it.line))
                key = f"finding-{hashlib.sha256(identity.encode()).hexdigest()[:16]}"
                label = _label(it.message, it.file, it.line)
                findings.append(Item(key, "Automatic findings", label, it, index))
    yield from findings


def _label(text: str, file: str, line: int | None) -> str:
    place = f" ({file}, line {line})" if file and line else f" ({file})" if file else ""
    return storable(
        shorten(text[: 4 * LABEL_CHARACTERS], LABEL_CHARACTERS, placeholder="…") + place
    )
