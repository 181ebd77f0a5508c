"""The class's teams, and the ways in which instructors make them. Each ends in a preview."""

from flask import abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import TypeAdapter, ValidationError
from sqlalchemy import func, select
from sqlalchemy.orm import Session
from wtforms import SelectChoice

from ..accounts.models import User
from ..assignments.models import Assignment
from ..assignments.services import assignments_of
from ..courses.models import Member, Role
from ..courses.services import members_of
from ..refusal import Refusal
from ..submissions.models import TeamMember
from ..web.access import INSTRUCTORS, STAFF, visit
from ..web.forms import Form, refusals_flashed, search_text
from ..web.paging import page_of
from ..web.routes import MAX_ID, Routes
from ..web.site import reading, writing
from ..web.transfers import MAX_REQUEST_BYTES, uploads
from . import proposals
from .forms import CopyForm, ListForm, RandomForm, RuleForm
from .lists import read_teams
from .models import Forming, TeamRule
from .regrouping import preview, regroup
from .rosters import enrolled, members_by_team
from .settings import set_rule

routes = Routes()

GROUPS = TypeAdapter(proposals.Groups)


@routes.get("/assignments/<id:assignment>/teams", STAFF)
def overview(assignment: Assignment) -> ResponseReturnValue:
    with reading() as session:
        rule = session.get(TeamRule, assignment.id)
    return _overview(assignment, RuleForm(obj=rule))


@routes.post("/assignments/<id:assignment>/teams", INSTRUCTORS)
def save_rule(assignment: Assignment) -> ResponseReturnValue:
    form = RuleForm()
    if form.accepted():
        formed_by = Forming(form.formed_by.data) if form.formed_by.data else None
        with form.refusals_at(form.max_size if formed_by else form.formed_by):
            with writing() as session:
                size = form.max_size.data or 0
                set_rule(session, assignment, formed_by, size, actor_id=visit().user.id)
            flash("The team settings are saved.")
            return redirect(url_for("teams.overview", assignment=assignment))
    return _overview(assignment, form)


@routes.post("/assignments/<id:assignment>/teams/ticked", INSTRUCTORS)
def from_ticks(assignment: Assignment) -> ResponseReturnValue:
    ticked = [id for id in request.form.getlist("student", type=int) if 0 < id <= MAX_ID]
    action = request.form.get("action")
    with refusals_flashed(), reading() as session:
        if len(ticked) < (1 if action == "part" else 2):
            raise Refusal(f"Tick {'a student' if action == 'part' else 'two or more'} first.")
        groups = [[each] for each in ticked] if action == "part" else [ticked]
        return _preview(session, assignment, groups)
    return redirect(url_for("teams.overview", assignment=assignment))


@routes.form("/assignments/<id:assignment>/teams/list", INSTRUCTORS, max_bytes=MAX_REQUEST_BYTES)
def from_list(assignment: Assignment) -> ResponseReturnValue:
    form = ListForm()
    if form.accepted():
        with form.refusals_at(form.teams), reading() as session:
            file = next((content for _, content in uploads()), None)
            if file and form.teams.data:
                raise Refusal("Give either a list or a file, and not both.")
            people = proposals.people_of(session, assignment.course_id)
            return _preview(session, assignment, read_teams(file or form.teams.data or "", people))
    return _way(assignment, form, "Teams from a list")


@routes.form("/assignments/<id:assignment>/teams/random", INSTRUCTORS)
def at_random(assignment: Assignment) -> ResponseReturnValue:
    with reading() as session:
        rule = session.get(TeamRule, assignment.id)
    max_size = rule.max_size if rule else 2
    form = RandomForm(size=max_size)
    if form.accepted():
        with form.refusals_at(form.size), reading() as session:
            groups = proposals.at_random(
                session, assignment, form.size.data or 0, max_size, by_section=form.by_section.data
            )
            return _preview(session, assignment, groups)
    return _way(assignment, form, "Random teams for those who have none")


@routes.form("/assignments/<id:assignment>/teams/copy", INSTRUCTORS)
def from_assignment(assignment: Assignment) -> ResponseReturnValue:
    form = CopyForm()
    others = assignments_of(assignment.course).where(
        Assignment.id != assignment.id, Assignment.id.in_(select(TeamRule.assignment_id))
    )
    with reading() as session:
        sources = {each.id: each for each in session.scalars(others)}
        form.source.choices = [
            SelectChoice(str(id), each.current_version.title) for id, each in sources.items()
        ]
        if form.accepted():
            with form.refusals_at(form.source):
                groups = proposals.as_in(session, sources[form.source.data])
                return _preview(session, assignment, groups)
    empty = "" if sources else "No other assignment of this course has teams."
    return _way(assignment, form, "The teams of another assignment", empty)


@routes.post("/assignments/<id:assignment>/teams/apply", INSTRUCTORS)
def apply(assignment: Assignment) -> ResponseReturnValue:
    try:
        groups = GROUPS.validate_json(request.form.get("groups", ""))
    except ValidationError:
        abort(400, "Use the preview's button.")
    keep = {"yes": True, "no": False}.get(request.form.get("keep", ""))
    with refusals_flashed():
        with writing() as session:
            regroup(session, assignment, groups, leavers_keep_work=keep, actor_id=visit().user.id)
        flash("The teams are saved.")
    return redirect(url_for("teams.overview", assignment=assignment))


def _preview(session: Session, assignment: Assignment, groups: proposals.Groups) -> str:
    change = preview(session, assignment, groups)
    return render_template(
        "teams/preview.html", assignment=assignment, change=change, groups=groups
    )


def _way(assignment: Assignment, form: Form, title: str, empty: str = "") -> ResponseReturnValue:
    return form.page("teams/way.html", assignment=assignment, title=title, empty=empty)


def _overview(assignment: Assignment, form: RuleForm) -> ResponseReturnValue:
    """A row for each student: those without a team first, and teammates side by side."""
    # A team's id is its alias in blind grading, so it must not show even in the order.
    real = (
        select(TeamMember.team_id, func.min(TeamMember.user_id).label("first_id"))
        .where(enrolled(assignment))
        .group_by(TeamMember.team_id)
        .having(func.count() > 1)
        .subquery()
    )
    places = select(TeamMember.user_id, TeamMember.team_id).join(
        real, real.c.team_id == TeamMember.team_id
    )
    place = places.add_columns(real.c.first_id).subquery()
    students = (
        members_of(assignment.course, visit().reaches(Member.user_id), search_text())
        .where(Member.role == Role.STUDENT)
        .outerjoin(place, place.c.user_id == Member.user_id)
    )
    in_order = students.order_by(None).order_by(
        place.c.first_id.nulls_first(), func.lower(User.name), User.id
    )
    with reading() as session:
        page = page_of(session, in_order)
        shown = places.where(TeamMember.user_id.in_([each.user_id for each in page.items]))
        team_ids = dict(session.execute(shown).all())
        teams = members_by_team(session, assignment, set(team_ids.values()))
        counts = students.order_by(None).with_only_columns(
            func.count(place.c.team_id.distinct()), func.count() - func.count(place.c.team_id)
        )
        team_count, alone_count = session.execute(counts).one()
    return form.page(
        "teams/overview.html",
        assignment=assignment,
        page=page,
        teams={user_id: teams[team_id] for user_id, team_id in team_ids.items()},
        team_count=team_count,
        alone_count=alone_count,
    )
