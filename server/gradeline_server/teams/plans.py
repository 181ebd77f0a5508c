"""What becomes of the old teams' work when people are regrouped. Pure."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field


@dataclass
class NewTeam:
    user_ids: set[int]
    inherits: list[int] = field(default_factory=list)
    """The old teams whose submissions become its own."""
    shares: list[int] = field(default_factory=list)
    """Those of which it has as many members as the heir has. It gets copies."""
    leaves: list[int] = field(default_factory=list)
    """Those of which it has fewer. Staff decide whether it gets copies."""


def plan(
    old_teams: Mapping[int, Collection[int]],
    groups: Sequence[Collection[int]],
    dropped: Collection[int] = (),
) -> list[NewTeam]:
    """The teams that change, if each group becomes one and all others stay together.

    A team's work goes where most of its members go; in a tie, to those who stay. Members who have
    `dropped` the course go with the work.
    """
    teams = [NewTeam(set(group)) for group in groups]
    place = {user_id: at for at, group in enumerate(groups) for user_id in group}
    for old_id, members in old_teams.items():
        shares: dict[int, int] = defaultdict(int)
        for user_id in members:
            if user_id in place:
                shares[place[user_id]] += 1
        if not shares:
            continue
        staying = {each for each in members if each not in place and each not in dropped}
        most = max(shares.values())
        if len(staying) >= most:
            heir, ties = NewTeam(staying), set()
            teams.append(heir)
        else:
            ties = {at for at, share in shares.items() if share == most}
            heir = teams[min(ties)]
            if staying:
                teams.append(NewTeam(staying, leaves=[old_id]))
        heir.inherits.append(old_id)
        heir.user_ids.update(each for each in members if each in dropped)
        for at in shares:
            if teams[at] is not heir:
                (teams[at].shares if at in ties else teams[at].leaves).append(old_id)
    return [
        team
        for team in teams
        if not any(team.user_ids == set(old_teams[old_id]) for old_id in team.inherits)
    ]
