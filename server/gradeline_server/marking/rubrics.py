"""An assignment's rubric, as staff edit it. These tables are its one source of truth."""

from collections.abc import Sequence
from typing import NamedTuple

from gradeline_feedback import format_points, plural
from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..audit.services import record
from ..refusal import Refusal
from .entries import checked_points, checked_text, checked_title
from .models import Category, Item, Kind, Mark

MAX_ITEMS = 500
MAX_CATEGORIES = 100


class Group(NamedTuple):
    category: Category
    items: Sequence[Item]


def rubric_of(session: Session, assignment_id: int) -> list[Group]:
    rows = select(Category, Item).outerjoin(Item).where(Category.assignment_id == assignment_id)
    groups: dict[Category, list[Item]] = {}
    for category, item in session.execute(rows.order_by(Category.id, Item.id)):
        groups.setdefault(category, []).extend([item] if item else [])
    return [Group(*each) for each in groups.items()]


def uses(session: Session, assignment_id: int) -> dict[int, int]:
    """The number of submissions that have each item."""
    from_sheets = select(Mark.item_id, func.count(Mark.submission_id.distinct())).where(
        Mark.assignment_id == assignment_id, Mark.kind == Kind.ITEM, ~Mark.deleted
    )
    return {id: number for id, number in session.execute(from_sheets.group_by(Mark.item_id)) if id}


def category_of(session: Session, assignment_id: int, category_id: int | None) -> Category:
    category = session.get(Category, category_id) if category_id else None
    if category is None or category.assignment_id != assignment_id:
        raise Refusal("That category is no longer in the rubric.")
    return category


def item_of(session: Session, assignment_id: int, item_id: int | None) -> Item:
    own = select(Item).join(Category).where(Category.assignment_id == assignment_id)
    if item := session.scalar(own.where(Item.id == item_id)):
        return item
    raise Refusal("That item is no longer in the rubric.")


def save_category(
    session: Session,
    assignment: Assignment,
    category: Category | None,
    title: str,
    cap: float | None,
    *,
    actor_id: int,
) -> Category:
    title, cap = checked_title(title), None if cap is None else abs(checked_points(cap))
    others = [it.category for it in rubric_of(session, assignment.id) if it.category != category]
    if title in (each.title for each in others) and not (category and category.title == title):
        raise Refusal(f"The rubric already has a category “{title}”.")
    if category is None:
        if len(others) >= MAX_CATEGORIES:
            raise Refusal(f"A rubric can have at most {MAX_CATEGORIES} categories.")
        category = Category(assignment_id=assignment.id, revision=0, cap=cap)
        session.add(category)
    set_cap(session, assignment, category, cap, actor_id)
    category.title, category.revision = title, category.revision + 1
    session.flush()
    return category


def save_item(
    session: Session,
    assignment: Assignment,
    item: Item | None,
    category: Category,
    title: str,
    points: float,
    description: str = "",
    *,
    actor_id: int,
) -> Item:
    """Marks only name their item, so every submission that has it changes with it."""
    title, points = checked_title(title), checked_points(points)
    description = checked_text(description).strip()
    others = [it for group in rubric_of(session, assignment.id) for it in group.items if it != item]
    is_same = item is not None and (item.category_id, item.title) == (category.id, title)
    if not is_same and any((it.category_id, it.title) == (category.id, title) for it in others):
        raise Refusal(f"“{category.title}” already has an item “{title}”.")
    if item is None:
        if len(others) >= MAX_ITEMS:
            raise Refusal(f"A rubric can have at most {MAX_ITEMS} items.")
        item = Item(category_id=category.id, title=title, points=points, revision=0)
        session.add(item)
    if item.category_id != category.id:
        _log(session, assignment, f"moved “{item.title}” to “{category.title}”", actor_id)
    set_points(session, assignment, item, points, actor_id)
    item.category_id, item.title, item.description = category.id, title, description
    item.revision += 1
    session.flush()
    return item


def require_unchanged(row: Category | Item, seen_revision: int | None) -> None:
    if row.revision != seen_revision:
        raise Refusal(
            f"Someone has just changed “{row.title}”, so nothing was done. "
            "Look at their change, and make yours again."
        )


def set_cap(
    session: Session,
    assignment: Assignment,
    category: Category,
    cap: float | None,
    actor_id: int | None,
) -> None:
    if cap != category.cap:
        old, new = ("none" if it is None else format_points(it) for it in (category.cap, cap))
        change = f"changed the cap of “{category.title}” from {old} to {new}"
        _log(session, assignment, change, actor_id)
        category.cap = cap


def set_points(
    session: Session, assignment: Assignment, item: Item, points: float, actor_id: int | None
) -> None:
    if points != item.points:
        old, new = format_points(item.points), format_points(points)
        _log(session, assignment, f"changed “{item.title}” from {old} to {new} points", actor_id)
        item.points = points


def delete_item(session: Session, assignment_id: int, item: Item) -> None:
    if number := uses(session, assignment_id).get(item.id):
        raise Refusal(
            f"“{item.title}” is given to {plural(number, 'submission')}. "
            "Remove it from them first, or set its points to 0."
        )
    # Deleted marks keep their rows, and may yet be restored.
    as_comment = {"item_id": None, "kind": Kind.COMMENT, "text": item.title}
    session.execute(update(Mark).filter_by(item_id=item.id).values(as_comment))
    session.execute(delete(Item).filter_by(id=item.id))


def delete_category(session: Session, category: Category) -> None:
    items = select(Item).filter_by(category_id=category.id).exists()
    marks = select(Mark).where(Mark.category_id == category.id, ~Mark.deleted).exists()
    if session.scalar(select(items | marks)):
        raise Refusal(f"“{category.title}” still has items, or comments with points.")
    session.execute(update(Mark).filter_by(category_id=category.id).values(category_id=None))
    session.execute(delete(Category).filter_by(id=category.id))


def _log(session: Session, assignment: Assignment, change: str, actor_id: int | None) -> None:
    text = f"{assignment.current_version.title}: in the rubric, {change}."
    record(session, "grade", text, actor_id=actor_id, course_id=assignment.course_id)
