"""Keeps work that was on time from turning late when its author leaves a section."""

from collections.abc import Collection, Mapping

from sqlalchemy import delete, insert, select, tuple_
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..assignments.models import Assignment
from ..audit.services import record_all
from ..courses.models import SectionMember
from ..submissions.models import Submission, TeamMember
from .models import Override
from .schedule import NO_TERMS, Terms, most_generous, resolve
from .schedules import Calendar, terms_of


def before_moving(session: Session, course_id: int, moves: Mapping[int, Collection[int]]) -> None:
    """`moves` has the sections that each user is about to be in, and no others.

    Wherever their team has submitted, what their old sections gave becomes their own extension.
    """
    overridden = select(Override.assignment_id).where(Override.section_id.is_not(None))
    here = select(Assignment).where(
        Assignment.course_id == course_id, Assignment.id.in_(overridden)
    )
    assignments = {each.id: each for each in session.scalars(here)}
    if not assignments:
        return
    calendar = Calendar(session, assignments.values())
    old: dict[int, list[int]] = {user_id: [] for user_id in moves}
    places = select(SectionMember.user_id, SectionMember.section_id)
    for user_id, section_id in session.execute(places.where(SectionMember.user_id.in_(moves))):
        old[user_id].append(section_id)
    authors = select(TeamMember.assignment_id, User.id, User.username).join(User)
    authors = authors.where(
        TeamMember.assignment_id.in_(assignments),
        TeamMember.user_id.in_(moves),
        select(Submission.id).filter_by(team_id=TeamMember.team_id).exists(),
    )
    kept, texts = {}, []
    for id, user_id, username in session.execute(authors):
        assignment = assignments[id]
        if terms := _kept(calendar, assignment, user_id, old[user_id], moves[user_id]):
            kept[id, user_id] = terms
            title = assignment.current_version.title
            texts.append(f"{title}: {username} keeps their old section's terms, as an extension.")
    if kept:
        key = tuple_(Override.assignment_id, Override.user_id)
        session.execute(delete(Override).where(key.in_(list(kept))))
        rows = [{"assignment_id": a, "user_id": u, **it._asdict()} for (a, u), it in kept.items()]
        session.execute(insert(Override), rows)
        record_all(session, "deadline", texts, actor_id=None, course_id=course_id)


def _kept(
    calendar: Calendar,
    assignment: Assignment,
    user_id: int,
    old_ids: Collection[int],
    new_ids: Collection[int],
) -> Terms | None:
    """None if the move takes nothing from them."""
    of_sections = calendar.of_sections[assignment.id]
    own = calendar.of_students[assignment.id].get(user_id, NO_TERMS)
    before, after = (
        resolve(
            terms_of(assignment),
            [of_sections[id] for id in ids if id in of_sections],
            own,
            zone=assignment.course.time_zone,
        )
        for ids in (old_ids, new_ids)
    )
    if after.takes_nothing_from(before):
        return None
    best = most_generous([before, after])
    return Terms(
        own.opens_at,
        best.due_at,
        best.closes_at if best.close_is_set else None,
        best.attempts,
        extends=own == NO_TERMS or own.extends,
    )
