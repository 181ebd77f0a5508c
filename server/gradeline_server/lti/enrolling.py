"""Keeps a course's members in step with what its LMS says."""

from collections.abc import Collection
from contextlib import suppress

from sqlalchemy import Select, select, update
from sqlalchemy.orm import Session, joinedload

from ..accounts.models import User
from ..accounts.services import revoke_links
from ..courses import holds
from ..courses import services as courses
from ..courses.models import Member, Role
from ..refusal import Refusal
from . import people
from .messages import Someone
from .models import Context, Enrolment, GradeColumn, Person


def enrol(session: Session, context: Context, someone: Someone, user: User | None) -> None:
    """A role changes only when it changes in the LMS, so one that staff set here lasts."""
    role = someone.role
    assert role is not None
    enrolment = session.get(Enrolment, (context.id, someone.subject))
    earlier_role = enrolment.role if enrolment else None
    if enrolment is None:
        session.execute(update(GradeColumn).filter_by(context_id=context.id).values(stamp=""))
        session.add(enrolment := Enrolment(context_id=context.id, subject=someone.subject))
    enrolment.role, enrolment.name = role, someone.full_name
    enrolment.address = people.address_of(someone)
    if user is None:
        alike = people.lookalike(session, context, someone)
        enrolment.lookalike_id = alike.id if alike else None
        return
    member = session.get(Member, (context.course_id, user.id))
    if member is None:
        courses.add_member(session, context.course, user, role, actor_id=None)
        member = session.get_one(Member, (context.course_id, user.id))
    elif member.is_held:
        # The account is now known to be this person's, which says nothing of a role given to it.
        holds.release(session, user, Member.course_id == context.course_id)
        courses.change_role(session, context.course, user, role, actor_id=None)
    elif earlier_role not in (None, role):
        with suppress(Refusal):  # The last instructor stays one.
            courses.change_role(session, context.course, user, role, actor_id=None)
    member.student_id = member.student_id or someone.student_id[:100] or None


def take_in(session: Session, context: Context, someone: Someone) -> None:
    """For a roster. Staff usually have an account already, so they are asked when they launch."""
    user = people.known_user(session, context.platform_id, someone.subject)
    is_new_student = user is None and someone.role is Role.STUDENT
    if is_new_student and not people.lookalike(session, context, someone):
        user = people.make_account(session, context.platform, someone)
    enrol(session, context, someone, user)


def drop(session: Session, context: Context, subject: str) -> None:
    """Their work is kept. They stay while another linked course of the LMS's has them."""
    if enrolment := session.get(Enrolment, (context.id, subject)):
        session.delete(enrolment)
        user = people.known_user(session, context.platform_id, subject)
        here = enrolled().where(Context.course_id == context.course_id)
        if user and not session.scalar(here.where(Person.user_id == user.id).limit(1)):
            with suppress(Refusal):  # They have left already, or are the last instructor.
                courses.remove_member(session, context.course, user, actor_id=None)


def enrolled() -> Select[str, int]:
    """The subject and the user's id of each enrolment that has an account."""
    same = (Person.platform_id == Context.platform_id) & (Person.subject == Enrolment.subject)
    return (
        select(Enrolment.subject, Person.user_id)
        .select_from(Enrolment)
        .join(Context)
        .join(Person, same)
    )


def doubtful(course_id: int) -> Select[Enrolment]:
    """The students for whom no account was made, because one that exists may be theirs."""
    theirs = select(Enrolment).join(Context).where(Context.course_id == course_id)
    waiting = theirs.where(Enrolment.lookalike_id.is_not(None), Enrolment.role == Role.STUDENT)
    return waiting.options(joinedload(Enrolment.lookalike)).order_by(
        Enrolment.name, Enrolment.subject
    )


def key_of(enrolment: Enrolment) -> str:
    """Names the pair that an instructor saw, so that a later suggestion is not confirmed unseen."""
    return f"{enrolment.context_id} {enrolment.lookalike_id} {enrolment.subject}"


def match(session: Session, course_id: int, keys: Collection[str], actor: User) -> int:
    """Gives accounts that the course's roster made to the LMS's people. Returns how many."""
    chosen = [each for each in session.scalars(doubtful(course_id)) if key_of(each) in keys]
    pairs = [(each, each.lookalike) for each in chosen if each.lookalike]
    allowed = people.matchable(session, course_id, [user for _, user in pairs], actor)
    pairs = [(each, user) for each, user in pairs if user.id in allowed]
    for enrolment, user in pairs:
        platform = session.get_one(Context, enrolment.context_id).platform
        people.connect(session, platform, enrolment.subject, user, actor_id=actor.id)
        user.has_signed_in = True
        revoke_links(session, user.id)
    return len(pairs)
