"""Accepts or refuses an upload, in the same way for pages and the API."""

from collections.abc import Sequence

from gradeline_pipeline import RejectedUpload, read_upload

from ..assignments.deadlines import is_past_due
from ..assignments.models import Assignment
from ..assignments.views import current_folder
from ..refusal import Refusal
from ..times import format_time
from ..web.access import visit
from ..web.site import site
from .models import Submission
from .services import submit


def may_upload(assignment: Assignment) -> bool:
    """Staff may upload after the deadline, to try the assignment: their work has no grade."""
    return visit().is_staff or not is_past_due(assignment, visit().arrived_at)


def hand_in(assignment: Assignment, uploads: Sequence[tuple[str, bytes]]) -> Submission:
    arrived_at = visit().arrived_at
    if assignment.due_at and not may_upload(assignment):
        due, arrived = (
            format_time(each, assignment.course.time_zone, seconds=True)
            for each in (assignment.due_at, arrived_at)
        )
        raise Refusal(
            f"The deadline was {due}, and your upload arrived at {arrived}, so it was not "
            "accepted. If you need more time, ask your instructor."
        )
    if not uploads:
        raise Refusal("No files were sent. Choose your files, or a zip of them, and try again.")
    try:
        files = read_upload(uploads, current_folder(assignment))
    except RejectedUpload as rejection:
        raise Refusal(str(rejection)) from None
    return submit(
        site().database,
        assignment_id=assignment.id,
        user_id=visit().user.id,
        uploads=uploads,
        files=files,
        arrived_at=arrived_at,
    )
