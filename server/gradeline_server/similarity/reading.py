"""What the caller may see of a comparison, and under which names."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from gradeline_feedback.html_lines import file_html
from gradeline_sdk import decode
from gradeline_similarity import Passage, Side, passages_html
from markupsafe import Markup
from sqlalchemy import ColumnElement, Select, SQLColumnExpression, and_, exists, or_, select
from sqlalchemy.orm import Session

from .. import blobs
from ..accounts.models import User
from ..accounts.services import named_like
from ..assignments.models import Assignment
from ..courses.models import Course
from ..marking.blind import alias, mask_of
from ..marking.masks import Mask
from ..submissions.models import Submission, TeamMember
from ..submissions.reading import is_blinded, within_reach
from ..web.access import visit
from .models import ComparedSubmission, SimilarPair
from .services import taught_by


@dataclass(frozen=True)
class Work:
    """A submission, as the caller knows it."""

    id: int
    is_blind: bool
    other_course: str | None
    authors: list[str] = field(default_factory=list)

    @property
    def name(self) -> str:
        return ", ".join(self.authors)


def may_read(
    assignment: Assignment, submission_id: SQLColumnExpression[int]
) -> ColumnElement[bool]:
    """Another course's work is only for that course's instructors."""
    here = and_(Submission.assignment_id == assignment.id, within_reach())
    taught = Submission.assignment_id.in_(taught_by(visit().user.id))
    return exists().where(Submission.id == submission_id, or_(here, taught))


def pairs_of(assignment: Assignment) -> Select[SimilarPair]:
    """A pair shows two people's code, so the caller must be able to read both."""
    return (
        select(SimilarPair)
        .filter_by(assignment_id=assignment.id)
        .where(may_read(assignment, SimilarPair.a_id), may_read(assignment, SimilarPair.b_id))
        .order_by(SimilarPair.rank)
    )


def compared_in(assignment: Assignment) -> Select[ComparedSubmission]:
    return (
        select(ComparedSubmission)
        .filter_by(assignment_id=assignment.id)
        .where(may_read(assignment, ComparedSubmission.submission_id))
    )


def is_by(submission_id: SQLColumnExpression[int], name: str) -> ColumnElement[bool]:
    return exists().where(
        Submission.id == submission_id,
        TeamMember.team_id == Submission.team_id,
        User.id == TeamMember.user_id,
        named_like(name),
    )


def works_of(session: Session, assignment: Assignment, ids: Collection[int]) -> dict[int, Work]:
    rows = session.execute(
        select(Submission.id, Submission.assignment_id, Submission.team_id, Course.title)
        .add_columns(User.name, User.username)
        .join(Assignment, Assignment.id == Submission.assignment_id)
        .join(Course, Course.id == Assignment.course_id)
        .outerjoin(TeamMember, TeamMember.team_id == Submission.team_id)
        .outerjoin(User, User.id == TeamMember.user_id)
        .where(Submission.id.in_(ids))
        .order_by(User.name)
    ).all()
    blind = is_blinded(session, assignment.id)
    bearers = Counter(name for name, _ in {(row.name, row.username) for row in rows})
    works: dict[int, Work] = {}
    for id, assignment_id, team_id, course, name, username in rows:
        other_course = None if assignment_id == assignment.id else course
        work = works.setdefault(id, Work(id, blind and other_course is None, other_course))
        if work.is_blind or name is None:
            work.authors[:] = [alias(team_id)]
        else:
            work.authors.append(f"{name} ({username})" if bearers[name] > 1 else name)
    return works


def evidence(session: Session, pair: SimilarPair, a: Work, b: Work) -> Markup:
    passages = [Passage.model_validate(each) for each in pair.passages]
    submissions = {work.id: session.get_one(Submission, work.id) for work in (a, b)}
    # A copy may still bear the other author's name, so both sides hide both.
    hidden = (mask_of(session, submissions[work.id]) for work in (a, b) if work.is_blind)
    mask = Mask(tuple(person for each in hidden for person in each.people))

    def side(work: Work, paths: set[str]) -> Side:
        files = blobs.get_files(session, submissions[work.id].files_digest)
        sources = {path: decode(files[path]) for path in paths}
        if not (a.is_blind or b.is_blind):
            return Side(work.name, sources)
        masked = {path: mask.text(text) for path, text in sources.items()}
        return Side(work.name, masked, mask.paths(files))

    return passages_html(
        passages,
        side(a, {each.a.path for each in passages}),
        side(b, {each.b.path for each in passages}),
        file_html,
    )
