"""The administrator's overview, maintenance mode, and what monitors ask."""

from flask import Response, flash, redirect, url_for
from flask.typing import ResponseReturnValue
from prometheus_client import CONTENT_TYPE_LATEST
from sqlalchemy import select

from ..assignments.models import Assignment
from ..errors import StorageError
from ..jobs import statistics
from ..submissions.models import StoredResult, Submission
from ..web.access import ADMINS, ANYONE, visit
from ..web.paging import Page, page_of
from ..web.routes import Routes
from ..web.site import reading, writing
from . import flags
from .forms import MaintenanceForm
from .metrics import exposition

routes = Routes()


@routes.helper
def maintenance_message() -> str | None:
    with reading() as session:
        return flags.maintenance_message(session)


@routes.get("/admin", ADMINS)
def overview() -> ResponseReturnValue:
    return _overview(MaintenanceForm())


@routes.post("/admin/maintenance", ADMINS)
def start_maintenance() -> ResponseReturnValue:
    form = MaintenanceForm()
    if not form.accepted():
        return _overview(form)
    with writing() as session:
        flags.start_maintenance(session, form.message.data, actor_id=visit().user.id)
    flash("Maintenance has started. Only administrators can use the site.")
    return redirect(url_for("operations.overview"))


@routes.post("/admin/maintenance/end", ADMINS)
def end_maintenance() -> ResponseReturnValue:
    with writing() as session:
        flags.end_maintenance(session, actor_id=visit().user.id)
    flash("Maintenance has ended.")
    return redirect(url_for("operations.overview"))


@routes.get("/health", ANYONE, by_token=True)
def health() -> ResponseReturnValue:
    """Without workers, uploads are still stored, so a load balancer should keep sending them."""
    try:
        with reading() as session:
            grading = any(worker.is_alive for worker in statistics.workers(session))
    except StorageError:
        return {"status": "no database"}, 503
    return {"status": "ok" if grading else "no workers"}


@routes.get("/metrics", ADMINS, by_token=True)
def metrics() -> ResponseReturnValue:
    with reading() as session:
        return Response(exposition(session), content_type=CONTENT_TYPE_LATEST)


def _overview(form: MaintenanceForm) -> ResponseReturnValue:
    with reading() as session:
        errors = page_of(
            session, statistics.UNRESOLVED_GRADER_ERRORS.order_by(StoredResult.id.desc())
        )
        owners = (
            select(Submission.id, Assignment)
            .join(Assignment, Assignment.id == Submission.assignment_id)
            .where(Submission.id.in_([each.submission_id for each in errors.items]))
        )
        return form.page(
            "operations/overview.html",
            queue=statistics.queue_statistics(session),
            workers=Page(statistics.workers(session), 1, has_next=False),
            errors=errors,
            assignments=dict(session.execute(owners).all()),
        )
