import re
from datetime import timedelta
from html import unescape

from gradeline_server.audit.models import AuditEntry
from gradeline_server.courses import sections
from gradeline_server.database import utc_now
from gradeline_server.marking.models import Release
from gradeline_server.regrade_requests.models import RegradeRequest, Window
from gradeline_server.regrade_requests.windows import end_of
from gradeline_server.regrading import services as regrading
from gradeline_server.teams.models import Forming
from gradeline_server.teams.regrouping import regroup
from gradeline_server.teams.settings import set_rule
from sqlalchemy import select, update

from tests.marking.support import (
    CODE,
    Marker,
    finding,
    hand_in,
    mails,
    prepare,
    styled,
)
from tests.people.support import change
from tests.staff.support import grade_of, release, work_off
from tests.web.support import on_sqlite, text_of


def set_window(world, **form):
    world.browser("instructor").submit(f"{world.assignment_url}/regrade-requests/window", form)


def offered(browser, url):
    found = re.findall(r'<option[^>]*value="(.*?)">(.*?)<', browser.get(url).text)
    return {unescape(label): key for key, label in found}


def newest(world, url):
    with world.database.read() as session:
        return f"{url}/{max(session.scalars(select(RegradeRequest.id)))}"


def test_the_window_ends_at_the_later_of_its_ends():
    now, day = utc_now(), timedelta(days=1)
    assert end_of(None, now) is None
    assert end_of(Window(days_after_release=3), None) is None
    assert end_of(Window(days_after_release=3, closes_at=now), None) == now
    assert end_of(Window(days_after_release=3, closes_at=now), now - day) == now + 2 * day
    assert end_of(Window(days_after_release=3, closes_at=now), now - 9 * day) == now


def test_a_team_asks_and_a_blind_ta_of_its_section_answers(world):
    prepare(world)
    change(world, "ta", email="ta@example.edu")
    ids = {who: user.id for who, user in world.users.items()}
    with world.database.write() as session:
        set_rule(session, world.assignment, Forming.STAFF, 2, actor_id=None)
        regroup(session, world.assignment, [[ids["student"], ids["classmate"]]], actor_id=None)
    submission = hand_in(world, findings=(finding(9),))
    marker = Marker(world, submission)
    comment = marker.add("deduction", "Quill, <b>why</b> five?", (1, 6), points=3)
    marker.finish()
    student, mate, ta = (world.browser(who) for who in ("student", "classmate", "ta"))
    url, queue = (
        f"{it}/regrade-requests" for it in (f"/submissions/{submission.id}", world.assignment_url)
    )
    form = {"item": f"comment-{comment}", "text": "Five is <i>given</i>. Zoë Quill"}
    assert "takes no regrade requests" in student.read(url)
    set_window(world, days=7)
    assert "once your grade is released" in student.read(url)
    assert student.submit(url, form).status_code == 422

    release(world)
    assert "Ask about this" in student.read(f"/submissions/{submission.id}")
    assert len(offered(student, url)) == 3
    assert "Say what you think" in text_of(student.submit(url, form | {"text": " "}))
    assert "<i>" not in student.submit(url, form).text
    assert "has a request already" in text_of(mate.submit(url, form))
    assert mails(world)[-1].recipient == "ta@example.edu" and queue in mails(world)[-1].body
    asked = newest(world, url)

    world.browser("instructor").submit(f"{world.assignment_url}/marking/blind", {"blind": "on"})
    for page in (queue, asked, f"/submissions/{submission.id}", marker.url):
        assert not re.search("Quill|Zoë|zquill7", ta.get(page).text), page
    for own, is_reached in [("B", False), ("A", True)]:
        with world.database.write() as session:
            sections.place(session, world.course.id, {ids["ta"]: [own], ids["student"]: ["A"]})
        assert (asked in ta.get(queue).text) == (ta.get(asked).status_code == 200) == is_reached

    answer = {"text": "You are right.", "strike": "y"}
    assert "Declining changes no mark" in text_of(
        ta.submit(asked, answer | {"decision": "decline"})
    )
    answer["decision"] = "grant"
    assert "are 1 points left" in text_of(ta.submit(asked, answer | {"points": "2"}))
    assert grade_of(world).score == 16
    sent = len(mails(world))
    assert "No request is waiting" in text_of(ta.submit(asked, answer))
    assert "The ta has already answered" in text_of(ta.submit(asked, answer | {"points": "1"}))
    assert grade_of(world, "classmate").score == 19 and "You are right." in mate.read(url)
    assert len(mails(world)) == sent + 2
    with world.database.read() as session:
        log = " ".join(session.scalars(select(AuditEntry.text)))
    assert "asked for a regrade" in log and "granted a regrade" in log and "from 7 to 10" in log

    step = {"item": offered(student, url)["Style"], "text": "Please"}
    student.submit(url, step)
    assert "is withdrawn" in text_of(mate.submit(f"{newest(world, url)}/withdraw"))
    with world.database.write() as session:
        session.execute(update(Release).values(released_at=utc_now() - timedelta(days=8)))
    assert "requests closed on" in text_of(student.submit(url, step))
    world.browser("instructor").submit(f"{world.assignment_url}/marking/withdraw")
    assert "five" not in (student.read(url) + student.read(f"/submissions/{submission.id}")).lower()


@on_sqlite
def test_a_correction_of_automatic_work_shows_at_once_but_no_other_mark_does(world):
    prepare(world, {"assignment.toml": b'title = "Meter"\n'})
    set_window(world, closes="2199-01-01T00:00")
    findings = (finding(9), finding(5, "Secret", visibility="hints"))
    result = styled({"Meter.java": CODE}, findings).model_copy(update={"provisional": False})
    for who, score in [("student", 9), ("classmate", 8)]:
        submission, browser = hand_in(world, who, result=result), world.browser(who)
        if who == "classmate":
            Marker(world, submission).add("comment", "Not yet released")
        url = f"/submissions/{submission.id}/regrade-requests"
        items = offered(browser, url)
        assert list(items) == ["Style", "Javadoc is missing. (Meter.java, line 9)"]
        browser.submit(url, {"item": list(items.values())[1], "text": "It is inherited."})
        answer = {"text": "So it is.", "strike": "y", "decision": "grant"}
        world.browser("ta").submit(newest(world, url), answer)
        assert world.program(who).get(f"/api/submissions/{submission.id}").json["score"] == score
        assert "Not yet released" not in browser.read(f"/submissions/{submission.id}")


def test_a_regrade_preview_names_who_could_be_paid_twice(world):
    prepare(world, {"assignment.toml": b'title = "Meter"\n'})
    set_window(world, closes="2199-01-01T00:00")
    before, after = (
        styled({"Meter.java": CODE}, findings).model_copy(update={"provisional": False})
        for findings in ((finding(9),), ())
    )
    hand_in(world, "classmate", result=before)
    url = f"/submissions/{hand_in(world, 'student', result=before).id}/regrade-requests"
    browser, instructor = world.browser("student"), world.browser("instructor")
    browser.submit(url, {"item": offered(browser, url)["Style"], "text": "The rule is wrong."})
    instructor.submit(newest(world, url), {"text": "It is.", "points": "1", "decision": "grant"})
    with world.database.write() as session:
        actor_id = world.users["instructor"].id
        regrade = regrading.start(session, world.assignment.id, actor_id=actor_id)
    work_off(world, lambda files: after)
    assert "delete them: Zoë Quill . " in instructor.read(f"/regrades/{regrade.id}")
