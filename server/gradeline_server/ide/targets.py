"""The assignments that an IDE offers. It asks with no password, so its address holds a key."""

from collections import Counter
from dataclasses import dataclass

from flask import current_app
from itsdangerous import BadData, URLSafeSerializer
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..assignments.models import Assignment
from ..courses.models import Course
from ..courses.services import memberships_of
from ..deadlines.schedules import schedules_of
from ..teams.models import Forming, TeamRule
from ..web.access import visit


@dataclass(frozen=True)
class Target:
    name: str
    assignment: Assignment
    takes_partners: bool


def own_key() -> str:
    """It opens the list of titles and nothing else, and no more courses than the caller has now."""
    return _signer().dumps([visit().user.id, visit().course_limit])


def targets_for(session: Session, key: str) -> dict[str, list[Target]] | None:
    """By the course's name. Staff too get only what is open, since they may pass the address on."""
    try:
        user_id, course_limit = _signer().loads(key)
    except BadData:
        return None
    user = session.get(User, user_id)
    if user is None or user.is_suspended:
        return None
    running = memberships_of(user).where(Course.deleted_at.is_(None), ~Course.archived)
    courses = [member.course for member in session.scalars(running)]
    courses = [each for each in courses if course_limit is None or each.id in course_limit]
    listed = select(Assignment).where(Assignment.course_id.in_([each.id for each in courses]))
    every = session.scalars(listed.order_by(Assignment.due_at.nulls_last(), Assignment.id)).all()
    schedules, now = schedules_of(session, every, [user.id]), visit().arrived_at
    current = [
        each
        for each in every
        if (schedule := schedules[each.id, user.id]).has_opened(now)
        and not schedule.has_closed(now)
    ]
    self_formed = select(TeamRule.assignment_id).filter_by(formed_by=Forming.STUDENTS)
    in_teams = set(
        session.scalars(self_formed.where(TeamRule.assignment_id.in_([it.id for it in current])))
    )
    found = {}
    for course_id, title in _names({each.id: each.title for each in courses}).items():
        own = {each.id: each for each in current if each.course_id == course_id}
        names = _names({id: each.current_version.title for id, each in own.items()})
        if own:
            found[title] = [Target(names[id], each, id in in_teams) for id, each in own.items()]
    return found


def _names(titles: dict[int, str]) -> dict[int, str]:
    """Distinct, and without what the plugins read as syntax: `/`, `"` and a leading `#`."""
    swaps = str.maketrans('/"', "-'")
    plain = {
        id: " ".join("".join(filter(str.isprintable, title)).translate(swaps).split()).lstrip("# ")
        for id, title in titles.items()
    }
    counts = Counter(plain.values())
    return {id: it if it and counts[it] == 1 else f"{it} ({id})" for id, it in plain.items()}


def _signer() -> URLSafeSerializer:
    return URLSafeSerializer(current_app.config["SECRET_KEY"], salt="ide-targets")
