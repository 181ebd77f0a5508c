"""Giving a roster, reading its preview, and confirming it."""

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from gradeline_lms import Roster

from ..courses.models import Course
from ..web.access import INSTRUCTORS, visit
from ..web.routes import Routes, Thing
from ..web.site import reading, writing
from ..web.transfers import MAX_REQUEST_BYTES, uploads
from . import services
from .forms import RosterForm
from .invitations import waiting
from .models import PendingRoster
from .plans import plan_for

routes = Routes(pending=Thing(PendingRoster, lambda session, pending: pending.course))


@routes.form("/courses/<id:course>/roster", INSTRUCTORS, max_bytes=MAX_REQUEST_BYTES)
def upload(course: Course) -> ResponseReturnValue:
    form = RosterForm()
    if form.accepted():
        with form.refusals_at(form.files if any(request.files.values()) else form.pasted):
            roster_json = services.read(uploads(), form.pasted.data or "").model_dump_json()
            with writing() as session:
                pending = services.keep(session, course.id, roster_json)
            return redirect(url_for("rosters.preview", pending=pending))
    return form.page("rosters/upload.html")


@routes.get("/rosters/<id:pending>", INSTRUCTORS)
def preview(pending: PendingRoster) -> ResponseReturnValue:
    roster = Roster.model_validate_json(pending.roster_json)
    with reading() as session:
        plan = plan_for(session, pending.course_id, roster)
    return render_template("rosters/preview.html", plan=plan, columns=roster.columns)


@routes.post("/rosters/<id:pending>", INSTRUCTORS)
def confirm(pending: PendingRoster) -> ResponseReturnValue:
    roster = Roster.model_validate_json(pending.roster_json)
    drop_missing = "drop_missing" in request.form
    with writing() as session:
        plan = plan_for(session, pending.course_id, roster)
        if plan.fingerprint != request.form.get("fingerprint"):
            flash("The course has changed since that preview. Check this one instead.", "bad")
            return redirect(url_for("rosters.preview", pending=pending))
        services.carry_out(
            session, pending.course_id, plan, drop_missing=drop_missing, actor_id=visit().user.id
        )
        awaits_invitation = plan.added and session.scalar(waiting(pending.course_id).limit(1))
    dropped = len(plan.missing) if drop_missing else 0
    flash(f"Added {len(plan.added):,}, changed {len(plan.changed):,} and dropped {dropped:,}.")
    following = "rosters.invitations" if awaits_invitation else "courses.members"
    return redirect(url_for(following, course=pending.course))
