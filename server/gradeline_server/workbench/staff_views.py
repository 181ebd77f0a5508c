"""Staff read what students typed and never submitted, as after an exam that went wrong."""

from flask import abort, render_template, request
from flask.typing import ResponseReturnValue
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..assignments.models import Assignment
from ..courses.services import role_in
from ..submissions.reading import is_blinded
from ..teams.rosters import student_ids
from ..web.access import Rule, Visit, visit
from ..web.paging import page_of
from ..web.routes import Routes
from ..web.site import reading
from ..web.transfers import zip_download
from .drafts import Content, Desk
from .models import CodeDraft, KeptDraft

routes = Routes()


def _may_see_names(visit: Visit) -> bool:
    with reading() as session:
        return visit.is_staff and not is_blinded(session, visit.things["assignment"].id)


SIGHTED_STAFF = Rule("instructors, and for TAs unless grading is blind", _may_see_names)


@routes.get("/assignments/<id:assignment>/editor/students", SIGHTED_STAFF)
def student_drafts(assignment: Assignment) -> ResponseReturnValue:
    here = CodeDraft.assignment_id == assignment.id
    has_kept = select(KeptDraft.user_id).filter_by(assignment_id=assignment.id)
    typists = select(User).where(
        User.id.in_(select(CodeDraft.user_id).where(here)) | User.id.in_(has_kept),
        User.id.in_(student_ids(assignment.course_id)),
        visit().reaches(User.id),
    )
    with reading() as session:
        page = page_of(session, typists.order_by(func.lower(User.name), User.id))
        listed = CodeDraft.user_id.in_([user.id for user in page.items])
        times = session.execute(select(CodeDraft.user_id, CodeDraft.saved_at).where(here, listed))
        saved_at = dict(times.all())
    return render_template(
        "workbench/students.html", assignment=assignment, page=page, saved_at=saved_at
    )


@routes.get("/assignments/<id:assignment>/editor/students/<id:user>", SIGHTED_STAFF)
def student_draft(assignment: Assignment, user: User) -> ResponseReturnValue:
    """`?download=draft`, or a kept draft's id, gives its files."""
    with reading() as session:
        desk = _desk_of(session, assignment, user)
        draft, kept = desk.draft, session.scalars(desk.kept()).all()
        if wanted := request.args.get("download"):
            rows: dict[str, CodeDraft | KeptDraft | None] = {str(each.id): each for each in kept}
            row = (rows | {"draft": draft}).get(wanted) or abort(404)
            return zip_download(f"{user.username} draft", Content.of_row(row).files(session))
    return render_template(
        "workbench/student.html", assignment=assignment, user=user, draft=draft, kept=kept
    )


def _desk_of(session: Session, assignment: Assignment, user: User) -> Desk:
    if role_in(session, assignment.course, user) is None:
        abort(404)
    return Desk(session, assignment.id, user.id)
