"""rubric.toml, as the way into and out of the rubric's tables.

A new version's file changes only what differs from the file before it, so that uploading an old
folder with a mended test doesn't undo an afternoon's edits to the rubric.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, TypeVar

import tomlkit
from gradeline_pipeline import Rubric
from gradeline_sdk import Files
from sqlalchemy.orm import Session

from ..assignments.models import Assignment, AssignmentVersion
from ..refusal import Refusal
from . import rubrics
from .models import Category, Item, MarkingSettings
from .versions import RUBRIC_FILE, manual_grading

Row = TypeVar("Row", Category, Item)
Table = dict[str, Any]


def settings_for(session: Session, assignment: Assignment) -> MarkingSettings:
    """Inside a write. It takes in the rubric of an assignment that has never had it taken in."""
    if settings := session.get(MarkingSettings, assignment.id):
        return settings
    settings = MarkingSettings(assignment_id=assignment.id, rubric_file={"categories": []})
    session.add(settings)
    _, rubric = manual_grading(session, assignment.current_version.files_digest)
    _merge(session, assignment, settings, _plain(rubric), None)
    return settings


def take_in(
    session: Session, assignment: Assignment, rubric: Rubric, files: Files, actor_id: int | None
) -> None:
    """For each new version. One without the file leaves the rubric alone."""
    settings = session.get(MarkingSettings, assignment.id)
    if settings is None or RUBRIC_FILE not in files or _plain(rubric) == settings.rubric_file:
        return
    current = _stored(session, assignment.id)
    if _stamp(current).encode() in files[RUBRIC_FILE]:
        # An edited download of the rubric as it is now: every difference is meant.
        settings.rubric_file = current
        for category, items in rubrics.rubric_of(session, assignment.id):
            category.title_in_file = category.title
            for item in items:
                item.title_in_file = item.title
    _merge(session, assignment, settings, _plain(rubric), actor_id)


def with_rubric(session: Session, version: AssignmentVersion, files: Files) -> Files:
    """The current version's files, with the rubric as it is now. Others stay as they were."""
    assignment = session.get_one(Assignment, version.assignment_id)
    if version.id != assignment.current_version_id or not session.get(
        MarkingSettings, assignment.id
    ):
        return files
    current = _stored(session, assignment.id)
    if current == _plain(manual_grading(session, version.files_digest)[1]):
        return files
    tables = Rubric.model_validate(current).model_dump(mode="json", exclude_defaults=True)
    return {**files, RUBRIC_FILE: f"{_stamp(current)}\n\n{tomlkit.dumps(tables)}".encode()}


def _plain(rubric: Rubric) -> Table:
    return rubric.model_dump(mode="json")


def _stored(session: Session, assignment_id: int) -> Table:
    categories = [
        {
            "title": category.title,
            "cap": category.cap,
            "items": [
                {"title": it.title, "points": it.points, "description": it.description}
                for it in items
            ],
        }
        for category, items in rubrics.rubric_of(session, assignment_id)
    ]
    return {"categories": categories}


def _stamp(rubric: Table) -> str:
    digest = hashlib.sha256(repr(rubric).encode()).hexdigest()[:12]
    return f"# Keep this line, so that an upload knows which rubric you edited: {digest}"


def _merge(
    session: Session,
    assignment: Assignment,
    settings: MarkingSettings,
    new: Table,
    actor_id: int | None,
) -> None:
    """Applies what changed from the last file to this one. What is in use is never removed."""
    old_categories, new_categories = (
        _by_title(it["categories"]) for it in (settings.rubric_file, new)
    )
    groups = dict(rubrics.rubric_of(session, assignment.id))
    for title in {**old_categories, **new_categories}:
        was, now = old_categories.get(title), new_categories.get(title)
        category = _find(groups, title, new_categories)
        if now and was != now and category is None:
            category = Category(
                assignment_id=assignment.id, title=title, cap=now["cap"], revision=0
            )
            session.add(category)
            session.flush()
        if category is None or was == now:
            continue
        category.title_in_file, category.revision = title, category.revision + 1
        if now and (was is None or was["cap"] != now["cap"]):
            rubrics.set_cap(session, assignment, category, now["cap"], actor_id)
        old_items, new_items = (_by_title(it["items"] if it else ()) for it in (was, now))
        items = groups.get(category, ())
        _merge_items(session, assignment, category, items, old_items, new_items, actor_id)
        if now is None:
            with suppress(Refusal):
                rubrics.delete_category(session, category)
    settings.rubric_file = new
    session.flush()


def _merge_items(
    session: Session,
    assignment: Assignment,
    category: Category,
    items: Iterable[Item],
    old: dict[str, Table],
    new: dict[str, Table],
    actor_id: int | None,
) -> None:
    for title in {**old, **new}:
        was, now, item = old.get(title), new.get(title), _find(items, title, new)
        if was == now:
            continue
        if now is None:
            if item and item.title not in new:
                with suppress(Refusal):
                    rubrics.delete_item(session, assignment.id, item)
            continue
        if item is None:
            item, was = Item(category_id=category.id, title=title, points=now["points"]), None
            session.add(item)
        item.title_in_file, item.revision = title, (item.revision or 0) + 1
        if was is None or was["points"] != now["points"]:
            rubrics.set_points(session, assignment, item, now["points"], actor_id)
        if was is None or was["description"] != now["description"]:
            item.description = now["description"].replace("\0", "")


def _by_title(tables: Iterable[Table]) -> dict[str, Table]:
    """A title that the file repeats gets a number, so that neither is lost."""
    seen: Counter[str] = Counter()
    found = {}
    for table in tables:
        title = table["title"]
        seen[title] += 1
        found[title if seen[title] == 1 else f"{title} ({seen[title]})"] = table
    return found


def _find(rows: Iterable[Row], title: str, new: dict[str, Table]) -> Row | None:
    """By its title, or by the one that it had before staff renamed it."""
    renamed = (row for row in rows if row.title_in_file == title and row.title not in new)
    return next((row for row in rows if row.title == title), None) or next(renamed, None)
