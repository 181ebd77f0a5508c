"""The gradebook, rulings, exports and the dashboard, as their readers get them."""

import io
import re
import zipfile
from datetime import timedelta
from html import unescape

from gradeline_sdk import Visibility
from gradeline_server.assignments.models import Assignment
from gradeline_server.assignments.services import add_assignment
from gradeline_server.courses import sections
from gradeline_server.courses.models import Course, Member
from gradeline_server.dashboard import handlers
from gradeline_server.dashboard.models import ResultFacts
from gradeline_server.database import utc_now
from gradeline_server.discovery import functions_named
from gradeline_server.grades.changes import stamp_of
from gradeline_server.grades.copying import copy_to_course
from gradeline_server.grades.scheme import scheme_of
from gradeline_server.marking.models import MarkingSettings
from gradeline_server.submissions.models import TeamMember
from openpyxl import load_workbook
from sqlalchemy import delete

from tests.grades.support import folder, grade_of, publish, scored, work
from tests.web.support import counted_queries, on_sqlite, text_of


def rule(world, kind, points="", name="student", **more):
    url = f"{world.assignment_url}/grade/{world.users[name].id}"
    form = {"kind": kind, "points": points, "reason": "<b>Agreed</b>", **more}
    return world.browser("instructor").submit(url, form)


def add(world, title, due_at=None):
    return add_assignment(
        world.database, world.course.id, folder(title=title), due_at, actor_id=None
    )


def links(response):
    """The address of each bar, by its text."""
    found = re.findall(
        r'<a href="([^"]*dashboard/submissions[^"]*)"[^>]*>(.*?)</a>', response.text, re.S
    )
    return {
        " ".join(unescape(re.sub("<.*?>", " ", text)).split()): unescape(url) for url, text in found
    }


def archive(browser, url):
    return zipfile.ZipFile(io.BytesIO(browser.get(url).data))


def test_rulings_reach_a_student_only_once_released(world):
    publish(world)
    submission = world.hand_in("student", scored(70))
    student, instructor = world.browser("student"), world.browser("instructor")
    pages = [f"{world.course_url}/grades", f"{world.assignment_url}/grade", world.course_url]
    pages.append(f"/submissions/{submission.id}")
    before, now = [student.read(each) for each in pages], utc_now()

    def stamp():
        with world.database.read() as session:
            return stamp_of(session, world.assignment, now)

    stamps = [stamp()]
    for points in ("101", "-1", "nan", "1e9", "", "1.234"):
        assert rule(world, "override", points).status_code == 422
    assert rule(world, "override", "5", reason=" ").status_code == 422
    assert rule(world, "override", "5", name="ta").status_code == 404
    assert stamp() == stamps[0]
    page = text_of(rule(world, "adjustment", "−2,5"))
    assert "Adjusted for this student: <b>Agreed</b> −2.5" in page and "now sees: 70 / 100" in page
    assert [student.read(each) for each in pages] == before

    url = f"{world.assignment_url}/grade/{world.users['student'].id}"
    instructor.submit(f"{url}/release")
    stamps.append(stamp())
    assert all("67.5 / 100" in student.read(each) for each in pages[:2])
    rule(world, "override", "105", is_bonus="y")
    assert grade_of(world).score == 105
    rule(world, "excuse")
    assert "Left out: excused" in student.read(pages[0])
    for kind in ("excuse", "override"):
        instructor.submit(f"{url}/lift", {"kind": kind})
    assert grade_of(world).score == 67.5
    log = instructor.read(f"{world.course_url}/audit")
    assert "gave student an override of 105 (<b>Agreed</b>)" in log

    stamps.append(stamp())
    world.hand_in("classmate")
    stamps.append(stamp())
    world.grade_next(scored(1))
    assert len({*stamps, stamp()}) == 5


@on_sqlite
def test_settings_shape_the_book_its_exports_and_a_copy(world):
    publish(world)
    world.hand_in("student", scored(88))
    world.hand_in("classmate", scored(37, visibility=Visibility.HIDDEN))
    missed = add(world, "=Missed", utc_now() - timedelta(days=1))
    secret = add(world, "Surprise")
    with world.database.write() as session:
        session.get_one(Assignment, secret.id).opens_at = utc_now() + timedelta(days=1)
        session.get_one(Member, (world.course.id, world.users["student"].id)).student_id = "0042"
    instructor, book = world.browser("instructor"), f"{world.course_url}/gradebook"
    assert "The student student 44% so far" in instructor.read(book)

    form = {"categories-0-title": "", "categories-1-title": "Labs", "categories-1-weight": "40"}
    form |= {"categories-1-drops": "1", "letters": "A 88\nF 0", "shows_totals": "y"}
    form |= {f"assignment_{each.id}-category": "1" for each in (world.assignment, missed)}
    twice = {"categories-0-title": "labs", "categories-0-weight": "1"}
    for wrong in ({"categories-1-weight": "0"}, {"categories-1-drops": "0.5"}, twice):
        refused = instructor.submit(f"{book}/settings", form | wrong)
        assert refused.status_code == 422 and 'role="alert"' in refused.text
    page = text_of(instructor.submit(f"{book}/settings", form))
    assert "88% A 0 missing dropped 88" in page and "in no total: Surprise" in page

    rows = list(load_workbook(io.BytesIO(instructor.get(f"{book}.xlsx").data)).active.values)
    assert rows[0][5:8] == ("=Missed (100)", "Meter (100)", "Surprise (100)")
    assert rows[2][2] == "0042" and rows[2][5:11] == (0, 88, None, 88, 88, "A")

    own = world.browser("classmate").read(f"{world.course_url}/grades")
    reply = world.program("classmate").get(f"/api{world.course_url}/grades").json
    assert "Withheld" in own and not re.search("37|Surprise|Dropped", own)
    assert [each["score"] for each in reply["items"][0]["grades"]] == [0, None]
    assert (len(reply["items"]), reply["items"][0]["total_percent"]) == (1, 0)

    del form["shows_totals"]
    form |= {"categories-0-weight": "", "categories-0-drops": ""}
    instructor.submit(f"{book}/settings", form)
    assert "Total" not in world.browser("student").read(f"{world.course_url}/grades")

    with world.database.write() as session:
        copy = Course(title="Next term")
        session.add(copy)
        session.flush()
        assert copy_to_course in functions_named("copying", "copy_to_course")
        copy_to_course(session, world.course, copy, {missed.id: 901, secret.id: 902})
        copied = scheme_of(session, copy.id)
    assert (copied.category_of(901).drop_lowest, copied.category_of(902)) == (1, None)
    assert (copied.letter_for(88), copied.shows_totals) == ("A", False)


@on_sqlite
def test_a_ta_gets_only_their_sections_and_no_names_when_blind(world):
    publish(world)
    for name, score in [("student", 61), ("student", 41), ("classmate", 92), ("ta", 5)]:
        world.hand_in(name, scored(score, "adds"))
    ta, zip_url = world.browser("ta"), f"{world.assignment_url}/submissions.zip"
    counting = archive(ta, zip_url)
    assert counting.namelist() == ["index.csv", "student/Meter.java", "classmate/Meter.java"]
    assert counting.read("student/Meter.java").endswith(b"// 1")
    assert "student/2/Meter.java" in archive(ta, f"{zip_url}?attempts=all").namelist()
    urls = [f"{world.course_url}/gradebook", f"{world.course_url}/gradebook.csv"]
    urls += [f"{world.assignment_url}/{each}" for each in ("scores", "dashboard/submissions")]

    with world.database.write() as session:
        placed = {"ta": ["Lab 1"], "student": ["Lab 1"], "classmate": ["Lab 2"]}
        sections.place(session, world.course.id, {world.users[k].id: v for k, v in placed.items()})
    assert all("The student" in page and "classmate" not in page for page in map(ta.read, urls))
    assert "0 of 1 pass" in ta.read(f"{world.assignment_url}/dashboard")
    assert archive(ta, zip_url).namelist() == ["index.csv", "student/Meter.java"]

    with world.database.write() as session:
        session.merge(
            MarkingSettings(assignment_id=world.assignment.id, blind=True, rubric_file={})
        )
    assert not any("61" in ta.read(each) for each in urls[:2])
    assert all("Anonymous" in page and "The student" not in page for page in map(ta.read, urls[2:]))
    assert "Anonymous" in ta.read(f"{urls[2]}?q=nobody")
    masked = archive(ta, zip_url)
    assert "student" not in str(masked.namelist()) + masked.read("index.csv").decode()
    for page in ("grade", "students"):
        url = f"{world.assignment_url}/{page}/{world.users['student'].id}"
        assert ta.get(url).status_code == 403
    assert "61" in world.browser("instructor").read(urls[0])


def test_each_bar_of_the_dashboard_leads_to_its_submissions(world, monkeypatch):
    publish(world)
    ta, url = world.browser("ta"), f"{world.assignment_url}/dashboard"
    assert "No student has submitted yet" in ta.read(url)
    for score in (20, 70, 60, 70):
        world.hand_in("student", scored(score, "adds"))
    assert "Not started 1 Stuck 0" in ta.read(url)
    with counted_queries(world) as few:
        world.hand_in("student", scored(70, "adds"))
        few.clear()
        assert "Stuck 1" in ta.read(url)
    world.hand_in("classmate", scored(0, "adds", "rolls over", error="'x2' undeclared\nhere"))
    world.hand_in("ta", scored(100))
    with counted_queries(world) as more:
        page = ta.get(url)
    assert len(more) == len(few)

    bars = links(page)
    expected = {
        "adds 0 of 2 pass": ["The classmate, submission 1", "The student, submission 5"],
        "rolls over 1 of 2 pass": ["The classmate, submission 1"],
        "stops at zero 2 of 2 pass": [],
        "… undeclared 1": ["The classmate, submission 1"],
        "70% to under 80%: 1 1 70+": ["The student, submission 5"],
    }
    listed = re.compile(r"The \w+, submission \d")
    assert {bar: listed.findall(ta.read(bars[bar])) for bar in expected} == expected
    assert sum(len(listed.findall(ta.read(it))) for it in bars.values() if "since" in it) == 6
    for query in ("band=10", "since=1", "since=1&until=99999999999999999999", "failed=x"):
        assert ta.get(f"{url}/submissions?{query}").status_code == 400

    with world.database.write() as session:
        session.execute(delete(ResultFacts))
    assert "2 earlier results are still being read" in ta.read(url)
    monkeypatch.setattr(handlers, "RESULTS_PER_JOB", 3)
    work(world, kinds=[handlers.FACTS])
    assert ta.read(url) == text_of(page)


@on_sqlite
def test_one_member_is_adjusted_and_an_override_needs_no_marks(world):
    publish(world)
    submission = world.hand_in("student", scored(70))
    with world.database.write() as session:
        own = {"assignment_id": world.assignment.id, "team_id": submission.team_id}
        session.add(TeamMember(**own, user_id=world.users["classmate"].id))
    rule(world, "adjustment", "-10", name="classmate")
    assert [grade_of(world, it, staff=True).score for it in ("student", "classmate")] == [70, 60]
    instructor = world.browser("instructor")
    names = archive(instructor, f"{world.assignment_url}/submissions.zip").namelist()
    assert names == ["index.csv", "classmate+student/Meter.java"]

    publish(world, points=80, manual=20)
    world.hand_in("student", scored(75, points=80, manual=20))
    release = f"{world.assignment_url}/grade/{world.users['student'].id}/release"
    assert "Not released: first finish" in text_of(instructor.submit(release))
    rule(world, "override", "50")
    instructor.submit(release)
    assert [grade_of(world, it).score for it in ("student", "classmate")] == [50, 75]
