"""The staff's list of a submission's results, each with its bundle."""

from flask import abort, render_template
from flask.typing import ResponseReturnValue
from gradeline_pipeline.replay.bundle import bundle_files
from sqlalchemy import select

from .. import blobs
from ..assignments.models import Assignment, AssignmentVersion
from ..plugins.pins import portable_files
from ..submissions.models import StoredResult, Submission
from ..submissions.reading import mask_for
from ..submissions.services import load_result
from ..web.access import STAFF
from ..web.paging import page_of
from ..web.routes import Routes
from ..web.site import reading
from ..web.transfers import zip_download

routes = Routes()

HOME = "/submissions/<id:submission>/replay"


@routes.get(HOME, STAFF)
def index(submission: Submission) -> ResponseReturnValue:
    """It names nobody, as marking may be blind."""
    results = select(StoredResult).filter_by(submission_id=submission.id)
    with reading() as session:
        page = page_of(session, results.order_by(StoredResult.id.desc()))
        versions = select(AssignmentVersion.id, AssignmentVersion.number).where(
            AssignmentVersion.id.in_([it.version_id for it in page.items])
        )
        return render_template(
            "replay/index.html",
            assignment=session.get_one(Assignment, submission.assignment_id),
            submission=submission,
            page=page,
            numbers=dict(session.execute(versions).all()),
            is_masked=mask_for(session, submission) is not None,
        )


@routes.get(f"{HOME}/<id:result_id>", STAFF)
def bundle(submission: Submission, result_id: int) -> ResponseReturnValue:
    with reading() as session:
        stored = session.get(StoredResult, result_id)
        if stored is None or stored.submission_id != submission.id:
            abort(404)
        version = session.get_one(AssignmentVersion, stored.version_id)
        assignment, result = portable_files(session, version), load_result(session, stored)
        files = blobs.get_files(session, submission.files_digest)
        mask = mask_for(session, submission)
    if mask:
        files = mask.files(files)
        result = result.model_copy(update={"steps": mask.everything(result.steps, {})})
    contents = bundle_files(assignment, version.number, files, result, masked=bool(mask))
    return zip_download(f"replay-{stored.id}", contents)
