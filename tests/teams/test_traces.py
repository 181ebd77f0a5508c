"""What changing teams leaves behind: read drafts, names in the work, and marks."""

from gradeline_server.database import utc_now
from gradeline_server.marking.blind import mask_of
from gradeline_server.submissions.models import Submission
from gradeline_server.workbench.drafts import Content, Desk

from tests.marking.support import CODE, Marker, hand_in, prepare, total_of
from tests.teams.support import configure, enrol, submissions_of
from tests.teams.test_teams import answer, invite, leave, put_teams
from tests.web.support import on_sqlite


@on_sqlite
def test_whoever_opens_a_teammates_draft_is_on_record_and_cannot_walk_off(world):
    enrol(world, "ana", "ben")
    configure(world, teams={"formed_by": "students", "max_size": 2})
    invite(world, "ana", "ben")
    answer(world, "ben", "ana")
    with world.database.write() as session:
        desk = Desk(session, world.assignment.id, world.users["ana"].id)
        desk.replace(Content({"Meter.java": "class Meter {}"}, {}), "", utc_now())
    choice = {"source": "teammate", "id": world.users["ana"].id}
    url = f"{world.assignment_url}/editor/open"
    for _ in range(2):
        assert world.browser("ben").submit(url, choice, follow=False).status_code == 303
    assert "You have opened a teammate's draft" in leave(world, "ben")
    page = leave(world, "ana")
    assert "You have left" in page and "your draft was opened by Ben" in page
    log = world.browser("instructor").read(f"{world.course_url}/audit")
    assert log.count("ben opened a copy of the draft of ana") == 1
    assert world.browser("ben").submit(url, choice).status_code == 404


def test_a_mask_hides_those_who_have_left_the_team(world):
    enrol(world, "ana", "ben", "cyrus", "deepa")
    configure(world, teams={"formed_by": "staff", "max_size": 3})
    for _ in range(2):
        put_teams(world, ["ana", "ben", "cyrus"])
        put_teams(world, ["cyrus"])
    world.hand_in("ben")
    put_teams(world, ["ana"], leavers_keep_work=True)
    for name in ("ana", "ben"):
        with world.database.read() as session:
            submission = session.get_one(Submission, submissions_of(world, name)[0]["id"])
            masked = mask_of(session, submission).text("ana, ben, cyrus, deepa", prose=True)
        assert masked == "Anon, Anon, Anon, deepa"


def test_marks_from_two_teams_always_get_another_look(world):
    prepare(world)
    enrol(world, "ana")
    configure(world, teams={"formed_by": "staff", "max_size": 3})
    other = Marker(world, hand_in(world, "classmate"))
    other.add("deduction", "Hard to read", points="2")
    other.finish()
    # Its sheet has caught up to a time after the other team's marks.
    Marker(world, hand_in(world, "student")).finish()
    counting = hand_in(world, "student", {"Meter.java": f"{CODE}// Better\n"})
    marker = Marker(world, counting)
    marker.do("carry")
    marker.finish()

    put_teams(world, ["student", "ana"])
    assert not total_of(world, counting).stale
    put_teams(world, ["student", "ana", "classmate"])
    assert total_of(world, counting).stale
    marker.open()
    marker.do("stand")
    assert not total_of(world, counting).stale

    put_teams(world, ["classmate"], leavers_keep_work=True)
    with world.database.read() as session:
        copy = session.get_one(Submission, submissions_of(world, "classmate")[-1]["id"])
    Marker(world, copy).add("deduction", "Given while apart", points="1")
    put_teams(world, ["student", "ana", "classmate"])
    assert total_of(world, counting).stale
    marker.open()
    marker.do("carry")
    assert "Given while apart" in marker.html
