"""Two students form a team, sit an exam, and look back at their attempts."""

from base64 import b64decode
from datetime import timedelta

from gradeline_sdk import Visibility
from gradeline_server.database import utc_now
from gradeline_server.exams.collecting import collect
from gradeline_server.exams.models import Exam, ExamStart
from playwright.sync_api import expect

from tests.browser.accessibility import barriers
from tests.browser.test_pages import sign_in, world  # noqa: F401
from tests.support.waiting import wait_for
from tests.teams.support import submissions_of
from tests.teams.test_history import attempt
from tests.web.support import folder_zip

STATEMENT = r"""Parking costs $5 and $10. Sort in $O(n \log n)$, for $x \in \mathbb{R}$.

$$
f(n) = \begin{cases} 1 & \text{if } n < 2 \\ \sum_{i=1}^{n} \frac{\sqrt{i}}{2} & \text{otherwise} \end{cases}
$$
"""  # noqa: E501


def test_a_team_sits_an_exam(world, open_page):  # noqa: F811
    url = world.url + world.assignment_url
    form = folder_zip({"statement.md": STATEMENT.encode()})
    world.program("instructor").put(f"/api{world.assignment_url}/files", data=form)
    instructor, student = open_page(), open_page(viewport={"width": 375, "height": 700})
    sign_in(instructor, f"{url}/teams", "instructor")
    instructor.get_by_label("Teams", exact=True).select_option("students")
    instructor.get_by_role("button", name="Save").click()
    instructor.get_by_role("link", name="Exam").click()
    instructor.get_by_label("Time limit").fill("60")
    instructor.get_by_label("Allowed addresses").fill("127.0.0.0/8")
    instructor.get_by_label("only from the editor").check()
    instructor.get_by_role("button", name="Save").click()
    expect(instructor.get_by_role("region", name="Sittings")).to_contain_text("Not yet")

    world.browser("classmate").submit(
        f"{world.assignment_url}/team/invitations", {"who": "student"}
    )
    sign_in(student, f"{url}/team", "student")
    student.get_by_role("button", name="Accept").click()
    student.get_by_role("link", name="Assignment", exact=True).click()
    expect(student.get_by_text("This is a timed exam")).to_be_visible()
    student.on("dialog", lambda dialog: dialog.accept())
    student.get_by_role("button", name="Start the exam").click()
    expect(student.get_by_role("timer")).to_contain_text("59:")
    expect(student.locator("math mfrac")).to_be_visible()
    expect(student.locator(".prose")).to_contain_text("costs $5 and $10")
    assert barriers(student) == []

    student.clock.install()
    student.goto(f"{url}/editor")
    student.locator("#code").get_by_role("textbox").click()
    student.keyboard.type("// last words")
    with world.database.write() as session:
        start = session.get_one(ExamStart, (world.assignment.id, world.users["student"].id))
        start.started_at = utc_now() - timedelta(minutes=60)
    student.clock.fast_forward("01:01")
    expect(student.get_by_role("timer")).to_have_text("Your time is up.")
    wait_for(
        lambda: (
            "last words"
            in world.browser("student").get(f"{world.assignment_url}/editor/state").text
        )
    )
    with world.database.write() as session:
        session.get_one(Exam, world.assignment.id).made_at -= timedelta(hours=1)
    collect(world.database, utc_now() + timedelta(minutes=1))
    [collected] = submissions_of(world, "student")
    sent = world.program("ta").get(f"/api/submissions/{collected['id']}/files").json["files"]
    assert b"// last words" in b64decode(sent["Meter.java"])

    world.grade_next(attempt(37, Visibility.HINTS, "int a;\nint b;\n", adds="failed", b="passed"))
    world.hand_in("classmate", attempt(73, Visibility.HINTS, "int a;\nint c;\n", adds="passed"))
    student.goto(f"{url}/submissions")
    expect(student.get_by_text("The factors, by submission")).to_be_visible()
    assert barriers(student) == []
    student.get_by_role("button", name="Compare").click()
    expect(student.locator("ins")).to_have_text("+int c;")
    assert barriers(student) == []

    instructor.reload()
    instructor.get_by_role("link", name="Teams").click()
    instructor.get_by_role("checkbox", name="The classmate").check()
    instructor.get_by_role("button", name="Let each work alone").click()
    instructor.get_by_label("They did that work too").check()
    instructor.get_by_role("button", name="Save these teams").click()
    expect(instructor.get_by_text("0 teams, and 2 students without one")).to_be_visible()
