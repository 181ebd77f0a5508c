"""Adding, changing and removing marks, so that no one's edit overwrites another's."""

from dataclasses import asdict, dataclass

from sqlalchemy.orm import Session

from ..accounts.models import User
from ..database import utc_now
from ..refusal import Refusal
from . import rubrics
from .documents import MAX_PAGES, document_paths
from .entries import checked_points, checked_text
from .models import Kind, Mark
from .sheets import changing, marks_of
from .waivers import Position, identity, matched
from .work import Work

MAX_MARKS = 500


class Conflict(Refusal):
    """Someone else changed the mark first. Naming `revision` overrules them, knowingly."""

    def __init__(self, message: str, revision: int) -> None:
        super().__init__(message)
        self.revision = revision


@dataclass(frozen=True)
class Place:
    """The whole submission, a file, a range of its lines, or a point on one of its pages."""

    file: str = ""
    first_line: int | None = None
    last_line: int | None = None
    page: int | None = None
    x_percent: float | None = None
    y_percent: float | None = None

    def give_to(self, mark: Mark) -> None:
        for name, value in asdict(self).items():
            setattr(mark, name, value)


def place_of(mark: Mark) -> Place:
    return Place(
        mark.file, mark.first_line, mark.last_line, mark.page, mark.x_percent, mark.y_percent
    )


@dataclass(frozen=True)
class Content:
    kind: Kind
    text: str = ""
    points: float = 0
    """Its size: the kind gives it its sign."""
    replacement: str = ""
    item_id: int | None = None
    category_id: int | None = None


def add_mark(
    session: Session, work: Work, content: Content, place: Place, *, actor_id: int
) -> Mark:
    if content.kind == Kind.WAIVER:
        raise Refusal("Choose the finding to waive.")
    _check_place(work, place)
    mark = _new(session, work, place, actor_id)
    _fill(session, work, mark, content)
    with changing(session, work, actor_id=actor_id):
        session.add(mark)
    return mark


def waive(session: Session, work: Work, position: Position, *, actor_id: int) -> Mark:
    """Waiving a finding twice gives the same mark."""
    steps, (step_index, index) = work.result.steps, position
    if not (0 <= step_index < len(steps) and 0 <= index < len(steps[step_index].findings)):
        raise Refusal("This result has no such finding.")
    for mark_id, at in matched(work.result, marks_of(session, work.submission.id)).items():
        if at == position:
            return session.get_one(Mark, mark_id)
    finding = steps[step_index].findings[index]
    mark = _new(session, work, Place(finding.file, finding.line, finding.line), actor_id)
    mark.kind, mark.finding = Kind.WAIVER, identity(steps[step_index], finding)
    with changing(session, work, actor_id=actor_id):
        session.add(mark)
    return mark


def change_mark(
    session: Session, work: Work, mark_id: int, revision: int, content: Content, *, actor_id: int
) -> Mark:
    mark = _claim(session, work, mark_id, revision, actor_id)
    if (mark.kind == Kind.WAIVER) != (content.kind == Kind.WAIVER):
        raise Refusal("A waiver can't become another kind of comment, nor the other way round.")
    with changing(session, work, actor_id=actor_id) as sheet:
        _fill(session, work, mark, content)
        _set_deleted(mark, False, is_finished=bool(sheet.finished_at))
    return mark


def set_deleted(
    session: Session, work: Work, mark_id: int, revision: int, deleted: bool, *, actor_id: int
) -> Mark:
    mark = _claim(session, work, mark_id, revision, actor_id)
    with changing(session, work, actor_id=actor_id) as sheet:
        _set_deleted(mark, deleted, is_finished=bool(sheet.finished_at))
    return mark


def keep(
    session: Session, work: Work, mark_id: int, revision: int, place: Place, *, actor_id: int
) -> Mark:
    """Moves a mark. One that was set aside counts again."""
    _check_place(work, place)
    mark = _claim(session, work, mark_id, revision, actor_id)
    if mark.kind == Kind.WAIVER:
        raise Refusal("A waiver belongs to its finding. Drop it, and waive the new one.")
    with changing(session, work, actor_id=actor_id):
        place.give_to(mark)
        mark.set_aside, mark.deleted, mark.old_code = False, False, ""
    return mark


def _new(session: Session, work: Work, place: Place, actor_id: int) -> Mark:
    if len(marks_of(session, work.submission.id)) >= MAX_MARKS:
        raise Refusal(f"A submission can have at most {MAX_MARKS} comments.")
    return Mark(
        submission_id=work.submission.id,
        assignment_id=work.assignment.id,
        author_id=actor_id,
        changed_at=utc_now(),
        **asdict(place),
    )


def _claim(session: Session, work: Work, mark_id: int, revision: int, actor_id: int) -> Mark:
    mark = session.get(Mark, mark_id)
    if mark is None or mark.submission_id != work.submission.id:
        raise Refusal("This submission has no such comment.")
    if mark.revision != revision:
        who = session.get_one(User, mark.author_id).name
        did = "deleted" if mark.deleted else "changed"
        raise Conflict(
            f"{who} has just {did} this comment, so nothing was done. "
            "The page shows it as it is now. Do it again to overrule them.",
            mark.revision,
        )
    mark.revision, mark.author_id, mark.changed_at = revision + 1, actor_id, utc_now()
    return mark


def _set_deleted(mark: Mark, deleted: bool, *, is_finished: bool) -> None:
    if mark.set_aside and is_finished and not deleted:
        raise Refusal("That comment was set aside. Reopen this grading to bring it back.")
    mark.deleted = deleted


def _fill(session: Session, work: Work, mark: Mark, content: Content) -> None:
    kind = content.kind
    text = checked_text(content.text).strip()
    code = checked_text(content.replacement).rstrip() if kind == Kind.SUGGESTION else ""
    if not (text or code) and kind not in (Kind.ITEM, Kind.WAIVER):
        raise Refusal("Write something for the student to read.")
    item_id = category_id = None
    points = 0.0
    if kind == Kind.ITEM:
        item_id = rubrics.item_of(session, work.assignment.id, content.item_id).id
    elif kind in (Kind.DEDUCTION, Kind.CREDIT):
        if not (size := abs(checked_points(content.points))):
            raise Refusal("Say how many points: 0.01 or more.")
        points = -size if kind == Kind.DEDUCTION else size
        if content.category_id:
            category_id = rubrics.category_of(session, work.assignment.id, content.category_id).id
    mark.kind, mark.text, mark.replacement, mark.points = kind, text, code, points
    mark.item_id, mark.category_id = item_id, category_id


def _check_place(work: Work, place: Place) -> None:
    lines, point = (place.first_line, place.last_line), (place.x_percent, place.y_percent)
    if place.page is not None:
        is_inside = all(each is not None and 0 <= each <= 100 for each in point)
        is_page = (
            place.file in document_paths(work.result.other_files) and 1 <= place.page <= MAX_PAGES
        )
        is_good = is_page and is_inside and lines == (None, None)
    elif place.first_line is not None and place.last_line is not None:
        count = work.line_counts.get(place.file, 0)
        is_good = 1 <= place.first_line <= place.last_line <= count and point == (None, None)
    else:
        is_good = place == Place(place.file) and place.file in ("", *work.paths)
    if not is_good:
        raise Refusal("This submission has no such place. Reload the page, and select it again.")
