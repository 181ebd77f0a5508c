"""Showing students what staff decided by hand, and telling each of them once."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..assignments.models import Assignment
from ..assignments.services import log
from ..database import fetch, utc_now
from ..grades.models import Ruling, RulingKind
from ..id_sets import among, few, listed
from ..mail import outbox
from ..submissions.models import TeamMember
from .models import Release, Sheet
from .totals import totals_of

MAIL_WITHIN = timedelta(days=7)
NO_SHEET = 0


@dataclass(frozen=True)
class Outcome:
    """Numbers of students."""

    released: int
    held_back: int
    """Their work is not yet fully graded."""
    mailed: int
    unmailed: int
    """They have no address, or the site sends no mail."""


IS_RELEASED = Release.released_at.is_not(None)
_RELEASED = select(Release.assignment_id, Release.user_id).where(
    Release.assignment_id.in_(few("ids")),
    among(Release.user_id, bindparam("user_ids")),
    IS_RELEASED,
)


def released_to(
    session: Session, assignment_ids: Collection[int], user_ids: Collection[int]
) -> set[tuple[int, int]]:
    """The pairs of assignment and student for which staff's decisions may be shown."""
    rows = fetch(session, _RELEASED, ids=list(assignment_ids), user_ids=listed(user_ids))
    return {(id, user_id) for id, user_id in rows}


def release(
    session: Session,
    assignment: Assignment,
    counting: Mapping[int, int | None],
    *,
    site_address: str,
    actor_id: int,
) -> Outcome:
    """`counting` has, for each student, the id of the submission that counts, if one does.

    Teammates share a sheet, so they are released together. Releasing again changes nothing.
    """
    now = utc_now()
    totals = totals_of(session, {id for id in counting.values() if id})
    ready = {user: id for user, id in counting.items() if not id or totals[id].complete}
    # An override is final, whatever becomes of the sheet.
    overrides = select(Ruling.user_id).filter_by(
        assignment_id=assignment.id, kind=RulingKind.OVERRIDE
    )
    ready = dict.fromkeys(counting.keys() & set(session.scalars(overrides))) | ready
    held_back = len(counting) - len(ready)
    sheet_ids = {id for id in ready.values() if id and totals[id].finished}
    ready |= _authors(session, sheet_ids)
    fresh = {id for id in sheet_ids if not totals[id].released}
    session.execute(update(Sheet).where(Sheet.submission_id.in_(fresh)).values(released_at=now))

    earlier = select(Release).where(Release.assignment_id == assignment.id)
    rows = {row.user_id: row for row in session.scalars(earlier.where(Release.user_id.in_(ready)))}
    addresses = dict(session.execute(select(User.id, User.email).where(User.id.in_(ready))).all())
    released, untold = 0, {}
    for user_id, submission_id in ready.items():
        if user_id not in rows:
            rows[user_id] = Release(assignment_id=assignment.id, user_id=user_id, mailed_about=[])
            session.add(rows[user_id])
        row = rows[user_id]
        if row.released_at and submission_id not in fresh:
            continue
        row.released_at, released = now, released + 1
        about = submission_id if submission_id and submission_id in sheet_ids else NO_SHEET
        if about not in row.mailed_about and (about or not row.mailed_about):
            untold[user_id] = about
    letters = {
        user_id: (address, _letter(assignment, ready[user_id], site_address))
        for user_id in untold
        if (address := addresses[user_id])
    }
    subject = f"{assignment.course.title}: {assignment.current_version.title} has been graded"
    if not (letters and outbox.send_all(session, letters.values(), subject, within=MAIL_WITHIN)):
        letters = {}
    for user_id in letters:
        rows[user_id].mailed_about = [*rows[user_id].mailed_about, untold[user_id]]
    if released:
        log(
            session,
            assignment,
            "grade",
            f"released the grades of {_who(session, ready, released)}",
            actor_id,
        )
    return Outcome(released, held_back, len(letters), len(untold) - len(letters))


def withdraw(
    session: Session, assignment: Assignment, user_ids: Collection[int], *, actor_id: int
) -> int:
    """Hides it all again, from their teammates too. Gives the number of students."""
    members = select(TeamMember).where(TeamMember.assignment_id == assignment.id)
    teams = members.with_only_columns(TeamMember.team_id).where(TeamMember.user_id.in_(user_ids))
    mates = members.with_only_columns(TeamMember.user_id).where(TeamMember.team_id.in_(teams))
    everyone = {*user_ids, *session.scalars(mates)}
    session.execute(update(Sheet).where(Sheet.team_id.in_(teams)).values(released_at=None))
    ids = [user_id for _, user_id in released_to(session, [assignment.id], everyone)]
    open_to = Release.assignment_id == assignment.id, Release.user_id.in_(ids)
    session.execute(update(Release).where(*open_to).values(released_at=None))
    if ids:
        change = f"withdrew the released grades of {_who(session, ids, len(ids))}"
        log(session, assignment, "grade", change, actor_id)
    return len(ids)


def _authors(session: Session, sheet_ids: Collection[int]) -> dict[int, int | None]:
    query = select(TeamMember.user_id, Sheet.submission_id).join(
        Sheet, Sheet.team_id == TeamMember.team_id
    )
    return dict(session.execute(query.where(Sheet.submission_id.in_(sheet_ids))).all())


def _who(session: Session, user_ids: Collection[int], number: int) -> str:
    if len(user_ids) == 1:
        return session.get_one(User, next(iter(user_ids))).username
    return f"{number} student{'' if number == 1 else 's'}"


def _letter(assignment: Assignment, submission_id: int | None, site_address: str) -> str:
    """It holds no score: mail is not private, and a score may be withheld or change."""
    path = f"/submissions/{submission_id}" if submission_id else f"/assignments/{assignment.id}"
    where = f"Read it here:\n\n{site_address}{path}" if site_address else "Sign in to read it."
    return (
        f"Your grade for {assignment.current_version.title}, in {assignment.course.title}, "
        f"is ready, with any comments from the course's staff.\n{where}\n"
    )
