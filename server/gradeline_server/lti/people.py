"""Decides whose account a platform's person has.

A platform's names and addresses can be chosen by its users, so they only suggest an account.
"""

from contextlib import suppress

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from ..accounts import credentials
from ..accounts import services as accounts
from ..accounts.invitations import beyond
from ..accounts.models import User
from ..audit.services import record
from ..courses.models import Member
from ..mail import outbox
from ..mail.addresses import normal_address
from ..refusal import Refusal
from ..rosters.models import RosterAccount
from .messages import Someone
from .models import Context, Enrolment, GradeColumn, Person, Platform


def known_user(session: Session, platform_id: int, subject: str) -> User | None:
    person = session.get(Person, (platform_id, subject))
    return session.get(User, person.user_id) if person else None


def is_connected(session: Session, platform_id: int, user: User) -> bool:
    own = select(Person.user_id).filter_by(platform_id=platform_id, user_id=user.id)
    return session.scalar(own) is not None


def address_of(someone: Someone) -> str:
    with suppress(Refusal):
        return normal_address(someone.email)
    return ""


def lookalike(session: Session, context: Context, someone: Someone) -> User | None:
    """An account that may be theirs, so that a second one must not be made unasked."""
    address, username = address_of(someone), accounts.normal_username(someone.username)
    taken = select(Person.user_id).filter_by(platform_id=context.platform_id)
    free = select(User).where(User.id.not_in(taken)).order_by(User.id).limit(1)
    members = free.join(Member).where(Member.course_id == context.course_id)
    signs = [
        (address, free.where(User.email == address)),
        (address or username, free.where(User.username.in_([address, username]))),
        (someone.student_id, members.where(Member.student_id == someone.student_id)),
        (address, members.where(User.username == address.partition("@")[0])),
        (someone.full_name, members.where(func.lower(User.name) == func.lower(someone.full_name))),
    ]
    return next(filter(None, (session.scalar(query) for given, query in signs if given)), None)


def make_account(session: Session, platform: Platform, someone: Someone) -> User:
    address = address_of(someone)
    # A name that its owner chose must not pass for someone's campus name.
    stem = (someone.username or address or someone.full_name).partition("@")[0][:60]
    user = accounts.add_user(
        session,
        accounts.free_username(session, f"{stem or someone.subject[:60]}+lms"),
        someone.full_name,
        password_hash=None,
        email=None if not address or accounts.find_by_address(session, address) else address,
        actor_id=None,
    )
    # It is theirs from the start: whoever owns that address can't be led into it.
    user.has_signed_in = True
    connect(session, platform, someone.subject, user, actor_id=None)
    return user


def connect(
    session: Session, platform: Platform, subject: str, user: User, *, actor_id: int | None
) -> None:
    if known_user(session, platform.id, subject) or is_connected(session, platform.id, user):
        raise Refusal(
            f"The account {user.username} or that {platform.title} account is already connected "
            "to another. Ask this site's administrator for help."
        )
    session.add(Person(platform_id=platform.id, subject=subject, user_id=user.id))
    contexts = select(Context.id).filter_by(platform_id=platform.id)
    theirs = Enrolment.context_id.in_(contexts), Enrolment.subject == subject
    session.execute(update(Enrolment).where(*theirs).values(lookalike_id=None))
    joined = GradeColumn.context_id.in_(select(Enrolment.context_id).where(*theirs))
    session.execute(update(GradeColumn).where(joined).values(stamp=""))
    text = f"Connected {platform.title} to {user.username}."
    record(session, "account", text, actor_id=actor_id)
    if user.email and user.email_is_verified:
        body = (
            f"{platform.title} now opens its courses in your Gradeline account, {user.username}.\n"
            "If that wasn't you, tell the site's administrator.\n"
        )
        outbox.send(session, user.email, "A new way to sign in to Gradeline", body)


def matchable(session: Session, course_id: int, users: list[User], actor: User) -> set[int]:
    """The accounts that the actor may give away, as they could with an invitation link."""
    waiting = {each.id for each in users if each.is_unclaimed and not each.is_suspended}
    made_here = select(RosterAccount.user_id).filter_by(course_id=course_id)
    own = session.scalars(made_here.where(RosterAccount.user_id.in_(waiting)))
    return set(own) - beyond(session, actor, users)


def disconnect(session: Session, platform: Platform, user: User, *, actor_id: int) -> None:
    own = select(Person).filter_by(platform_id=platform.id, user_id=user.id)
    if person := session.scalar(own):
        session.delete(person)
        credentials.end_limited_access(session, [user.id])
        text = f"Disconnected {platform.title} from {user.username}."
        record(session, "account", text, actor_id=actor_id)
