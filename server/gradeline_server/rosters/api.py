"""Rosters in the API."""

from gradeline_lms import Skipped
from pydantic import BaseModel, ConfigDict, Field

from ..api.routes import ApiRoutes
from ..courses.models import Course
from ..web.access import INSTRUCTORS, visit
from ..web.site import reading, writing
from ..web.transfers import uploads
from . import services
from .plans import Entry, plan_for

routes = ApiRoutes()


class RosterFields(BaseModel):
    model_config = ConfigDict(extra="forbid")

    apply: bool = Field(default=False, description="Without it, nothing changes.")
    drop_missing: bool = Field(default=False, description="Drop the students that it lacks.")


class RosterEntry(BaseModel):
    username: str
    name: str
    student_id: str | None
    sections: list[str]
    new_account: bool


class RosterReply(BaseModel):
    applied: bool
    added: list[RosterEntry]
    changed: list[RosterEntry]
    missing: list[RosterEntry] = Field(description="Dropped only with `drop_missing`.")
    skipped: list[Skipped]
    unchanged: int


@routes.upload("/api/courses/<id:course>/roster", INSTRUCTORS)
def import_roster(course: Course, fields: RosterFields) -> RosterReply:
    """Previews or imports a roster, in CSV or xlsx."""
    roster = services.read(uploads())
    with writing() if fields.apply else reading() as session:
        plan = plan_for(session, course.id, roster)
        if fields.apply:
            services.carry_out(
                session, course.id, plan, drop_missing=fields.drop_missing, actor_id=visit().user.id
            )
    return RosterReply(
        applied=fields.apply,
        added=list(map(_reply, plan.added)),
        changed=list(map(_reply, plan.changed)),
        missing=list(map(_reply, plan.missing)),
        skipped=plan.skipped,
        unchanged=plan.unchanged,
    )


def _reply(entry: Entry) -> RosterEntry:
    return RosterEntry(
        username=entry.person.username,
        name=entry.person.name,
        student_id=entry.student_id or None,
        sections=entry.sections,
        new_account=entry.person.user_id is None,
    )
