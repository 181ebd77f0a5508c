"""The page on which staff edit an assignment's rubric."""

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..refusal import Refusal
from ..web.access import STAFF, visit
from ..web.routes import Routes
from ..web.site import reading, writing
from . import rubrics
from .entries import typed_points
from .selection import id_in, opened
from .versions import manual_grading

routes = Routes()


@routes.form("/assignments/<id:assignment>/rubric", STAFF)
def rubric(assignment: Assignment) -> ResponseReturnValue:
    opened(assignment)
    refusal = ""
    if request.method == "POST":
        try:
            with writing() as session:
                change = _change_item if request.form.get("what") == "item" else _change_category
                flash(change(session, assignment))
            return redirect(url_for("marking.rubric", assignment=assignment))
        except Refusal as error:
            refusal = str(error)
    with reading() as session:
        page = render_template(
            "marking/rubric.html",
            assignment=assignment,
            groups=rubrics.rubric_of(session, assignment.id),
            uses=rubrics.uses(session, assignment.id),
            out_of=manual_grading(session, assignment.current_version.files_digest)[0],
            refusal=refusal,
        )
    return page, 422 if refusal else 200


def _change_category(session: Session, assignment: Assignment) -> str:
    form, category = request.form, None
    if form.get("id"):
        category = rubrics.category_of(session, assignment.id, id_in(form["id"]))
        rubrics.require_unchanged(category, id_in(form.get("revision")))
        if "delete" in form:
            rubrics.delete_category(session, category)
            return f"Deleted “{category.title}”."
    cap = typed_points(form["cap"]) if form.get("cap", "").strip() else None
    title, actor_id = form.get("title", ""), visit().user.id
    category = rubrics.save_category(session, assignment, category, title, cap, actor_id=actor_id)
    return f"Saved “{category.title}”."


def _change_item(session: Session, assignment: Assignment) -> str:
    form, item = request.form, None
    if form.get("id"):
        item = rubrics.item_of(session, assignment.id, id_in(form["id"]))
        rubrics.require_unchanged(item, id_in(form.get("revision")))
        if "delete" in form:
            rubrics.delete_item(session, assignment.id, item)
            return f"Deleted “{item.title}”."
    size = abs(typed_points(form.get("points", "")))
    item = rubrics.save_item(
        session,
        assignment,
        item,
        rubrics.category_of(session, assignment.id, id_in(form.get("category"))),
        form.get("title", ""),
        size if form.get("kind") == "credit" else -size,
        form.get("description", ""),
        actor_id=visit().user.id,
    )
    return f"Saved “{item.title}”."
