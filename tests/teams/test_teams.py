"""Teams, as students and instructors make and change them."""

import json
import re
from datetime import timedelta
from html import unescape

from gradeline_server.database import utc_now
from gradeline_server.marking.models import Kind, Mark, Sheet

from tests.teams.support import configure, enrol, scores_of, submissions_of
from tests.web.support import files, folder_zip, on_sqlite, result, text_of


def teams(world, name="instructor"):
    items = world.program(name).get(f"/api{world.assignment_url}/teams").json["items"]
    return sorted(sorted(each["usernames"]) for each in items)


def put_teams(world, *groups, **choices):
    url = f"/api{world.assignment_url}/teams"
    return world.program("instructor").put(url, json={"teams": groups, **choices})


def invite(world, sender, who):
    url = f"{world.assignment_url}/team/invitations"
    return text_of(world.browser(sender).submit(url, {"who": who}))


def answer(world, name, other, choice="accept"):
    form = {"other": world.users[other].id, "choice": choice}
    return text_of(world.browser(name).submit(f"{world.assignment_url}/team/answer", form))


def leave(world, name):
    return text_of(world.browser(name).submit(f"{world.assignment_url}/team/leave"))


def grade_of(world, name):
    rows = world.program("instructor").get(f"/api{world.course_url}/grades").json["items"]
    return next(row for row in rows if row["username"] == name)["grades"][0]["score"]


@on_sqlite
def test_students_form_teams_and_cannot_hop(world):
    enrol(world, "ana", "ben", "cy")
    configure(world, teams={"formed_by": "students", "max_size": 2}, policy={"attempts": 3})
    assert "No student in this course" in invite(world, "ana", "ta")
    assert "no longer open" in answer(world, "ben", "ana")
    invite(world, "ana", "BEN")
    invite(world, "ana", "cy")
    assert "Ana invites you" in world.browser("ben").read(world.assignment_url)
    assert "You have joined" in answer(world, "ben", "ana")
    assert "The team is full" in answer(world, "cy", "ana")
    assert "already in another team" in invite(world, "cy", "ben")
    assert "You have left" in leave(world, "ana")
    assert "no longer open" in answer(world, "cy", "ana")
    assert teams(world) == []

    first = world.hand_in("ana", result(10))
    for name, score in [("ben", 20), ("ana", 30), ("cy", 40), ("cy", 50)]:
        world.hand_in(name, result(score))
    invite(world, "ana", "cy")
    invite(world, "ana", "ben")
    assert world.browser("ben").get(f"/submissions/{first.id}").status_code == 403
    assert "Together you have used 4 attempts" in answer(world, "cy", "ana")
    answer(world, "ben", "ana")
    assert scores_of(world, "ben") == scores_of(world, "ana") == [10, 20, 30]
    assert "Submission 1 by Ana" in world.browser("ben").read(f"/submissions/{first.id}")
    url = f"/api{world.assignment_url}/submissions"
    assert world.program("ben").post(url, data=files(("Meter.java", b"x"))).status_code == 422
    assert "only your instructor can take you out" in leave(world, "ben")
    assert (teams(world, "ben"), teams(world, "cy")) == ([["ana", "ben"]], [])

    invite(world, "student", "classmate")
    configure(world, due_at=(utc_now() - timedelta(hours=1)).isoformat())
    assert "past due" in answer(world, "classmate", "student")
    assert teams(world) == [["ana", "ben"]]


def test_staff_move_people_without_losing_work(world):
    enrol(world, "ana", "ben", "cy", "dee")
    configure(world, teams={"formed_by": "staff", "max_size": 3})
    assert "instructor makes the teams" in invite(world, "ana", "ben")
    world.hand_in("cy", result(10))
    world.hand_in("ana", result(20))
    assert put_teams(world, ["ana", "ben", "cy"]).status_code == 200
    best = world.hand_in("cy", result(70))
    with world.database.write() as session:
        ids = {"submission_id": best.id, "assignment_id": world.assignment.id}
        session.add(Sheet(**ids, team_id=best.team_id, finished_at=utc_now()))
        session.flush()
        author = {"author_id": world.users["ta"].id, "changed_at": utc_now()}
        session.add(Mark(**ids, **author, kind=Kind.DEDUCTION, points=-5))
    marked = grade_of(world, "cy")
    assert marked not in (None, 70)
    world.hand_in("ben")

    assert "keep copies" in put_teams(world, ["cy"]).json["message"]
    put_teams(world, ["cy"], leavers_keep_work=True)
    world.grade_next(result(30))
    world.grade_next(result(30))
    own, old = ({each["id"] for each in submissions_of(world, it)} for it in ("cy", "ana"))
    assert (len(own), len(old), own & old) == (4, 4, set())
    assert grade_of(world, "cy") == grade_of(world, "ana") == marked
    later = world.hand_in("ana", result(40))
    assert world.program("cy").get(f"/api/submissions/{later.id}").status_code == 403

    put_teams(world, ["ana", "ben", "cy"])
    assert scores_of(world, "cy") == [10, 20, 70, 30, 40]
    assert put_teams(world, ["cy", "ben", "ana"]).json == {"changed": []}

    put_teams(world, ["cy", "dee"], leavers_keep_work=False)
    assert (scores_of(world, "dee"), scores_of(world, "ben")) == ([10], [20, 70, 30, 40])
    assert "Submission 4" in world.browser("ben").read(f"/submissions/{later.id}")
    for groups, message in [
        ([["ana", "ben", "cy", "dee"]], "the limit is 3"),
        ([["ana", "ben"], ["ana", "cy"]], "listed twice"),
        ([["ana", "ta"]], "is not a student"),
    ]:
        assert message in put_teams(world, *groups).json["message"]
    page = world.browser("ta").read(f"{world.assignment_url}/teams")
    assert "2 teams, and 2 students without one" in page
    assert "Dee dee Cy" in page


@on_sqlite
def test_each_way_of_making_teams_is_previewed(world):
    enrol(world, "ana", "ben", "cy", "dee", "eve")
    instructor = world.browser("instructor")

    def make(url, form):
        before = teams(world)
        preview = instructor.submit(url, form)
        groups = unescape(re.search(r'name="groups" value="(.*?)"', preview.text)[1])
        assert teams(world) == before
        saved = instructor.submit(f"{url.rpartition('/')[0]}/apply", {"groups": groups})
        assert "The teams are saved" in saved.text
        return json.loads(groups)

    url = f"{world.assignment_url}/teams"
    instructor.submit(url, {"formed_by": "staff", "max_size": 3})
    make(f"{url}/ticked", {"student": [world.users[it].id for it in ("ana", "eve")]})
    make(f"{url}/list", files(("groups.csv", b"login_id,group_name\nben,A\ncy,A\n")))
    make(f"{url}/random", {"size": 2})
    made = [["ana", "eve"], ["ben", "cy"], ["classmate", "dee", "student"]]
    assert teams(world) == made
    assert "already a team of 3" in instructor.submit(url, {"formed_by": "", "max_size": 3}).text

    settings = {"settings": '{"teams": {"formed_by": "staff", "max_size": 3}}'}
    program = world.program("instructor")
    second = program.post(f"/api{world.course_url}/assignments", data=folder_zip() | settings).json
    world.assignment_url = f"/assignments/{second['id']}"
    make(f"{world.assignment_url}/teams/copy", {"source": world.assignment.id})
    assert teams(world) == made
