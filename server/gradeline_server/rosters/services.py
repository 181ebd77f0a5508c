"""Reads a roster, and carries out its plan. No existing account is ever written to."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from gradeline_lms import Roster, Skipped, UnreadableTable, read_roster
from sqlalchemy import delete, insert, select, update
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..audit.services import record_all
from ..courses import sections
from ..courses.holds import to_hold
from ..courses.models import Member, Role
from ..courses.services import describe
from ..database import Base, utc_now
from ..mail.addresses import normal_address
from ..refusal import Refusal
from .models import PendingRoster, RosterAccount
from .plans import Entry, Plan

PREVIEW_LIFETIME = timedelta(days=1)


def read(uploads: Sequence[tuple[str, bytes]], pasted: str = "") -> Roster:
    given: list[str | bytes] = [content for _, content in uploads]
    given += [pasted] if pasted.strip() else []
    if len(given) != 1:
        raise Refusal("Give one roster: either one file, or pasted text.")
    try:
        roster = read_roster(given[0])
    except UnreadableTable as error:
        raise Refusal(str(error)) from None
    students, skipped = [], list(roster.skipped)
    for each in roster.students:
        try:
            email = each.email and normal_address(each.email)
            students.append(each.model_copy(update={"email": email}))
        except Refusal as refusal:
            skipped.append(Skipped(row=each.row, text=each.email, reason=str(refusal)))
    return Roster(students=tuple(students), skipped=tuple(skipped), columns=roster.columns)


def keep(session: Session, course_id: int, roster_json: str) -> PendingRoster:
    now = utc_now()
    session.execute(delete(PendingRoster).where(PendingRoster.created_at < now - PREVIEW_LIFETIME))
    pending = PendingRoster(course_id=course_id, roster_json=roster_json, created_at=now)
    session.add(pending)
    session.flush()
    return pending


def carry_out(
    session: Session, course_id: int, plan: Plan, *, drop_missing: bool, actor_id: int
) -> None:
    """The plan must come from this same write."""
    dropped = plan.missing if drop_missing else []
    new = [each for each in plan.added if not each.person.user_id]
    made = _make_accounts(session, course_id, new, actor_id)
    known = {it.person.user_id: it.address for it in plan.added if it.person.user_id}
    held = to_hold(session, course_id, known, actor_id=actor_id)

    def id_of(entry: Entry) -> int:
        return entry.person.user_id or made[entry.person.username]

    def row(entry: Entry) -> dict[str, Any]:
        student_id = entry.student_id or None
        return {"course_id": course_id, "user_id": id_of(entry), "student_id": student_id}

    def new_row(entry: Entry) -> dict[str, Any]:
        is_held = id_of(entry) in held
        address = entry.address if is_held else None
        return row(entry) | {"role": Role.STUDENT, "is_held": is_held, "held_address": address}

    _insert(session, Member, [new_row(each) for each in plan.added])
    if plan.changed:
        session.execute(update(Member), [row(each) for each in plan.changed])
    gone = Member.course_id == course_id, Member.user_id.in_([id_of(each) for each in dropped])
    session.execute(delete(Member).where(*gone))
    placed = {id_of(each): each.sections for each in plan.added + plan.changed}
    sections.place(session, course_id, placed | {id_of(each): [] for each in dropped})
    texts = [
        f"The roster {verb} {each.person.username}"
        f"{'' if each.person.user_id else ', with a new account'}: "
        f"{describe(each.student_id, each.sections)}."
        for verb, entries in {
            "added": plan.added,
            "changed": plan.changed,
            "dropped": dropped,
        }.items()
        for each in entries
    ]
    record_all(session, "role", texts, actor_id=actor_id, course_id=course_id)


def _make_accounts(
    session: Session, course_id: int, entries: list[Entry], maker_id: int
) -> dict[str, int]:
    """Their ids, by username. Nobody can sign in to them until they are invited."""
    people = [each.person for each in entries]
    rows = [{"username": it.username, "name": it.name, "email": it.email} for it in people]
    _insert(session, User, rows)
    new = select(User.username, User.id).where(User.username.in_([it.username for it in people]))
    ids = {each.username: each.id for each in session.execute(new)}
    made = [
        {"user_id": each, "course_id": course_id, "maker_id": maker_id} for each in ids.values()
    ]
    _insert(session, RosterAccount, made)
    return ids


def _insert(session: Session, model: type[Base], rows: list[dict[str, Any]]) -> None:
    if rows:
        session.execute(insert(model).execution_options(render_nulls=True), rows)
