"""Takes the gradebook's settings along when a course is copied."""

from collections.abc import Mapping

from sqlalchemy.orm import Session

from ..courses.models import Course
from .scheme import save_scheme, scheme_of


def copy_to_course(
    session: Session, original: Course, copy: Course, assignment_ids: Mapping[int, int]
) -> None:
    scheme = scheme_of(session, original.id)
    placements = {new: scheme.placement_of(old) for old, new in assignment_ids.items()}
    save_scheme(session, copy.id, scheme.model_copy(update={"placements": placements}))
