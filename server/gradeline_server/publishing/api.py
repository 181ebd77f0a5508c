"""Publishing in the API. Files and settings change together, or not at all."""

import re

from pydantic import BaseModel, Field, Json
from sqlalchemy.orm import Session

from ..api.fields import Moment
from ..api.routes import ApiRoutes, Created, Given
from ..assignments import services
from ..assignments.folders import uploaded_folder
from ..assignments.models import Assignment
from ..courses.models import Course
from ..refusal import Refusal
from ..web.access import INSTRUCTORS, STAFF, visit
from ..web.site import reading, site, writing
from ..web.transfers import uploads
from .models import AssignmentName
from .settings import Settings, apply, settings_of

routes = ApiRoutes()


class PublishingFields(Given):
    due_at: Moment | None = None
    settings: Json[Settings] | None = None

    @property
    def all_settings(self) -> Settings:
        settings = self.settings or Settings()
        if self.due_at and "due_at" in settings.model_fields_set:
            raise Refusal("Give due_at once: by itself, or in the settings.")
        return settings.model_copy(update={"due_at": self.due_at}) if self.due_at else settings


class Published(BaseModel):
    id: int
    version: int = Field(description="The number of the current version.")
    new_version: bool = Field(description="False if it had these files already.")


@routes.upload("/api/courses/<id:course>/assignments", INSTRUCTORS)
def create_assignment(course: Course, fields: PublishingFields) -> Created:
    """Publishes a zipped folder as a new assignment. With no times given, it is open at once."""
    return Created(id=_create(course, fields.all_settings).id)


@routes.upload("/api/courses/<id:course>/assignments/<assignment_name>", INSTRUCTORS, "PUT")
def put_assignment(course: Course, assignment_name: str, fields: PublishingFields) -> Published:
    """Publishes a zipped folder under a name: as a new assignment, or as its next version."""
    if not re.fullmatch(r"(?!\d+$)[a-z0-9][a-z0-9._-]{0,99}", name := assignment_name.lower()):
        raise Refusal(
            "A name has up to 100 letters, digits, dots, hyphens and underscores, and is not just "
            "a number. To publish by id, use PUT /api/assignments/ID/files."
        )
    with reading() as session:
        named = session.get(AssignmentName, (course.id, name))
        existing = session.get_one(Assignment, named.assignment_id) if named else None
    if existing:
        return _update(existing, fields.all_settings)
    return Published(id=_create(course, fields.all_settings, name).id, version=1, new_version=True)


@routes.upload("/api/assignments/<id:assignment>/files", INSTRUCTORS, "PUT")
def put_files(assignment: Assignment, fields: PublishingFields) -> Published:
    """Makes a zipped folder the current version, unless it is that already. It regrades nothing."""
    return _update(assignment, fields.all_settings)


@routes.read("/api/assignments/<id:assignment>/settings", STAFF)
def get_settings(assignment: Assignment) -> Settings:
    """The class's times and policy, and the settings for an exam and for teams."""
    with reading() as session:
        return settings_of(session, assignment)


@routes.change("PATCH", "/api/assignments/<id:assignment>/settings", INSTRUCTORS)
def change_settings(assignment: Assignment, body: Settings) -> Settings:
    """Changes the settings that are given, and answers with all."""
    with writing() as session:
        apply(session, assignment.id, body, actor_id=visit().user.id)
        session.flush()
        return settings_of(session, session.get_one(Assignment, assignment.id))


def _create(course: Course, settings: Settings, name: str = "") -> Assignment:
    actor_id = visit().user.id

    def configure(session: Session, assignment: Assignment) -> None:
        apply(session, assignment.id, settings, actor_id=actor_id)
        if name:
            if session.get(AssignmentName, (course.id, name)):
                raise Refusal(f"Another request has just published {name}. Send this one again.")
            session.add(AssignmentName(course_id=course.id, name=name, assignment_id=assignment.id))

    folder = uploaded_folder(site().database, course.id, uploads(), actor_id=actor_id)
    return services.add_assignment(
        site().database, course.id, folder, actor_id=actor_id, then=configure
    )


def _update(assignment: Assignment, settings: Settings) -> Published:
    database, actor_id = site().database, visit().user.id
    folder = uploaded_folder(
        database, assignment.course_id, uploads(), assignment.current_version, actor_id=actor_id
    )
    is_new = services.add_version(
        database,
        assignment.id,
        folder,
        actor_id=actor_id,
        first=lambda session: apply(session, assignment.id, settings, actor_id=actor_id),
    )
    with reading() as session:
        number = session.get_one(Assignment, assignment.id).current_version.number
    return Published(id=assignment.id, version=number, new_version=is_new)
