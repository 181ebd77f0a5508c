"""Which of a course's students a piece of imported work belongs to."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gradeline_lms import name_key
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..courses.models import Member, Role
from ..rosters.matching import unpadded


@dataclass(frozen=True)
class Clues:
    name: str
    username: str
    email: str
    student_id: str


class Student(NamedTuple):
    id: int
    name: str
    username: str
    email: str
    student_id: str


class Match(NamedTuple):
    student: Student | None = None
    by_name: bool = False
    """Only the name agrees, so an instructor should look."""


def students_of(session: Session, course_id: int) -> list[Student]:
    email, student_id = func.coalesce(User.email, ""), func.coalesce(Member.student_id, "")
    query = select(User.id, User.name, User.username, email, student_id).join(Member)
    rows = session.execute(query.where(Member.course_id == course_id, Member.role == Role.STUDENT))
    return [Student(*row) for row in rows]


def matches(everyone: Sequence[Clues], students: Iterable[Student]) -> list[Match]:
    """Nobody is matched where two could be meant, or where two pieces of work would mean them."""
    by_key: dict[str, set[Student]] = defaultdict(set)
    for each in students:
        for key in (*_ids(each.username, each.email, each.student_id), *_names(each.name)):
            by_key[key].add(each)

    def match(clues: Clues) -> Match:
        ids = _ids(clues.username, clues.email, clues.student_id)
        for keys, by_name in ((ids, False), (_names(clues.name)[:2], True)):
            if found := set().union(*(by_key.get(key, ()) for key in keys)):
                if by_name:  # Of namesakes, the one whose username begins the address.
                    mailbox = clues.email.lower().partition("@")[0]
                    found = {each for each in found if each.username == mailbox} or found
                return Match(found.pop(), by_name) if len(found) == 1 else Match()
        return Match()

    found = [match(clues) for clues in everyone]
    claims = Counter(each.student for each in found)
    sure = Counter(each.student for each in found if not each.by_name)
    return [it if (claims if it.by_name else sure)[it.student] == 1 else Match() for it in found]


def _ids(username: str, email: str, student_id: str) -> list[str]:
    """An address is many people's username."""
    keys = (("login", username), ("login", email), ("id", unpadded(student_id)))
    return [f"{kind}:{value.lower()}" for kind, value in keys if value]


def _names(name: str) -> list[str]:
    """Canvas runs the family name and then the given names together, as in `doejane`."""
    words = re.findall(r"[^\W_]+", name.casefold())
    turns = ("".join(words[at:] + words[:at]) for at in range(len(words)))
    return [f"name:{each}" for each in (name_key(name), *turns) if each]
