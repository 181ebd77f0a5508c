"""Which account a row of a roster means."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from gradeline_lms import Student
from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..accounts.services import USERNAME
from ..courses.models import Member, Role
from ..refusal import Refusal

NAMES_PER_QUERY = 5_000


@dataclass(frozen=True)
class Person:
    username: str
    name: str
    email: str | None
    user_id: int | None = None
    """None if the account is still to be made."""
    has_confirmed_address: bool = False
    role: Role | None = None
    """In this course."""
    student_id: str = ""


def unpadded(text: str) -> str:
    """What a spreadsheet leaves of a number."""
    return text.lstrip("0") if text.isdigit() else text


class Directory:
    """The course's members and the accounts that a roster names, in a few queries."""

    def __init__(self, session: Session, course_id: int, students: Sequence[Student]) -> None:
        self._by_username: dict[str, Person] = {}
        self._by_email: dict[str, Person] = {}
        self._by_id: dict[str, list[Person]] = defaultdict(list)
        here = (Member.user_id == User.id) & (Member.course_id == course_id)
        columns = User.username, User.name, User.email, User.id, User.email_is_verified
        student_id = func.coalesce(Member.student_id, "")
        people = select(*columns, Member.role, student_id).outerjoin(Member, here)
        self._load(session, people.where(Member.course_id == course_id))
        self.members = list(self._by_username.values())
        self._by_number = {unpadded(it.username) or "0": it for it in self.members}
        names = sorted({name for each in students for name in (each.username, each.email) if name})
        for start in range(0, len(names), NAMES_PER_QUERY):
            batch = names[start : start + NAMES_PER_QUERY]
            named = User.username.in_(batch) | User.email.in_(batch)
            self._load(session, people.where(named, Member.role.is_(None)))

    def find(self, student: Student) -> Person:
        """An existing account, or one to make. Raises `Refusal` rather than guess."""
        named = (
            self._by_username.get(student.username)
            or self._by_number.get(student.username)
            or self._by_username.get(student.email)
        )
        addressed = self._by_email.get(student.email)
        numbered = self._by_id.get(unpadded(student.student_id), [])
        found = {each.username: each for each in (named, addressed, *numbered) if each}
        if len(found) > 1:
            raise Refusal(f"It fits several people: {', '.join(found)}.")
        if not found:
            return self._new(student)
        [person] = found.values()
        if not (named or addressed):
            is_same = student.name == person.name or not (student.username or student.email)
            if not (person.role and is_same):
                raise Refusal(f"Its student ID is that of {person.name} ({person.username}).")
        elif not (named or person.role or person.has_confirmed_address):
            raise Refusal(
                f"The account {person.username} has this address, unconfirmed. "
                "If it is this student's, put that username in the row."
            )
        return person

    def note_id(self, person: Person, student_id: str) -> None:
        holders = self._by_id[unpadded(student_id)]
        if student_id and person not in holders:
            holders.append(person)

    def _new(self, student: Student) -> Person:
        username = student.username or student.email
        if not username:
            raise Refusal("No member has this student ID. A new one needs a username or address.")
        if not USERNAME.fullmatch(username):
            raise Refusal(f"{username} can't be a username. Use a to z, digits and . _ @ + -.")
        return self._add(Person(username, student.name or username, student.email or None))

    def _load(self, session: Session, people: Select[*tuple[Any, ...]]) -> None:
        for row in session.execute(people):
            person = self._add(Person(*row))
            self.note_id(person, person.student_id)

    def _add(self, person: Person) -> Person:
        self._by_username[person.username] = person
        if person.email:
            self._by_email[person.email] = person
        return person
