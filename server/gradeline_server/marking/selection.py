"""The part of a class that one of the staff is grading, and its order, as the address gives it."""

from dataclasses import dataclass
from typing import Any

from flask import request
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..assignments.models import Assignment
from ..dashboard.facts import catching_up
from ..submissions.models import StoredResult, Submission
from ..web.access import visit
from ..web.routes import MAX_ID
from ..web.site import reading, writing
from . import piles
from .models import MarkingSettings
from .piles import Order, Paper, Pile, State
from .rubric_files import settings_for

EVERYONE, NOBODY = "all", "nobody"
ARGUMENTS = ("sort", "whose", "item")


@dataclass(frozen=True)
class Selection:
    pile: Pile
    papers: list[Paper]
    order: Order
    whose: str
    """The id of a marker, `all` or `nobody`."""


def kept_arguments() -> dict[str, Any]:
    """What every link passes on, so that "next" follows the list that it began from."""
    return {name: request.args[name] for name in ARGUMENTS if request.args.get(name)}


def id_in(typed: str | None) -> int | None:
    is_number = typed and typed.isascii() and typed.isdigit() and len(typed) <= len(str(MAX_ID))
    return int(typed) if typed and is_number else None


def opened(assignment: Assignment) -> MarkingSettings:
    """Every staff page that needs the rubric begins here."""
    with reading() as session:
        if settings := session.get(MarkingSettings, assignment.id):
            return settings
    with writing() as session:
        return settings_for(session, session.get_one(Assignment, assignment.id))


def selection_of(session: Session, assignment: Assignment, *, blind: bool) -> Selection:
    """Whoever has been given a share starts with that."""
    pile = piles.pile_of(session, assignment, visit().reaches(User.id), visit().arrived_at)
    own_id = visit().user.id
    has_share = any(each.marker_id == own_id for each in pile.students)
    whose = request.args.get("whose") or (str(own_id) if has_share else EVERYONE)
    papers = list(pile.papers)
    if whose != EVERYONE:
        papers = [it for it in papers if whose == str(it.marker_id or NOBODY)]
    if item_id := id_in(request.args.get("item")):
        given = piles.having_item(session, item_id)
        papers = [paper for paper in papers if paper.submission_id in given]
    order = next((each for each in Order if each == request.args.get("sort")), Order.NAME)
    failures = _failures(session, assignment, papers) if order == Order.FAILURES else {}
    return Selection(pile, piles.ordered(papers, order, failures, blind=blind), order, whose)


def _failures(session: Session, assignment: Assignment, papers: list[Paper]) -> dict[int, str]:
    """Results from before facts were kept get theirs now."""
    known = piles.failures_in(session, papers)
    unknown = {it.submission_id for it in papers if it.state != State.WAITING} - known.keys()
    if not unknown:
        return known
    results = select(StoredResult).join(Submission, Submission.current_result_id == StoredResult.id)
    store = catching_up(
        session, assignment.id, session.scalars(results.where(Submission.id.in_(unknown)))
    )
    with writing() as write:
        store(write)
    return piles.failures_in(session, papers)
