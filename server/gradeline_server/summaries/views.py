"""The summary as it would read now, and asking for it by mail."""

from flask import flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ..assignments.models import Assignment
from ..mail.server import mail_server
from ..web.access import INSTRUCTORS, visit
from ..web.routes import Routes
from ..web.site import reading, writing
from .figures import summary_of
from .models import SentSummary, Subscription

routes = Routes()


@routes.get("/assignments/<id:assignment>/summary", INSTRUCTORS)
def show(assignment: Assignment) -> ResponseReturnValue:
    user_id = visit().user.id
    with reading() as session:
        return render_template(
            "summaries/show.html",
            assignment=assignment,
            summary=summary_of(session, assignment, visit().arrived_at),
            is_wanted=session.get(Subscription, (assignment.course_id, user_id)) is not None,
            sent=session.get(SentSummary, (assignment.id, user_id)),
            sends_mail=mail_server(session) is not None,
        )


@routes.post("/assignments/<id:assignment>/summary", INSTRUCTORS)
def subscribe(assignment: Assignment) -> ResponseReturnValue:
    is_wanted = request.form.get("wanted") == "yes"
    course_id, user_id = assignment.course_id, visit().user.id
    with writing() as session:
        existing = session.get(Subscription, (course_id, user_id))
        if is_wanted and not existing:
            session.add(
                Subscription(course_id=course_id, user_id=user_id, since=visit().arrived_at)
            )
        elif existing and not is_wanted:
            session.delete(existing)
    flash("Saved.")
    return redirect(url_for("summaries.show", assignment=assignment), 303)
