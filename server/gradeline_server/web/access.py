"""Who is asking, and the rules that routes declare."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from flask import g
from sqlalchemy import ColumnElement, SQLColumnExpression, select, true

from ..accounts.models import User
from ..courses.models import Course, Role, SectionMember


@dataclass
class Visit:
    """The facts about a request that rules judge, and that views and templates may use."""

    arrived_at: datetime
    """When the request had arrived in full."""
    caller: User | None = None
    course_limit: list[int] | None = None
    """The only courses that are open to the caller, who came from an LMS."""
    course: Course | None = None
    """The course of the things that the address names."""
    role: Role | None = None
    """The caller's, in that course."""
    things: dict[str, Any] = field(default_factory=dict)
    """What each `<id:NAME>` in the address stands for."""
    section_ids: Collection[int] = ()
    """The sections that a TA is limited to. With none, there is no limit."""
    views_as_student: bool = False
    """The caller is staff, and has asked for a student's `role`."""

    def reaches(self, user_id: SQLColumnExpression[int]) -> ColumnElement[bool]:
        """The condition for a staff list of the course's people, or of their work."""
        if not self.section_ids:
            return true()
        own = select(SectionMember.user_id).where(SectionMember.section_id.in_(self.section_ids))
        return user_id.in_(own)

    @property
    def user(self) -> User:
        """The caller of a route that is closed to strangers."""
        assert self.caller is not None
        return self.caller

    @property
    def is_admin(self) -> bool:
        return self.caller is not None and self.caller.is_admin

    @property
    def may_create_courses(self) -> bool:
        return self.is_admin or (self.caller is not None and self.caller.may_create_courses)

    @property
    def is_staff(self) -> bool:
        return self.role is not None and self.role.is_staff

    @property
    def is_instructor(self) -> bool:
        return self.role is Role.INSTRUCTOR


def visit() -> Visit:
    current: Visit = g.visit
    return current


@dataclass(frozen=True)
class Rule:
    """Who may use a route. Only `ANYONE` lets strangers in."""

    who: str
    """Completes the sentence "This is only for ..."."""
    allows: Callable[[Visit], bool]


ANYONE = Rule("anyone", lambda visit: True)
SIGNED_IN = Rule("users who have an account", lambda visit: True)
ADMINS = Rule("administrators", lambda visit: visit.is_admin)
COURSE_CREATORS = Rule(
    "those whom an administrator allows to create courses", lambda visit: visit.may_create_courses
)
MEMBERS = Rule("the course's members", lambda visit: visit.role is not None)
STAFF = Rule("the course's TAs and instructors", lambda visit: visit.is_staff)
INSTRUCTORS = Rule("the course's instructors", lambda visit: visit.is_instructor)
