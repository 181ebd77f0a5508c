"""Where teams, exams, deadlines, blind grading and the API meet."""

import re
from datetime import timedelta

from gradeline_pipeline import read_assignment
from gradeline_server.assignments.services import add_version
from gradeline_server.courses import sections
from gradeline_server.database import utc_now
from gradeline_server.exams.collecting import collect
from gradeline_server.marking.models import MarkingSettings
from gradeline_server.submissions.models import Submission
from gradeline_server.workbench.drafts import Content, Desk

from tests.similarity.support import methods
from tests.similarity.test_web import Term, listed, work
from tests.teams.support import configure, enrol, submissions_of
from tests.teams.test_exams import start
from tests.web.support import FOLDER, on_sqlite, result

DUE = utc_now().replace(microsecond=0) + timedelta(days=30)


def in_days(days):
    return (DUE + timedelta(days=days)).isoformat().replace("+00:00", "Z")


def make_teams(world, *teams):
    url, body = f"/api{world.assignment_url}/teams", {"teams": teams, "leavers_keep_work": True}
    assert world.program("instructor").put(url, json=body).status_code == 200


def end_exam_with(world, name, *, typed_minutes_ago, submitter):
    """`submitter` handed in half an hour ago, and `name` leaves a draft."""
    submission = world.hand_in(submitter, result(50))
    start(world, name, minutes_ago=65)
    with world.database.write() as session:
        session.get_one(Submission, submission.id).submitted_at -= timedelta(minutes=30)
        desk = Desk(session, world.assignment.id, world.users[name].id)
        typed_at = utc_now() - timedelta(minutes=typed_minutes_ago)
        desk.replace(Content({"Meter.java": "class Meter { // half done"}, {}), "", typed_at)
    collect(world.database, utc_now())
    return len(submissions_of(world, name)) == 2


@on_sqlite
def test_a_draft_is_held_if_only_being_last_would_make_it_count(world):
    enrol(world, "ana", "ben", "cy")
    configure(world, exam={"time_limit_minutes": 60}, teams={"formed_by": "staff", "max_size": 2})
    make_teams(world, ["ana", "ben"])
    assert not end_exam_with(world, "student", typed_minutes_ago=6, submitter="student")

    settings = b'title = "M"\nmanual_points = 50\n[[steps]]\nuse = "java.compile"\npoints = 50\n'
    folder = read_assignment(FOLDER | {"assignment.toml": settings})
    add_version(world.database, world.assignment.id, folder, actor_id=None)
    assert not end_exam_with(world, "ana", typed_minutes_ago=50, submitter="ben")
    assert end_exam_with(world, "cy", typed_minutes_ago=6, submitter="cy")

    ta, draft = world.browser("ta"), f"{world.assignment_url}/exam/{world.users['ana'].id}/draft"
    assert ta.get(draft).status_code == 200
    with world.database.write() as session:
        session.merge(
            MarkingSettings(assignment_id=world.assignment.id, blind=True, rubric_file={})
        )
    assert ta.get(draft).status_code == 403
    assert draft not in ta.get(f"{world.assignment_url}/exam").text


@on_sqlite
def test_a_blind_ta_gets_no_name_or_link_with_a_teams_late_work(world):
    times = {"due_at": in_days(-31), "closes_at": in_days(0)}
    teams = {"formed_by": "staff", "max_size": 2}
    configure(world, **times, policy={"late_penalty": {"amount": 5}}, teams=teams)
    make_teams(world, ["student", "classmate"])
    world.hand_in("student", result(50))
    url = f"/submissions/{world.hand_in('classmate', result(60)).id}"
    with world.database.write() as session:
        session.merge(
            MarkingSettings(assignment_id=world.assignment.id, blind=True, rubric_file={})
        )
    ta, telling = world.browser("ta"), r"The student|classmate|/(students|grade)/\d"
    assert re.search(telling, world.browser("instructor").get(url).text)
    for page in (url, f"{url}/state", f"{url}/compare", f"{url}/marking"):
        reply = ta.get(page)
        assert reply.status_code == 200
        assert re.findall(telling, reply.text.replace("The student's", "")) == [], page


def test_a_split_teams_copies_are_not_reported_as_similar(world):
    term = Term(world, world.course)
    world.assignment_url = f"/assignments/{term.assignment.id}"
    term.enrol("Copier")
    configure(world, teams={"formed_by": "staff", "max_size": 2})
    make_teams(world, ["student", "classmate"])
    term.hand_in("student", methods(1))
    make_teams(world, ["student"], ["classmate"])
    for name in ("classmate", "Copier"):
        term.hand_in(name, f"{methods(1)}// {name}\n")
    instructor = world.browser("instructor")
    instructor.submit(term.url)
    work(world.database)
    pairs = [set(each.split(" and ")) for each in listed(instructor, term.url)]
    assert len(pairs) == 2
    assert all("Copier" in each for each in pairs)


def test_extensions_and_accommodations_by_api(world):
    student_id, classmate_id, ta_id = (world.users[it].id for it in ("student", "classmate", "ta"))
    with world.database.write() as session:
        placed = {student_id: ["Lab 1"], ta_id: ["Lab 2"], classmate_id: ["Lab 2"]}
        sections.place(session, world.course.id, placed)
    configure(world, due_at=in_days(0), policy={"attempts": 2})
    instructor, ta = world.program("instructor"), world.program("ta")
    extensions = f"/api{world.assignment_url}/extensions"
    accommodations = f"/api{world.course_url}/accommodations"

    reply = instructor.put(extensions, json={"section": "lab 1", "due_at": in_days(2)})
    assert (reply.json["due_at"], reply.json["attempts"]) == (in_days(2), 2)
    assert instructor.put(extensions, json={"section": "Lab 9"}).status_code == 422
    instructor.put(f"{accommodations}/{student_id}", json={"attempts": 1})
    assert instructor.put(f"{accommodations}/{ta_id}", json={}).status_code == 404
    assert instructor.put(f"{accommodations}/{student_id}", json={"days": -1}).status_code == 422
    own = world.program("student").get(f"/api{world.assignment_url}").json
    assert (own["due_at"], own["attempts"]) == (in_days(2), 3)

    instructor.put(f"{extensions}/{classmate_id}", json={"attempts": 5})

    def granted(reader):
        return [(it["section"], it["user_id"]) for it in reader.get(extensions).json["items"]]

    assert granted(instructor) == [("Lab 1", None), (None, classmate_id)]
    assert granted(ta) == [(None, classmate_id)]
    assert [it["attempts"] for it in instructor.get(accommodations).json["items"]] == [1]
    assert ta.get(accommodations).json["items"] == []
    instructor.put(extensions, json={"section": "Lab 1"})
    instructor.put(f"{accommodations}/{student_id}", json={})
    assert granted(instructor) == [(None, classmate_id)]
    assert instructor.get(accommodations).json["items"] == []


def test_leaving_a_section_makes_no_submitted_work_late(world):
    enrol(world, "ana", "idle")
    ids = {name: user.id for name, user in world.users.items()}
    with world.database.write() as session:
        placed = {ids[name]: ["Friday"] for name in ("classmate", "ana", "idle")}
        sections.place(session, world.course.id, placed)
    times = {"due_at": in_days(-33), "closes_at": in_days(-32)}
    teams = {"formed_by": "staff", "max_size": 2}
    configure(world, **times, policy={"late_penalty": {"amount": 5}}, teams=teams)
    instructor, url = world.program("instructor"), f"/api{world.assignment_url}"
    instructor.put(f"{url}/extensions", json={"section": "Friday", "due_at": in_days(0)})
    instructor.put(f"{url}/extensions/{ids['ana']}", json={"attempts": 9})
    make_teams(world, ["student", "classmate"])
    for name in ("student", "ana"):
        world.hand_in(name, result(50))

    members = f"/api{world.course_url}/members"
    assert instructor.delete(f"{members}/{ids['classmate']}").status_code == 200
    for name in ("ana", "idle"):
        instructor.put(members, json={"username": name, "sections": ["Monday"]})

    def terms(name):
        own = world.program(name).get(url).json
        return own["due_at"], own["closes_at"], own["attempts"]

    assert terms("student")[:2] == terms("ana")[:2] == (in_days(0), terms("ana")[1])
    assert (terms("ana")[2], terms("idle")[0]) == (9, in_days(-33))
    assert terms("ana")[1] > in_days(0)
    assert "50 / 100" in world.browser("student").read("/")
