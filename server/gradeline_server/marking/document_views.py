"""Pages of PDFs and images, with the comments that are pinned to them."""

from collections.abc import Callable, Sequence

from flask import Response, abort, render_template, url_for
from flask.typing import ResponseReturnValue
from gradeline_feedback import Comment, Report, comment_html, line_anchor
from markupsafe import Markup
from sqlalchemy import Select, select
from sqlalchemy.orm import Session

from .. import blobs
from ..assignments.models import Assignment
from ..courses.models import Course
from ..submissions.models import Submission, TeamMember
from ..submissions.reading import AUTHORS_AND_STAFF, mask_for, report_of
from ..web.access import Rule, Visit, visit
from ..web.routes import Routes, Thing
from ..web.site import reading, writing
from .beside import comment_actions
from .documents import ask_for, document_paths, documents_in, rendering_of
from .models import Rendering


def _submission_of(session: Session, rendering: Rendering) -> Submission:
    return session.get_one(Submission, rendering.submission_id)


def _course_of(session: Session, rendering: Rendering) -> Course:
    return session.get_one(Assignment, _submission_of(session, rendering).assignment_id).course


def _authors(rendering: Rendering) -> Select[int]:
    team = select(Submission.team_id).filter_by(id=rendering.submission_id)
    return select(TeamMember.user_id).where(TeamMember.team_id == team.scalar_subquery())


def _may_see(visit: Visit) -> bool:
    rendering: Rendering = visit.things["rendering"]
    with reading() as session:
        if visit.is_staff:
            return rendering.blind or not mask_for(session, _submission_of(session, rendering))
        return visit.user.id in session.scalars(_authors(rendering)).all()


MAY_SEE_PAGES = Rule("the submission's authors, and staff who may know who they are", _may_see)
routes = Routes(rendering=Thing(Rendering, _course_of, _authors))


def pages_html(
    submission: Submission,
    paths: dict[str, str],
    comments: Sequence[Comment],
    beside: Callable[[Comment], str],
    *,
    blind: bool,
) -> Markup:
    """`paths` has what each file is shown as. A worker is asked for any that aren't drawn yet."""
    wanted = document_paths(paths)
    if not wanted:
        return Markup()
    with reading() as session:
        rendering = rendering_of(session, submission.id, blind=blind)
    if rendering is None:
        with writing() as session:
            ask_for(session, submission.id, blind=blind, user_id=visit().user.id)
    drawn = documents_in(rendering)
    by_path = {each.path: (number, each) for number, each in enumerate(drawn or (), 1)}
    html = render_template(
        "marking/documents.html",
        pending=drawn is None,
        documents=[(paths[path], *by_path.get(path, (0, None))) for path in wanted],
        pinned=[each for each in comments if each.page],
        draw=lambda comment: comment_html(comment, beside(comment)),
        anchor=line_anchor,
        page_url=lambda number, page: url_for(
            "marking.page", rendering=rendering, document=number, leaf=page
        ),
    )
    return Markup(html)


@routes.helper
def commented_pages(submission: Submission, report: Report) -> Markup:
    """For a submission's own page: only the documents that have a comment on a page."""
    comments = [each for each in report.review.comments if each.page] if report.review else []
    if not comments:
        return Markup()
    with reading() as session:
        mask = mask_for(session, submission)
        files = blobs.get_files(session, submission.files_digest) if mask else {}
    commented = {each.file for each in comments}
    paths = mask.paths(files) if mask else {path: path for path in commented}
    shown = {path: name for path, name in paths.items() if name in commented}
    return pages_html(submission, shown, comments, comment_actions(submission), blind=bool(mask))


@routes.get("/submissions/<id:submission>/pages", AUTHORS_AND_STAFF)
def pages(submission: Submission) -> ResponseReturnValue:
    """For a script to poll until they are drawn."""
    with reading() as session:
        report = report_of(session, submission) or abort(404)
    return commented_pages(submission, report)


@routes.get("/renderings/<id:rendering>/<id:document>/<id:leaf>", MAY_SEE_PAGES)
def page(rendering: Rendering, document: int, leaf: int) -> ResponseReturnValue:
    documents = documents_in(rendering) or []
    if document > len(documents) or leaf > len(documents[document - 1].pages):
        abort(404)
    with reading() as session:
        png = blobs.get(session, documents[document - 1].pages[leaf - 1].digest)
    return Response(png, mimetype="image/png")
