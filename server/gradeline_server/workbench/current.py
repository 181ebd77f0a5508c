"""The caller's draft, in the current request."""

from flask import request
from sqlalchemy.orm import Session

from ..assignments.folders import Folder
from ..assignments.models import Assignment
from ..assignments.views import current_folder
from ..exams.current import own_sitting
from ..refusal import Refusal
from ..web.access import visit
from ..web.site import reading, writing
from .drafts import Content, Desk


def readable_folder(assignment: Assignment) -> Folder | None:
    """For a tab, which must not break the pages on which staff mend the assignment."""
    try:
        return current_folder(assignment)
    except Refusal:
        return None


def own_desk(session: Session, assignment: Assignment) -> Desk:
    return Desk(session, assignment.id, visit().user.id)


def starting_content(folder: Folder) -> Content:
    """The starter files, and an empty one for each required source that they lack."""
    starter, expected = folder.starter, folder.expected
    lacking = [name for name in expected.required if not expected.copies(name, starter)]
    return Content.of_blobs(
        {name: b"" for name in lacking if expected.is_source(name)} | {**starter}
    )


def own_content(assignment: Assignment) -> tuple[Content, int]:
    """With its revision, which is 0 until they change something."""
    with reading() as session:
        if draft := own_desk(session, assignment).draft:
            return Content.of_row(draft), draft.revision
    return starting_content(current_folder(assignment)), 0


def shown_files(assignment: Assignment) -> list[tuple[str, bytes]]:
    """The draft as an upload, if it is the `revision` that the page shows. Raises Refusal."""
    content, revision = own_content(assignment)
    if revision != request.form.get("revision", type=int):
        raise Refusal(
            "Your draft has just changed in another tab, so nothing was sent. Check that the "
            "editor shows what you mean, and try again."
        )
    with reading() as session:
        if files := content.files(session):
            return sorted(files.items())
    raise Refusal("There are no files to send. Choose New file, and write your code in it.")


def replace_draft(assignment: Assignment, content: Content, reason: str) -> None:
    if not own_sitting(assignment).takes_work:
        raise Refusal("Your time is up, so your draft stays as it was.")
    with writing() as session:
        own_desk(session, assignment).replace(content, reason, visit().arrived_at)
