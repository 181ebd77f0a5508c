"""Reads what the grading page's script sent, and calls the rule for it."""

from dataclasses import replace

from flask import request
from sqlalchemy.orm import Session

from ..refusal import Refusal
from ..web.access import visit
from ..web.site import reading, writing
from . import carrying, marks, rubrics, sheets
from .desk import Desk
from .entries import typed_points
from .marks import Content, Place
from .models import Kind, Mark
from .selection import id_in, opened
from .work import Work

STALE_PAGE = "This page is out of date, so nothing was done. Try again."
NEW_CATEGORY = "General"


def perform(work: Work) -> int | None:
    """Gives the id of the mark that it was about, if any."""
    form, actor_id = request.form, visit().user.id
    action = form.get("action")
    opened(work.assignment)
    with reading() as session:
        desk = Desk(session, work)
        real_paths = {shown: path for path, shown in desk.paths.items()}
        plan = carrying.plan_for(session, work.submission) if action == "carry" else None
    file = real_paths.get(form.get("file", ""), form.get("file", ""))
    mark_id, revision = id_in(form.get("mark")) or 0, id_in(form.get("revision")) or 0
    with writing() as session:
        match action:
            case "add":
                content = _content(session, work)
                return marks.add_mark(session, work, content, _place(file), actor_id=actor_id).id
            case "change":
                content = _content(session, work)
                if desk.mask and (old := session.get(Mark, mark_id)):
                    # The page had the masked words: unless they were edited, the real ones stay.
                    for name in ("text", "replacement"):
                        if getattr(content, name) == desk.mask.text(getattr(old, name)):
                            content = replace(content, **{name: getattr(old, name)})
                marks.change_mark(session, work, mark_id, revision, content, actor_id=actor_id)
            case "delete" | "restore":
                deleted = action == "delete"
                marks.set_deleted(session, work, mark_id, revision, deleted, actor_id=actor_id)
            case "keep":
                marks.keep(session, work, mark_id, revision, _place(file), actor_id=actor_id)
            case "waive":
                step, _, index = map(id_in, form.get("finding", "").partition(":"))
                is_current = id_in(form.get("result")) == work.submission.current_result_id
                if step is None or index is None or not is_current:
                    raise Refusal(STALE_PAGE)
                return marks.waive(session, work, (step, index), actor_id=actor_id).id
            case "see":
                sheets.set_seen(session, work, file, form.get("seen") == "true")
            case "finish":
                sheets.finish(session, work, revision, actor_id=actor_id)
            case "reopen":
                sheets.reopen(session, work.submission)
            case "carry":
                if plan:
                    carrying.carry(session, work, plan, actor_id=actor_id)
            case "stand":
                carrying.stand_by(session, work, actor_id=actor_id)
            case _:
                raise Refusal(STALE_PAGE)
    return mark_id or None


def _place(file: str) -> Place:
    form = request.form
    first, last, page = (id_in(form.get(name)) for name in ("first_line", "last_line", "page"))
    x, y = (form.get(name, type=float) for name in ("x_percent", "y_percent"))
    return Place(file, first, last, page, x, y)


def _content(session: Session, work: Work) -> Content:
    form = request.form
    kind = next((each for each in Kind if each == form.get("kind")), None)
    if kind is None:
        raise Refusal(STALE_PAGE)
    has_points = kind in (Kind.DEDUCTION, Kind.CREDIT)
    content = Content(
        kind,
        form.get("text", "").replace("\r\n", "\n"),
        typed_points(form.get("points", "")) if has_points else 0,
        form.get("replacement", "").replace("\r\n", "\n"),
        id_in(form.get("item")),
        id_in(form.get("category")),
    )
    return _as_new_item(session, work, content) if has_points and "reusable" in form else content


def _as_new_item(session: Session, work: Work, content: Content) -> Content:
    """Its first line becomes the item's title, and the rest its description."""
    assignment, actor_id = work.assignment, visit().user.id
    if content.category_id:
        category = rubrics.category_of(session, assignment.id, content.category_id)
    else:
        known = (each.category for each in rubrics.rubric_of(session, assignment.id))
        category = next((it for it in known if it.title == NEW_CATEGORY), None) or (
            rubrics.save_category(session, assignment, None, NEW_CATEGORY, None, actor_id=actor_id)
        )
    title, _, description = content.text.strip().partition("\n")
    points = abs(content.points) * (-1 if content.kind == Kind.DEDUCTION else 1)
    item = rubrics.save_item(
        session, assignment, None, category, title, points, description, actor_id=actor_id
    )
    return Content(Kind.ITEM, item_id=item.id)
