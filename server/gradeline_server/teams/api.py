"""Teams in the API."""

from pydantic import BaseModel, Field
from sqlalchemy import func, select

from ..api.fields import Line
from ..api.routes import ApiRoutes, Given, Listing
from ..assignments.models import Assignment
from ..submissions.models import TeamMember
from ..web.access import INSTRUCTORS, MEMBERS, visit
from ..web.paging import page_of
from ..web.site import reading, writing
from .proposals import people_of
from .regrouping import regroup
from .rosters import enrolled, members_by_team

routes = ApiRoutes()


class TeamReply(BaseModel):
    usernames: list[str]


class NewTeams(Given):
    teams: list[list[Line]] = Field(description="Usernames, email addresses or student IDs.")
    leavers_keep_work: bool | None = Field(
        default=None,
        description="Whether those who leave a team that has submitted keep copies of its "
        "submissions. It is required if there are any.",
    )


class Regrouped(BaseModel):
    changed: list[TeamReply] = Field(description="Also those who now work alone.")


@routes.read("/api/assignments/<id:assignment>/teams", MEMBERS)
def list_teams(assignment: Assignment) -> Listing[TeamReply]:
    """The teams of two or more. A student gets only their own."""
    user_id = TeamMember.user_id
    reached = visit().reaches(user_id) if visit().is_staff else user_id == visit().user.id
    own = select(TeamMember.team_id).filter_by(assignment_id=assignment.id).where(reached)
    teams = (
        select(TeamMember.team_id)
        .where(enrolled(assignment), TeamMember.team_id.in_(own.correlate(None)))
        .group_by(TeamMember.team_id)
        .having(func.count() > 1)
    )
    with reading() as session:
        page = page_of(session, teams.order_by(func.min(user_id)))
        members = members_by_team(session, assignment, page.items)
    items = [TeamReply(usernames=[it.username for it in members[id]]) for id in page.items]
    return Listing(items=items, next=page.next_url)


@routes.change("PUT", "/api/assignments/<id:assignment>/teams", INSTRUCTORS)
def put_teams(assignment: Assignment, body: NewTeams) -> Regrouped:
    """Makes each list a team. Students who are in none of them stay together."""
    with writing() as session:
        people = people_of(session, assignment.course_id)
        groups = [
            [id for name in team for id in people.in_cell(name, f"Team {number}")]
            for number, team in enumerate(body.teams, 1)
        ]
        change = regroup(
            session,
            assignment,
            [each for each in groups if each],
            leavers_keep_work=body.leavers_keep_work,
            actor_id=visit().user.id,
        )
    names = ([each.username for each in change.users(team.user_ids)] for team in change.teams)
    return Regrouped(changed=[TeamReply(usernames=each) for each in names])
