from datetime import timedelta

from gradeline_sdk import Visibility
from gradeline_server.accounts.models import User
from gradeline_server.assignments.models import Assignment
from gradeline_server.courses.models import Member
from gradeline_server.database import utc_now
from gradeline_server.lti.models import Context
from gradeline_server.lti.passback import pass_back
from gradeline_server.lti.syncing import sync_due
from gradeline_server.marking.release import release
from sqlalchemy import select, update

from tests.grades.support import publish, scored
from tests.grades.test_gradebook import rule
from tests.lti.platform import field, person
from tests.people.support import stored
from tests.web.support import counted_queries, files, on_sqlite


def synced(world):
    """The course's members by name, with their roles."""
    with world.database.write() as session:
        session.execute(update(Context).values(sync_at=utc_now()))
    sync_due(world.database)
    with world.database.read() as session:
        members = select(Member.user_id, Member.role).filter_by(course_id=world.course.id)
        users = {each.id: each.name for each in session.scalars(select(User))}
        return {users[user_id]: role for user_id, role in session.execute(members)}


def sent(world, lms):
    lms.scores.clear()
    pass_back(world.database)
    return sorted(lms.scores)


@on_sqlite
def test_a_paged_roster_adds_changes_and_drops(world, lms):
    instructor = world.browser("instructor")
    roster = files(("r.csv", b"Username,Email\neve,eve@example.edu"))
    url = f"/api/courses/{world.course.id}/roster"
    world.program("instructor").post(url, data=roster | {"apply": "true"})
    lms.link()
    before = synced(world)
    assert "roster is empty" in instructor.read(f"{world.course_url}/lms")

    gone, eve = person("dan", status="Inactive"), person("e", email="eve@example.edu")
    lms.members = [person("ada"), person("bob"), gone, eve, person("cy")]
    lms.columns = [{"id": f"{lms.url}/items/1", "tag": f"gradeline-{world.assignment.id}"}]
    assert synced(world) == before | dict.fromkeys(["Ada", "Bob", "Cy"], "student")
    assert "Meter" in instructor.read(f"{world.course_url}/lms")
    assert stored(world, "eve").is_unclaimed
    matches = f"{world.course_url}/lms/matches"
    instructor.submit(matches, {"pair": field(instructor.get(matches), "pair")})
    browser = world.browser()
    lms.launch(browser, eve)
    assert "(eve)" in browser.read("/account")

    lms.members, lms.refusing = [person("ada", "Instructor"), eve, person("cy")], {2: 500}
    assert synced(world)["Bob"] == "student"
    assert "answered 500" in instructor.read(f"{world.course_url}/lms")
    lms.refusing = {}
    assert synced(world) == before | {"Ada": "instructor", "Cy": "student"}


def test_grades_go_out_in_order_and_failures_are_shown_and_retried(world, lms):
    lms.link()
    for name in ("student", "classmate"):
        lms.connect(name)
    publish(world)
    assert sent(world, lms) == []
    world.hand_in("student", scored(60))
    assert sent(world, lms) == [("student", 60, "FullyGraded")]
    with counted_queries(world) as queries:
        assert sent(world, lms) == []
    assert not any("lti_scores SET" in each for each in queries)

    lms.refusing = {"student": 400}
    world.hand_in("student", scored(70))
    world.hand_in("classmate", scored(0))
    assert sent(world, lms) == [("classmate", 0, "FullyGraded")]
    ta = world.browser("ta")
    assert "have not reached the LMS" in ta.read(world.course_url)
    assert "The student Meter The LMS answered 400" in ta.read(f"{world.course_url}/lms")
    lms.refusing, lms.token = {}, "renewed"
    assert sent(world, lms) == []
    world.hand_in("student", scored(90))
    assert sent(world, lms) == []
    ta.submit(f"{world.course_url}/lms/retry")
    assert sent(world, lms) == [("student", 90, "FullyGraded")]
    assert "Nothing has failed" in ta.read(f"{world.course_url}/lms")

    rule(world, "excuse")
    assert sent(world, lms) == [("student", None, "NotReady")]


@on_sqlite
def test_nothing_provisional_unreleased_or_withheld_is_sent(world, lms):
    lms.link()
    for name in ("student", "classmate"):
        lms.connect(name)
    publish(world, points=80, manual=20)
    submission = world.hand_in("student", scored(60, points=80, manual=20))
    assert sent(world, lms) == []
    rule(world, "override", 75)
    assert sent(world, lms) == []
    with world.database.write() as session:
        assignment, actor_id = session.get(Assignment, world.assignment.id), world.users["ta"].id
        counting = {world.users["student"].id: submission.id}
        release(session, assignment, counting, site_address="", actor_id=actor_id)
    assert sent(world, lms) == [("student", 75, "FullyGraded")]

    publish(world)
    world.set_deadline(utc_now() + timedelta(days=1))
    world.hand_in("classmate", scored(50, visibility=Visibility.AFTER_DUE))
    assert sent(world, lms) == []
