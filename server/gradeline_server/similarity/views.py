"""The staff's pages of pairs, clusters and passages."""

from collections import defaultdict
from typing import Any

import gradeline_similarity
from flask import abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from sqlalchemy import func, or_, select
from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..submissions.models import Submission
from ..submissions.reading import is_blinded, within_reach
from ..web.access import INSTRUCTORS, STAFF, visit
from ..web.forms import refusals_flashed, search_text
from ..web.paging import page_of
from ..web.routes import MAX_ID, Routes
from ..web.site import reading, writing
from . import services
from .models import ComparedSubmission, SimilarityRun, SimilarPair
from .reading import compared_in, evidence, is_by, pairs_of, works_of

routes = Routes()

HOME = "/assignments/<id:assignment>/similarity"


@routes.get(HOME, STAFF)
def pairs(assignment: Assignment) -> ResponseReturnValue:
    listed = pairs_of(assignment)
    if cluster := request.args.get("cluster", type=int):
        members = select(ComparedSubmission.submission_id).filter_by(
            assignment_id=assignment.id, cluster=max(0, min(cluster, MAX_ID))
        )
        listed = listed.where(SimilarPair.a_id.in_(members), SimilarPair.b_id.in_(members))
    with reading() as session:
        # A search would tell whose alias is whose.
        if (name := search_text()) and not is_blinded(session, assignment.id):
            listed = listed.where(or_(is_by(SimilarPair.a_id, name), is_by(SimilarPair.b_id, name)))
        page = page_of(session, listed)
        ids = {id for each in page.items for id in (each.a_id, each.b_id)}
        works = works_of(session, assignment, ids)
        return _listing(session, "pairs", assignment, page=page, works=works, cluster=cluster)


@routes.get(f"{HOME}/clusters", STAFF)
def clusters(assignment: Assignment) -> ResponseReturnValue:
    cluster, members = ComparedSubmission.cluster, defaultdict(list)
    numbers = compared_in(assignment).with_only_columns(cluster).where(cluster.is_not(None))
    with reading() as session:
        page = page_of(
            session, numbers.group_by(cluster).having(func.count() > 1).order_by(cluster)
        )
        rows = session.scalars(compared_in(assignment).where(cluster.in_(page.items))).all()
        works = works_of(session, assignment, [row.submission_id for row in rows])
        for row in rows:
            members[row.cluster].append(works[row.submission_id])
        return _listing(session, "clusters", assignment, page=page, members=members)


@routes.get(f"{HOME}/left-out", STAFF)
def left_out(assignment: Assignment) -> ResponseReturnValue:
    noted = compared_in(assignment).where(ComparedSubmission.note.is_not(None))
    with reading() as session:
        page = page_of(session, noted.order_by(ComparedSubmission.submission_id))
        works = works_of(session, assignment, [each.submission_id for each in page.items])
        return _listing(session, "left_out", assignment, page=page, works=works)


@routes.get(f"{HOME}/<id:a_id>/<id:b_id>", STAFF)
def pair(assignment: Assignment, a_id: int, b_id: int) -> ResponseReturnValue:
    listed, rank = pairs_of(assignment), SimilarPair.rank
    with reading() as session:
        shown = session.scalar(listed.filter_by(a_id=a_id, b_id=b_id)) or abort(404)
        works = works_of(session, assignment, (a_id, b_id))
        before = listed.where(rank < shown.rank).order_by(None).order_by(rank.desc())
        return render_template(
            "similarity/pair.html",
            assignment=assignment,
            similarity=gradeline_similarity,
            pair=shown,
            works=works,
            passages=evidence(session, shown, works[a_id], works[b_id]),
            previous=session.scalar(before.limit(1)),
            following=session.scalar(listed.where(rank > shown.rank).limit(1)),
        )


@routes.post(HOME, INSTRUCTORS)
def compare(assignment: Assignment) -> ResponseReturnValue:
    earlier_ids = request.form.getlist("earlier", type=int)
    with refusals_flashed(), writing() as session:
        services.request_run(session, assignment, earlier_ids, visit().user.id)
    return redirect(url_for("similarity.pairs", assignment=assignment))


@routes.get(f"{HOME}/state", STAFF)
def state(assignment: Assignment) -> ResponseReturnValue:
    with reading() as session:
        return {"pending": services.is_pending(session, assignment.id)}


def _listing(session: Session, name: str, assignment: Assignment, **values: Any) -> str:
    run = session.get(SimilarityRun, assignment.id)
    newest = select(Submission.submitted_at).filter_by(assignment_id=assignment.id)
    newest_at = session.scalar(newest.where(within_reach()).order_by(Submission.id.desc()).limit(1))
    return render_template(
        f"similarity/{name}.html",
        assignment=assignment,
        similarity=gradeline_similarity,
        run=run,
        pending=services.is_pending(session, assignment.id),
        outdated=run and run.compared_at and newest_at and newest_at > run.compared_at,
        blind=is_blinded(session, assignment.id),
        choices=services.earlier_choices(session, assignment, visit().user.id)
        if visit().is_instructor
        else [],
        **values,
    )
