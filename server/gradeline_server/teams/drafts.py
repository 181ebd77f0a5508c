"""Who in a team has taken a copy of whose draft."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..assignments.models import Assignment
from ..assignments.services import log
from .models import OpenedDraft
from .rosters import team_with


def note_opening(session: Session, assignment: Assignment, reader: User, author: User) -> None:
    """In the write that finds them to be teammates, so that nobody can leave in between."""
    if not session.get(OpenedDraft, (assignment.id, reader.id, author.id)):
        ids = {"reader_id": reader.id, "author_id": author.id}
        session.add(OpenedDraft(assignment_id=assignment.id, **ids))
        change = f"{reader.username} opened a copy of the draft of {author.username}"
        log(session, assignment, "grade", change, reader.id)


def has_read_a_teammate(session: Session, assignment: Assignment, user: User) -> bool:
    read = select(OpenedDraft.author_id).filter_by(assignment_id=assignment.id, reader_id=user.id)
    team = {each.id for each in team_with(session, assignment, user)}
    return not team.isdisjoint(session.scalars(read))


def readers_of(session: Session, assignment: Assignment, author: User) -> list[User]:
    readers = select(User).join(OpenedDraft, OpenedDraft.reader_id == User.id)
    readers = readers.filter_by(assignment_id=assignment.id, author_id=author.id)
    return list(session.scalars(readers.order_by(User.name)))
