"""Sets an assignment's times and rules, and hands work in at chosen moments."""

from datetime import timedelta
from itertools import count

from gradeline_server.database import utc_now
from gradeline_server.deadlines.extensions import set_override
from gradeline_server.deadlines.policy import Policy
from gradeline_server.deadlines.schedule import Terms
from gradeline_server.deadlines.services import set_terms
from gradeline_server.grades.grades import grades_of
from gradeline_server.submissions.models import Submission, TeamMember

from tests.web.support import files, result

_uploads = count()


def hours(count):
    return None if count is None else utc_now() + timedelta(hours=count)


def set_rules(world, due=None, closes=None, opens=None, **policy):
    """The times are in hours from now."""
    with world.database.write() as session:
        times = Terms(hours(opens), hours(due), hours(closes))
        set_terms(session, world.assignment.id, times, Policy(**policy), actor_id=None)


def extend(world, name, **terms):
    with world.database.write() as session:
        set_override(session, world.assignment.id, world.users[name], Terms(**terms), actor_id=None)


def sent_at(world, hour, score, name="student", **options):
    submission = world.hand_in(name, result(score, **options))
    with world.database.write() as session:
        session.get_one(Submission, submission.id).submitted_at = hours(hour)
    return submission


def join(world, name, submission):
    with world.database.write() as session:
        ids = {"assignment_id": submission.assignment_id, "team_id": submission.team_id}
        session.add(TeamMember(user_id=world.users[name].id, **ids))


def score(world, name="student", assignment=None):
    id, user_id = (assignment or world.assignment).id, world.users[name].id
    with world.database.read() as session:
        stored = [session.get_one(type(world.assignment), id)]
        return grades_of(session, stored, [user_id], utc_now(), staff=True)[id, user_id].score


def work(**fields):
    return files(("Meter.java", b"class Meter {} // upload %d" % next(_uploads))) | fields


def post(world, program, **fields):
    return program.post(f"/api{world.assignment_url}/submissions", data=work(**fields))
