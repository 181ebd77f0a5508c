"""Overriding, adjusting and excusing one student's grade."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from gradeline_feedback import format_points
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..assignments.models import Assignment
from ..assignments.services import log
from ..database import utc_now
from ..id_sets import among, few, listed
from ..refusal import Refusal
from .models import Ruling, RulingKind

_RULINGS = select(Ruling).where(
    Ruling.assignment_id.in_(few("ids")), among(Ruling.user_id + 0, bindparam("user_ids"))
)


def rulings_of(
    session: Session, assignment_ids: Collection[int], user_ids: Collection[int]
) -> Mapping[tuple[int, int], Mapping[RulingKind, Ruling]]:
    """By assignment and user, for those who have any."""
    values = {"ids": list(assignment_ids), "user_ids": listed(user_ids)}
    found: dict[tuple[int, int], dict[RulingKind, Ruling]] = defaultdict(dict)
    for ruling in session.scalars(_RULINGS, values):
        found[ruling.assignment_id, ruling.user_id][ruling.kind] = ruling
    return dict(found)


def rule(
    session: Session,
    assignment_id: int,
    user_id: int,
    kind: RulingKind,
    reason: str,
    *,
    points: float = 0,
    is_bonus: bool = False,
    actor_id: int,
) -> None:
    """Takes the place of the student's earlier ruling of that kind."""
    assignment = session.get_one(Assignment, assignment_id)
    most = assignment.current_version.max_score
    if kind is RulingKind.OVERRIDE and points < 0:
        raise Refusal("A score is never below 0.")
    if kind is RulingKind.OVERRIDE and points > most and not is_bonus:
        raise Refusal(
            f"That is more than the maximum of {format_points(most)}. "
            "If you mean it, tick “It may pass the maximum”."
        )
    if kind is RulingKind.ADJUSTMENT and not points:
        raise Refusal("An adjustment of 0 changes nothing. Type a number such as -5 or 2.5.")
    ruling = Ruling(
        assignment_id=assignment_id,
        user_id=user_id,
        kind=kind,
        points=points,
        is_bonus=is_bonus and points > 0,
        reason=reason,
        author_id=actor_id,
        made_at=utc_now(),
    )
    session.merge(ruling)
    log(session, assignment, "grade", f"gave {_described(session, ruling)} ({reason})", actor_id)


def lift(
    session: Session, assignment_id: int, user_id: int, kind: RulingKind, *, actor_id: int
) -> None:
    if ruling := session.get(Ruling, (assignment_id, user_id, kind)):
        assignment = session.get_one(Assignment, assignment_id)
        log(session, assignment, "grade", f"took from {_described(session, ruling)}", actor_id)
        session.delete(ruling)


def _described(session: Session, ruling: Ruling) -> str:
    username = session.get_one(User, ruling.user_id).username
    amount = "" if ruling.kind is RulingKind.EXCUSE else f" of {format_points(ruling.points)}"
    return f"{username} an {ruling.kind}{amount}"
