"""A report with the marks that its reader may see."""

from collections.abc import Mapping, Sequence

from gradeline_feedback import Comment, Reader, Report, Review, ReviewLine, report_for
from gradeline_feedback.report import ShownStep
from gradeline_sdk import Result
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..accounts.models import User
from .arithmetic import lines_for
from .masks import Mask
from .models import Kind, Mark
from .rubrics import rubric_of
from .sheets import marks_of
from .totals import totals_of
from .waivers import Position, forgiven, matched
from .work import Work


def marked_report(session: Session, work: Work, reader: Reader, mask: Mask | None = None) -> Report:
    """Until the sheet is released, a student's is exactly what it would be with no sheet."""
    report = _with_review(session, work, reader)
    return mask.everything(report, mask.paths(work.paths)) if mask else report


def comments_for(session: Session, assignment_id: int, marks: Sequence[Mark]) -> list[Comment]:
    """In the order of their places."""
    if not marks:
        return []
    rubric = rubric_of(session, assignment_id)
    categories = {group.category.id: group.category.title for group in rubric}
    items = {item.id: item for group in rubric for item in group.items}
    authors = select(User.id, User.name).where(User.id.in_({mark.author_id for mark in marks}))
    names = dict(session.execute(authors).all())
    comments = []
    for mark in sorted(marks, key=_order):
        item = items.get(mark.item_id or 0)
        comments.append(
            Comment(
                id=mark.id,
                kind=mark.kind.value,
                title=item.title if item else (mark.finding or {}).get("message", ""),
                description=item.description if item else "",
                category=categories.get(item.category_id if item else mark.category_id or 0, ""),
                text=mark.text,
                replacement=mark.replacement,
                points=item.points if item else mark.points,
                file=mark.file,
                first_line=mark.first_line,
                last_line=mark.last_line,
                page=mark.page,
                x_percent=mark.x_percent,
                y_percent=mark.y_percent,
                author=names[mark.author_id],
            )
        )
    return comments


def _with_review(session: Session, work: Work, reader: Reader) -> Report:
    id, result = work.submission.id, work.result
    total = totals_of(session, [id])[id].shown(staff=reader.staff)
    if not (total.finished or total.started):
        report = report_for(result, reader)
        return report.model_copy(update={"provisional": True}) if total.stale else report
    marks = [mark for mark in marks_of(session, id) if not mark.set_aside]
    waived = matched(result, marks)
    report = report_for(forgiven(result, waived if total.finished else {}), reader)
    steps, visible = _without(report, result, waived)
    shown = [mark for mark in marks if mark.kind != Kind.WAIVER or mark.id in visible]
    comments = comments_for(session, work.assignment.id, shown)
    lines = total.lines
    if reader.scores_withheld and not reader.staff:
        comments, lines = [each.model_copy(update={"points": 0}) for each in comments], ()
    elif report.withheld or total.hides_score_from(reader):
        # What mending and waivers gave back is a part of the withheld score.
        lines = lines[len(lines_for(total.mend)) : -1 if total.waived else None]
    automatic = None if report.score is None else result.score
    if total.mend and total.hides_score_from(reader):
        report = report.model_copy(update={"withheld": report.withheld or total.mend.visibility})
        automatic = None
    elif total.mend and result.status == "rejected":
        automatic = 0
    review = Review(
        automatic_score=automatic,
        lines=tuple(ReviewLine(label=label, points=points) for label, points in lines),
        comments=tuple(comments),
    )
    score = None if automatic is None else total.added_to(automatic)
    return report.model_copy(
        update={"score": score, "provisional": not total.complete, "steps": steps, "review": review}
    )


def _without(
    report: Report, result: Result, waived: Mapping[int, Position]
) -> tuple[tuple[ShownStep, ...], set[int]]:
    """The steps without their waived findings, and the waivers whose findings they had.

    A waiver quotes its finding, so it is as secret as that.
    """
    findings = [list(step.findings) for step in report.steps]
    visible = set()
    for mark_id, (step, at) in waived.items():
        if findings and (finding := result.steps[step].findings[at]) in findings[step]:
            findings[step].remove(finding)
            visible.add(mark_id)
    steps = zip(report.steps, findings, strict=True)
    return tuple(it.model_copy(update={"findings": tuple(kept)}) for it, kept in steps), visible


def _order(mark: Mark) -> tuple[str, float, float, int]:
    return mark.file, mark.page or mark.last_line or 0, mark.y_percent or 0, mark.id
