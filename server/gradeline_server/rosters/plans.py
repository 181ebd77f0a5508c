"""What importing a roster would change."""

import hashlib
from dataclasses import dataclass

from gradeline_lms import Roster, Skipped, Student
from sqlalchemy.orm import Session

from ..courses import sections
from ..courses.models import Role
from ..refusal import Refusal
from .matching import Directory, Person, unpadded


@dataclass
class Entry:
    person: Person
    old_sections: list[str]
    student_id: str
    sections: list[str]
    address: str | None = None
    """As the roster gives it."""

    @property
    def is_changed(self) -> bool:
        return (self.student_id, self.sections) != (self.person.student_id, self.old_sections)


@dataclass(frozen=True)
class Plan:
    added: list[Entry]
    changed: list[Entry]
    missing: list[Entry]
    """Students whom the roster doesn't list."""
    skipped: list[Skipped]
    unchanged: int

    @property
    def fingerprint(self) -> str:
        """Differs once the course has changed in a way that the preview didn't show."""
        shown = [
            [(it.person.username, it.person.user_id, it.student_id, it.sections) for it in entries]
            for entries in (self.added, self.changed, self.missing)
        ]
        return hashlib.sha256(repr(shown).encode()).hexdigest()


def plan_for(session: Session, course_id: int, roster: Roster) -> Plan:
    directory = Directory(session, course_id, roster.students)
    placed = sections.by_user(session, course_id)
    spellings = {name.casefold(): name for names in placed.values() for name in names}
    listed: dict[str, Entry] = {}
    ids: dict[str, str] = {}
    skipped = list(roster.skipped)
    for student in roster.students:
        try:
            person = directory.find(student)
            if person.role and person.role.is_staff:
                raise Refusal(f"{person.username} is on the course's staff, and stays so.")
            student_id = unpadded(student.student_id)
            if student_id and ids.setdefault(person.username, student_id) != student_id:
                raise Refusal(f"An earlier row gives {person.username} another student ID.")
        except Refusal as refusal:
            skipped.append(Skipped(row=student.row, text=_text_of(student), reason=str(refusal)))
            continue
        old = placed[person.user_id or 0]
        kept = old if student.sections is None else []
        entry = listed.setdefault(person.username, Entry(person, old, person.student_id, kept))
        entry.address = entry.address or student.email or None
        if _is_news(student.student_id, entry.student_id):
            entry.student_id = student.student_id
            directory.note_id(person, student.student_id)
        named = {spellings.setdefault(name.casefold(), name) for name in student.sections or ()}
        entry.sections = sorted({*entry.sections, *named})

    staying = [each for each in listed.values() if each.person.role]
    changed = [each for each in staying if each.is_changed]
    missing = [
        Entry(each, placed[each.user_id or 0], each.student_id, placed[each.user_id or 0])
        for each in sorted(directory.members, key=lambda each: each.username)
        if each.role is Role.STUDENT and each.username not in listed
    ]
    return Plan(
        added=[each for each in listed.values() if not each.person.role],
        changed=changed,
        missing=missing,
        skipped=sorted(skipped, key=lambda each: each.row),
        unchanged=len(staying) - len(changed),
    )


def _is_news(given: str, known: str) -> bool:
    """An ID that has only lost its leading zeros is no news."""
    return bool(given) and (unpadded(given) != unpadded(known) or len(given) > len(known))


def _text_of(student: Student) -> str:
    parts = student.name, student.username, student.email, student.student_id
    return ", ".join(filter(None, parts))
