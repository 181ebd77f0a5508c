"""A course's copy gets its rubrics and blind grading, and nothing of its students'."""

from collections.abc import Mapping

from sqlalchemy.orm import Session

from ..courses.models import Course
from .models import Category, Item, MarkingSettings
from .rubrics import rubric_of


def copy_to_course(
    session: Session, original: Course, copy: Course, assignment_ids: Mapping[int, int]
) -> None:
    for old_id, new_id in assignment_ids.items():
        if settings := session.get(MarkingSettings, old_id):
            file, blind = settings.rubric_file, settings.blind
            session.add(MarkingSettings(assignment_id=new_id, rubric_file=file, blind=blind))
        for old, items in rubric_of(session, old_id):
            category = Category(
                assignment_id=new_id, title=old.title, cap=old.cap, title_in_file=old.title_in_file
            )
            session.add(category)
            session.flush()
            session.add_all(
                Item(
                    category_id=category.id,
                    title=item.title,
                    points=item.points,
                    description=item.description,
                    title_in_file=item.title_in_file,
                )
                for item in items
            )
