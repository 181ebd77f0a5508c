"""The one way in which teams change, whoever changes them."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain

from sqlalchemy import delete, insert, select
from sqlalchemy.orm import Session

from ..accounts.models import User
from ..assignments.models import Assignment
from ..audit.services import record_all
from ..refusal import Refusal
from ..submissions.models import Submission, Team, TeamMember
from . import work
from .copies import insert_rows
from .models import FormerTeammate, TeamInvitation, TeamRule
from .plans import NewTeam, plan
from .rosters import student_ids


@dataclass(frozen=True)
class Regrouping:
    teams: list[NewTeam]
    """Those that change."""
    old_teams: dict[int, list[int]]
    with_work: set[int]
    """The old teams that have submitted."""
    students: dict[int, User]

    @property
    def leavers(self) -> list[User]:
        """Those who part from most of a team that has submitted."""
        left = (
            user_id
            for team in self.teams
            for old_id in self.with_work.intersection(team.leaves)
            for user_id in team.user_ids.intersection(self.old_teams[old_id])
        )
        return self.users(list(left))

    def users(self, ids: Collection[int]) -> list[User]:
        found = (self.students[each] for each in ids if each in self.students)
        return sorted(found, key=lambda user: user.name.casefold())

    def brings_work(self, team: NewTeam) -> bool:
        return not self.with_work.isdisjoint([*team.inherits, *team.shares])


def preview(
    session: Session, assignment: Assignment, groups: Sequence[Collection[int]]
) -> Regrouping:
    """Each group is to be a team. Raises Refusal if one can't be."""
    rule = session.get(TeamRule, assignment.id)
    if rule is None:
        raise Refusal("Everyone works alone on this assignment. Turn teams on first.")
    enrolled = select(User).where(User.id.in_(student_ids(assignment.course_id)))
    students = {each.id: each for each in session.scalars(enrolled)}
    seen: set[int] = set()
    for user_id in chain.from_iterable(groups):
        if user_id not in students:
            raise Refusal("One of those people is not a student of this course.")
        if user_id in seen:
            raise Refusal(f"{students[user_id].username} is listed twice.")
        seen.add(user_id)
    if large := next((group for group in groups if len(group) > rule.max_size), None):
        names = ", ".join(students[each].username for each in list(large)[: rule.max_size + 1])
        raise Refusal(
            f"The team with {names} would have {len(large)} members, and the limit is "
            f"{rule.max_size}."
        )
    old_teams = defaultdict(list)
    places = select(TeamMember.team_id, TeamMember.user_id).filter_by(assignment_id=assignment.id)
    for team_id, user_id in session.execute(places.order_by(TeamMember.team_id)):
        old_teams[team_id].append(user_id)
    placed = set(chain.from_iterable(old_teams.values()))
    changed = [each for each in groups if len(each) > 1 or not placed.isdisjoint(each)]
    has_work = select(Submission.id).filter_by(team_id=Team.id).exists()
    with_work = select(Team.id).where(Team.assignment_id == assignment.id, has_work)
    teams = plan(old_teams, changed, placed - students.keys())
    return Regrouping(teams, old_teams, set(session.scalars(with_work)), students)


def regroup(
    session: Session,
    assignment: Assignment,
    groups: Sequence[Collection[int]],
    *,
    leavers_keep_work: bool | None = None,
    actor_id: int | None,
) -> Regrouping:
    """Whatever `leavers_keep_work` says, each keeps what they had submitted alone."""
    change = preview(session, assignment, groups)
    if leavers_keep_work is None and (leavers := change.leavers):
        raise Refusal(
            f"{leavers[0].name} would leave a team that has submitted. Say whether those who leave "
            "keep copies of its submissions."
        )
    teams, new = {}, []
    for team in change.teams:
        if heirs := change.with_work.intersection(team.inherits):
            teams[max(heirs, key=lambda id: len(change.old_teams[id]))] = team
        else:
            new.append((Team(assignment_id=assignment.id), team))
    session.add_all(row for row, _ in new)
    session.flush()
    teams |= {row.id: team for row, team in new}
    _place(session, assignment, change, teams)
    if change.with_work:
        work.follow(session, teams, change.old_teams, leavers_keep_work=bool(leavers_keep_work))
    title = assignment.current_version.title
    texts = [f"{title}: {_describe(change, team, leavers_keep_work)}." for team in change.teams]
    record_all(session, "grade", texts, actor_id=actor_id, course_id=assignment.course_id)
    return change


def _place(
    session: Session, assignment: Assignment, change: Regrouping, teams: dict[int, NewTeam]
) -> None:
    places = {user_id: id for id, team in teams.items() for user_id in team.user_ids}
    if not places:
        return
    here = delete(TeamMember).filter_by(assignment_id=assignment.id)
    session.execute(here.where(TeamMember.user_id.in_(places)))
    session.execute(
        insert(TeamMember),
        [{"assignment_id": assignment.id, "user_id": u, "team_id": t} for u, t in places.items()],
    )
    _note_partings(session, assignment, change)
    # An invitation was to the team that its sender was in.
    moved = [
        user_id
        for team in teams.values()
        for old_id in (*team.shares, *team.leaves)
        for user_id in team.user_ids.intersection(change.old_teams[old_id])
    ]
    invitations = delete(TeamInvitation).filter_by(assignment_id=assignment.id)
    session.execute(invitations.where(TeamInvitation.sender_id.in_(moved)))
    teamed = [each for team in teams.values() if len(team.user_ids) > 1 for each in team.user_ids]
    session.execute(invitations.where(TeamInvitation.invited_id.in_(teamed)))


def _note_partings(session: Session, assignment: Assignment, change: Regrouping) -> None:
    pairs = {
        (user_id, mate_id)
        for team in change.teams
        for old_id in (*team.inherits, *team.shares, *team.leaves)
        for user_id in team.user_ids.intersection(change.old_teams[old_id])
        for mate_id in change.old_teams[old_id]
        if mate_id not in team.user_ids
    }
    here = {"assignment_id": assignment.id}
    known = select(FormerTeammate.user_id, FormerTeammate.mate_id).filter_by(**here)
    new = pairs.difference(map(tuple, session.execute(known))) if pairs else ()
    insert_rows(session, FormerTeammate, (here | {"user_id": u, "mate_id": m} for u, m in new))


def _describe(change: Regrouping, team: NewTeam, leavers_keep_work: bool | None) -> str:
    names = ", ".join(each.username for each in change.users(team.user_ids))
    text = f"made a team of {names}" if len(team.user_ids) > 1 else f"left {names} to work alone"
    if change.with_work.intersection(team.leaves):
        text += f", {'with' if leavers_keep_work else 'without'} their old team's submissions"
    return text
