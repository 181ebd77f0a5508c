"""What a submission would cost, extensions and accommodations, in the API."""

from datetime import datetime

from flask import abort
from pydantic import BaseModel, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..api.fields import Moment
from ..api.routes import ApiRoutes, Given, Listing
from ..assignments.models import Assignment
from ..courses.models import Course, Section
from ..grades.students import is_student, students_of
from ..refusal import Refusal
from ..web.access import INSTRUCTORS, MEMBERS, STAFF, visit
from ..web.paging import page_of
from ..web.site import reading, writing
from . import sentences
from .extensions import set_accommodation, set_override
from .forms import MAX_TIME_PERCENT
from .models import Accommodation, Override
from .policy import MAX_COUNT, MAX_DAYS
from .schedule import NO_TERMS, Extras, Terms
from .schedules import Calendar, schedule_of
from .views import own_prospect

routes = ApiRoutes()


class Adjustment(BaseModel):
    label: str
    points: float = Field(description="Negative for a penalty.")


class Cost(BaseModel):
    accepted: bool = Field(default=True, description="Whether its time and attempts allow it.")
    obstacle: str = Field(default="", description="Why not.")
    takes_no_credit: bool = Field(default=False, description="Whether `no_credit` is accepted.")
    costs_something: bool = Field(
        default=False, description="Points, late days, or one of a limited number of attempts."
    )
    sentences: list[str] = Field(default=[], description="The cost, as the page words it.")
    adjustments: list[Adjustment] = []
    late_days: int = Field(default=0, description="Spent only if it is the one that counts.")
    due_at: datetime | None = Field(default=None, description="The caller's own, as is the close.")
    closes_at: datetime | None = None
    attempts_left: int | None = Field(default=None, description="Null for no limit.")
    late_days_left: int | None = Field(default=None, description="Null without a budget.")
    charges_left: int | None = Field(default=None, description="Null without submission energy.")


class Times(BaseModel, from_attributes=True):
    """A student's own, with their extensions; for staff, the class's. Null is no limit."""

    opens_at: datetime | None
    due_at: datetime | None
    closes_at: datetime | None
    attempts: int | None


class Extension(Given):
    """What is left out is as for their class or section."""

    opens_at: Moment | None = None
    due_at: Moment | None = None
    closes_at: Moment | None = None
    attempts: int | None = Field(default=None, ge=1, le=MAX_COUNT)


class SectionExtension(Extension):
    section: str = Field(description="Its name.")


class ListedExtension(Times):
    """As it was granted, to a student or a section. Null is what it leaves alone."""

    user_id: int | None
    section: str | None


class NewAccommodation(Given):
    time_percent: int = Field(default=0, ge=0, le=MAX_TIME_PERCENT, description="In timed exams.")
    days: int = Field(default=0, ge=0, le=MAX_DAYS, description="On every deadline and close.")
    attempts: int = Field(default=0, ge=0, le=MAX_COUNT)
    late_days: int = Field(default=0, ge=0, le=MAX_DAYS)


class ListedAccommodation(NewAccommodation, from_attributes=True):
    user_id: int


@routes.read("/api/assignments/<id:assignment>/cost", MEMBERS)
def get_cost(assignment: Assignment) -> Cost:
    """What a submission would cost the caller now. Those of staff are free."""
    if visit().is_staff:
        return Cost()
    prospect = own_prospect(assignment)
    allowance, price = prospect.allowance, prospect.price
    obstacle, charges = allowance.obstacle, allowance.charges
    known = Cost(
        accepted=not obstacle,
        obstacle=obstacle,
        takes_no_credit=allowance.takes_no_credit,
        due_at=allowance.schedule.due_at,
        closes_at=allowance.schedule.closes_at,
        attempts_left=allowance.attempts_left,
        late_days_left=prospect.late_days_left,
        charges_left=charges.left if charges else None,
    )
    if not obstacle:
        known.costs_something = prospect.is_dear or allowance.attempts_left is not None
        known.sentences = sentences.cost(prospect)
        known.adjustments = [Adjustment(label=it.label, points=it.points) for it in price.lines]
        known.late_days = price.late_days
    return known


@routes.read("/api/assignments/<id:assignment>/extensions", STAFF)
def list_extensions(assignment: Assignment) -> Listing[ListedExtension]:
    """Those of the caller's students and sections, oldest first."""
    students = students_of(assignment.course_id).with_only_columns(User.id).order_by(None)
    sections = select(Section.id, Section.name).filter_by(course_id=assignment.course_id)
    if visit().section_ids:
        sections = sections.where(Section.id.in_(visit().section_ids))
    with reading() as session:
        names = dict(session.execute(sections).all())
        reached = Override.user_id.in_(students) | Override.section_id.in_(names)
        granted = select(Override).filter_by(assignment_id=assignment.id).where(reached)
        page = page_of(session, granted.order_by(Override.id))
    items = [
        ListedExtension(
            user_id=each.user_id,
            section=names[each.section_id] if each.section_id else None,
            **dict(Times.model_validate(each)),
        )
        for each in page.items
    ]
    return Listing(items=items, next=page.next_url)


@routes.change("PUT", "/api/assignments/<id:assignment>/extensions/<id:user>", INSTRUCTORS)
def put_extension(assignment: Assignment, user: User, body: Extension) -> Times:
    """Gives a student other times or attempts, and answers with theirs. `{}` takes it back."""
    with writing() as session:
        _require_student(session, assignment.course_id, user)
        set_override(session, assignment.id, user, Terms(**dict(body)), actor_id=visit().user.id)
        session.flush()
        return Times.model_validate(schedule_of(session, assignment, user.id))


@routes.change("PUT", "/api/assignments/<id:assignment>/extensions", INSTRUCTORS)
def put_section_extension(assignment: Assignment, body: SectionExtension) -> Times:
    """The same for a section. With only its name, it takes the extension back."""
    terms = Terms(**body.model_dump(exclude={"section"}))
    with writing() as session:
        sections = session.scalars(select(Section).filter_by(course_id=assignment.course_id))
        section = {it.name.casefold(): it for it in sections}.get(body.section.casefold())
        if section is None:
            raise Refusal(f"This course has no section named {body.section[:200]}.")
        set_override(session, assignment.id, section, terms, actor_id=visit().user.id)
        session.flush()
        calendar = Calendar(session, [assignment])
        stored = calendar.of_sections[assignment.id].get(section.id, NO_TERMS)
        return Times.model_validate(calendar.of_class(assignment, stored))


@routes.read("/api/courses/<id:course>/accommodations", STAFF)
def list_accommodations(course: Course) -> Listing[ListedAccommodation]:
    """Those of the caller's students."""
    students = students_of(course.id).with_only_columns(User.id).order_by(None)
    granted = select(Accommodation).filter_by(course_id=course.id).order_by(Accommodation.user_id)
    with reading() as session:
        page = page_of(session, granted.where(Accommodation.user_id.in_(students)))
    items = [ListedAccommodation.model_validate(each) for each in page.items]
    return Listing(items=items, next=page.next_url)


@routes.change("PUT", "/api/courses/<id:course>/accommodations/<id:user>", INSTRUCTORS)
def put_accommodation(course: Course, user: User, body: NewAccommodation) -> ListedAccommodation:
    """Replaces what a student gets on top, in every assignment. `{}` takes it back."""
    with writing() as session:
        _require_student(session, course.id, user)
        set_accommodation(session, course.id, user, Extras(**dict(body)), actor_id=visit().user.id)
    return ListedAccommodation(user_id=user.id, **dict(body))


def _require_student(session: Session, course_id: int, user: User) -> None:
    if not is_student(session, course_id, user.id):
        abort(404)
