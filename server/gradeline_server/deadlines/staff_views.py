"""The staff's pages of extensions and accommodations."""

from flask import abort, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..accounts.services import named_like
from ..assignments.models import Assignment
from ..courses.models import Course, Member, Role, Section
from ..web.access import INSTRUCTORS, STAFF, visit
from ..web.forms import search_text
from ..web.paging import Page, page_of
from ..web.routes import Routes, Thing
from ..web.site import reading, writing
from . import extensions as services
from .disclosure import shows_after_due
from .forms import AccommodationForm, LateDaysForm, OverrideForm
from .models import Accommodation
from .schedule import NO_TERMS, Extras
from .schedules import EXTRAS, Calendar
from .wording import extras_in_words

routes = Routes(section=Thing(Section, lambda session, it: session.get_one(Course, it.course_id)))
routes.helper(extras_in_words)


@routes.get("/assignments/<id:assignment>/extensions", STAFF)
def extensions(assignment: Assignment) -> ResponseReturnValue:
    sections = select(Section).filter_by(course_id=assignment.course_id).order_by(Section.name)
    if visit().section_ids:
        sections = sections.where(Section.id.in_(visit().section_ids))
    with reading() as session:
        calendar = Calendar(session, [assignment])
        page = _students(session, User.id.in_(calendar.with_own_terms(assignment)))
        return render_template(
            "deadlines/extensions.html",
            assignment=assignment,
            page=page,
            calendar=calendar,
            schedules=calendar.of_teams([each.id for each in page.items]),
            sections=Page(session.scalars(sections).all(), 1, False),
        )


@routes.form("/assignments/<id:assignment>/extensions/students/<id:user>", INSTRUCTORS)
def extend_student(assignment: Assignment, user: User) -> ResponseReturnValue:
    _require_member(user)
    return _override_page(assignment, user)


@routes.form("/assignments/<id:assignment>/extensions/sections/<id:section>", INSTRUCTORS)
def extend_section(assignment: Assignment, section: Section) -> ResponseReturnValue:
    return _override_page(assignment, section)


@routes.get("/courses/<id:course>/accommodations", STAFF)
def accommodations(course: Course) -> ResponseReturnValue:
    return _accommodations_page(course, LateDaysForm(obj=course))


@routes.post("/courses/<id:course>/accommodations", INSTRUCTORS)
def set_late_days(course: Course) -> ResponseReturnValue:
    form = LateDaysForm()
    if not form.accepted():
        return _accommodations_page(course, form)
    with writing() as session:
        days = form.late_days.data or 0
        services.set_late_days(session, course.id, days, actor_id=visit().user.id)
    flash("The late days are saved. Every grade follows at once.")
    return redirect(url_for("deadlines.accommodations", course=course))


@routes.form("/courses/<id:course>/accommodations/<id:user>", INSTRUCTORS)
def accommodate(course: Course, user: User) -> ResponseReturnValue:
    _require_member(user)
    with reading() as session:
        extras = services.extras_of(session, course.id, user.id)
    form = AccommodationForm(data={name: it or None for name, it in extras._asdict().items()})
    if not form.accepted():
        return form.page("deadlines/accommodation.html", user=user, exists=any(extras))
    with writing() as session:
        services.set_accommodation(session, course.id, user, form.extras, actor_id=visit().user.id)
    verb = "saved" if any(form.extras) else "removed"
    flash(f"The accommodation of {user.name} is {verb}. Their grades follow at once.")
    return redirect(url_for("deadlines.accommodations", course=course))


def _override_page(assignment: Assignment, whom: User | Section) -> ResponseReturnValue:
    with reading() as session:
        override = services.override_of(session, assignment.id, whom)
        calendar = Calendar(session, [assignment])
        if isinstance(whom, User):
            schedule = calendar.of_teams([whom.id])[assignment.id, whom.id]
        else:
            terms = calendar.of_sections[assignment.id].get(whom.id, NO_TERMS)
            schedule = calendar.of_class(assignment, terms)
        is_out = shows_after_due(calendar, assignment, visit().arrived_at)
    form = OverrideForm(obj=override)
    if form.accepted():
        with form.refusals_at(form.due_at):
            with writing() as session:
                services.set_override(
                    session, assignment.id, whom, form.terms, actor_id=visit().user.id
                )
            verb = "removed" if form.terms == NO_TERMS else "saved"
            flash(f"The extension for {whom.name} is {verb}. Grades follow at once.")
            return redirect(url_for("deadlines.extensions", assignment=assignment))
    return form.page(
        "deadlines/extension.html",
        assignment=assignment,
        whom=whom,
        is_section=isinstance(whom, Section),
        schedule=schedule,
        exists=override is not None,
        results_are_out=is_out,
    )


def _accommodations_page(course: Course, form: LateDaysForm) -> ResponseReturnValue:
    rows = select(Accommodation.user_id, *EXTRAS).filter_by(course_id=course.id)
    with reading() as session:
        extras = {user_id: Extras(*rest) for user_id, *rest in session.execute(rows)}
        page = _students(session, User.id.in_(extras))
    return form.page("deadlines/accommodations.html", page=page, extras=extras)


def _students(session: Session, listed: ColumnElement[bool]) -> Page[User]:
    """Those who are `listed`, or all whom a search finds."""
    course = visit().course
    assert course is not None
    return page_of(
        session,
        select(User)
        .join(Member)
        .where(Member.course_id == course.id, Member.role == Role.STUDENT)
        .where(named_like(search_text()) if search_text() else listed, visit().reaches(User.id))
        .order_by(func.lower(User.name), User.id),
    )


def _require_member(user: User) -> None:
    course = visit().course
    with reading() as session:
        if not (course and session.get(Member, (course.id, user.id))):
            abort(404)
