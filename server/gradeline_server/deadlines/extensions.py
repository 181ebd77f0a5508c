"""Granting overrides, accommodations and late days. Every change goes to the audit log."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..assignments.models import Assignment
from ..assignments.services import log
from ..audit.services import record
from ..courses import sections
from ..courses.models import Course, Section
from ..refusal import Refusal
from ..times import format_time
from .models import Accommodation, Override
from .schedule import NO_EXTRAS, NO_TERMS, Extras, Terms, resolve
from .schedules import Calendar, terms_of
from .services import require_order
from .wording import extras_in_words, quantity


def override_of(session: Session, assignment_id: int, whom: User | Section) -> Override | None:
    column = Override.user_id if isinstance(whom, User) else Override.section_id
    return session.scalar(
        select(Override).where(Override.assignment_id == assignment_id, column == whom.id)
    )


def set_override(
    session: Session,
    assignment_id: int,
    whom: User | Section,
    terms: Terms,
    *,
    actor_id: int | None,
) -> None:
    """With nothing in `terms`, the override is removed. Raises Refusal."""
    assignment, is_user = session.get_one(Assignment, assignment_id), isinstance(whom, User)
    if not session.get(type(whom), whom.id):
        raise Refusal("That section has just lost its last member, so it no longer exists.")
    row = override_of(session, assignment_id, whom)
    old = Terms(row.opens_at, row.due_at, row.closes_at, row.attempts) if row else NO_TERMS
    if terms == old:
        return
    if row:
        session.delete(row)
        session.flush()
    if terms != NO_TERMS:
        terms = terms._replace(extends=_takes_nothing(session, assignment, whom, terms))
        subject = {"user_id" if is_user else "section_id": whom.id}
        session.add(Override(assignment_id=assignment_id, **subject, **terms._asdict()))
    name = whom.username if isinstance(whom, User) else f"section {whom.name}"
    before, after = (_in_words(each, assignment.course.time_zone) for each in (old, terms))
    change = f"changed the extension of {name} from {before} to {after}"
    log(session, assignment, "deadline", change, actor_id)


def extras_of(session: Session, course_id: int, user_id: int) -> Extras:
    row = session.get(Accommodation, (course_id, user_id))
    return Extras(*(getattr(row, name) for name in Extras._fields)) if row else NO_EXTRAS


def set_accommodation(
    session: Session, course_id: int, user: User, extras: Extras, *, actor_id: int | None
) -> None:
    """With nothing in `extras`, the accommodation is removed."""
    old = extras_of(session, course_id, user.id)
    if extras == old:
        return
    if extras == NO_EXTRAS:
        session.delete(session.get_one(Accommodation, (course_id, user.id)))
    else:
        session.merge(Accommodation(course_id=course_id, user_id=user.id, **extras._asdict()))
    before, after = extras_in_words(old), extras_in_words(extras)
    text = f"Changed the accommodation of {user.username} from {before} to {after}."
    record(session, "deadline", text, actor_id=actor_id, course_id=course_id)


def set_late_days(session: Session, course_id: int, days: int, *, actor_id: int | None) -> None:
    course = session.get_one(Course, course_id)
    if days != course.late_days:
        text = f"Changed the term's late days from {course.late_days} to {days}."
        record(session, "deadline", text, actor_id=actor_id, course_id=course_id)
        course.late_days = days


def _takes_nothing(
    session: Session, assignment: Assignment, whom: User | Section, terms: Terms
) -> bool:
    """Raises Refusal if it would leave them no time at all."""
    require_order(terms)
    of_sections = []
    if isinstance(whom, User):
        overrides = Calendar(session, [assignment]).of_sections[assignment.id]
        own = sections.ids_of(session, assignment.course_id, whom.id)
        of_sections = [overrides[each] for each in own if each in overrides]
    without, given = (
        resolve(terms_of(assignment), of_sections, each, zone=assignment.course.time_zone)
        for each in (NO_TERMS, terms)
    )
    require_order(Terms(given.opens_at, given.due_at))
    return given.takes_nothing_from(without)


def _in_words(terms: Terms, zone: str) -> str:
    times = [("opens", terms.opens_at), ("due", terms.due_at), ("closes", terms.closes_at)]
    parts = [f"{verb} {format_time(moment, zone)}" for verb, moment in times if moment]
    parts += [quantity(terms.attempts, "attempt")] if terms.attempts else []
    return "; ".join(parts) or "none"
