"""Starting a draft, and keeping chains to start from."""

from collections.abc import Sequence

from flask import flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import delete, or_, select

from ..assignments.models import Assignment
from ..courses.models import Course
from ..web.access import INSTRUCTORS, visit
from ..web.forms import refusals_flashed
from ..web.routes import Routes, Thing
from ..web.site import reading, site, writing
from . import starts
from .forms import SavedChainForm
from .models import Draft, SavedChain
from .pages import draft_page, snapshot

routes = Routes(
    chain=Thing(SavedChain, lambda session, chain: session.get_one(Course, chain.course_id))
)


@routes.helper
def starting_points(course: Course) -> dict[str, Sequence[object]]:
    whose = course.id, visit().user.id
    with reading() as session:
        return {
            "chains": session.scalars(starts.saved_chains(*whose)).all(),
            "assignments": session.scalars(starts.earlier_assignments(*whose)).all(),
            "examples": starts.examples(),
        }


@routes.helper
def open_drafts(course: Course, assignment: Assignment | None = None) -> Sequence[Draft]:
    """Without those that someone only opened to look at an assignment."""
    begun = or_(Draft.revision > 0, Draft.assignment_id.is_(None))
    query = select(Draft).filter_by(course_id=course.id).where(begun)
    if assignment:
        query = query.filter_by(assignment_id=assignment.id)
    with reading() as session:
        return session.scalars(query.order_by(Draft.changed_at.desc())).all()


@routes.post("/courses/<id:course>/drafts", INSTRUCTORS)
def start(course: Course) -> ResponseReturnValue:
    with refusals_flashed():
        chosen = request.form.get("start", "")
        draft = starts.start_draft(site().database, course.id, visit().user.id, chosen)
        return redirect(url_for("editor.chain", draft=draft), 303)
    return redirect(url_for("assignments.add", course=course), 303)


@routes.post("/assignments/<id:assignment>/draft", INSTRUCTORS)
def edit(assignment: Assignment) -> ResponseReturnValue:
    draft = starts.draft_of(site().database, assignment.id, visit().user.id)
    return redirect(url_for("editor.chain", draft=draft), 303)


@routes.form("/drafts/<id:draft>/reuse", INSTRUCTORS)
def save_chain(draft: Draft) -> ResponseReturnValue:
    form = SavedChainForm()
    if form.accepted():
        with form.refusals_at(form.name):
            starts.save_chain(site().database, snapshot(draft), form.name.data)
            flash("The chain is saved. It is offered whenever you add an assignment.")
            return redirect(url_for("editor.chain", draft=draft), 303)
    return draft_page("reuse.html", draft, form=form), 422 if form.errors else 200


@routes.post("/chains/<id:chain>/delete", INSTRUCTORS)
def delete_chain(chain: SavedChain) -> ResponseReturnValue:
    with writing() as session:
        session.execute(delete(SavedChain).filter_by(id=chain.id))
    flash(f"The saved chain “{chain.name}” is deleted.")
    back_to = request.form.get("course", chain.course_id, type=int)
    return redirect(url_for("assignments.add", course=back_to), 303)
