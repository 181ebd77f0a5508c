import re

from gradeline_server.accounts.models import User
from gradeline_server.assignments.services import add_assignment
from gradeline_server.courses import services as courses
from gradeline_server.courses.models import Role
from gradeline_server.lti.messages import CLAIM, MEMBERSHIP, Someone
from sqlalchemy import func, select

from tests.grades.support import folder
from tests.lti.platform import field, key, person, secret_on
from tests.people.support import change, stored
from tests.web.support import on_sqlite, text_of

pytestmark = on_sqlite


def test_an_instructor_links_and_chooses_and_a_student_comes_in(world, lms):
    student = world.browser()
    assert "has not linked" in text_of(lms.launch(student, person("ada")))
    frame = world.browser()
    ticket = field(lms.launch(frame, person("t", "Instructor"), lms.choosing()), "ticket")
    assert "code is wrong" in frame.post("/lti/choose", data={"ticket": ticket, "code": "x"}).text
    assert "Only the course's staff" in text_of(lms.launch(frame, person("ada"), lms.choosing()))

    form = {"ticket": field(lms.link(), "ticket"), "assignment": world.assignment.id}
    chosen = frame.post("/lti/choose", data=form)
    reply = lms.signed_by_site(field(chosen, "JWT"), lms.url)
    (item,) = reply["https://purl.imsglobal.org/spec/lti-dl/claim/content_items"]
    assert (item["title"], item["lineItem"]["scoreMaximum"]) == ("Meter", 100)
    assert reply["https://purl.imsglobal.org/spec/lti-dl/claim/data"] == "opaque"
    assert "Set-Cookie" not in chosen.headers
    assert frame.post("/lti/choose", data=form).status_code == 422

    for browser in (student, world.browser()):
        page = lms.launch(browser, person("ada"), {f"{CLAIM}custom": item["custom"]})
        assert page.request.path == world.assignment_url and "Ada" in page.text
        assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    with world.database.read() as session:
        assert session.scalar(select(func.count()).where(User.name == "Ada")) == 1
    assert "ada+lms" in student.read("/account/address")


def test_a_link_copied_to_the_next_term_opens_that_terms_assignment(world, lms):
    copy = add_assignment(world.database, world.other_course.id, folder(), actor_id=None)
    teacher, next_term = world.browser("outsider"), {f"{CLAIM}context": {"id": "next"}}
    code = secret_on(teacher.submit(f"/courses/{world.other_course.id}/lms"))
    asking = lms.launch(teacher, person("t", "Instructor"), next_term)
    assert "Is this your account?" in teacher.submit(asking.request.full_path, {"code": code}).text
    student = world.browser()
    assert lms.launch(student, person("ada"), next_term).request.path == f"/assignments/{copy.id}"
    assert student.get(world.assignment_url).status_code == 404


def test_a_bad_replayed_or_planted_launch_signs_nobody_in(world, lms):
    lms.link()
    browser, ada = world.browser(), person("ada")
    administrator = "http://purl.imsglobal.org/vocab/lis/v2/institution/person#Administrator"
    for changes in [
        {"aud": "another"},
        {"aud": [lms.client_id, "another"]},
        {"iss": "https://another.invalid"},
        {"nonce": "another"},
        {"exp": 1},
        {"sub": ""},
        {f"{CLAIM}context": None},
        {f"{CLAIM}resource_link": []},
        {f"{CLAIM}roles": [administrator]},
        {f"{CLAIM}deployment_id": "2"},
    ]:
        assert lms.launch(browser, ada, changes).status_code == 422, changes
    assert lms.launch(browser, ada, signer=key("another")).status_code == 422
    form = lms.answer(browser, ada)
    for broken in ({"id_token": "W10.W10.x"}, {"id_token": "x"}, {"state": "x"}):
        assert browser.post("/lti/launch", data=form | broken).status_code == 422
    victim = world.browser()
    assert "did not begin" in victim.post("/lti/launch", data=form, follow_redirects=True).text
    assert "used already" in browser.post("/lti/launch", data=form).text
    assert [each.get("/").status_code for each in (browser, victim)] == [302, 302]


def test_an_account_is_joined_only_by_its_owner_and_opens_only_the_course(world, lms):
    lms.link()
    change(world, "admin", email="root@example.edu", email_is_verified=True)
    with world.database.write() as session:
        courses.add_member(
            session, world.other_course, world.users["admin"], Role.TA, actor_id=None
        )
    browser = world.browser()
    asking = lms.launch(browser, person("mallory", email="Root@example.edu"))
    assert "looks like yours" in asking.text
    browser.submit(asking.request.full_path, {"answer": f"connect {world.users['admin'].id}"})
    assert browser.get("/").status_code == 302
    browser.submit(asking.request.full_path, {"answer": "new"})
    assert stored(world, "root+lms").email is None

    assert lms.connect("admin").request.path == world.assignment_url
    browser = world.browser()
    lms.launch(browser, person("admin"))
    assert "The admin" in browser.read("/") and "Databases" not in browser.read("/")
    assert browser.get(f"/courses/{world.other_course.id}").status_code == 404
    for url in ("/admin/users", "/account/address", "/join", f"{world.course_url}/settings"):
        assert browser.get(url).status_code == 403, url
    token = secret_on(browser.submit("/account/tokens", {"label": "laptop"}))
    program, headers = world.program(), {"Authorization": f"Bearer {token}"}
    listed = program.get("/api/courses", headers=headers).json["items"]
    assert [each["id"] for each in listed] == [world.course.id]
    assert program.get("/metrics", headers=headers).status_code == 403

    admin = world.browser("admin")
    url = re.search(r'href="(/admin/lms/\d+)"', admin.get("/admin/lms").text)[1]
    admin.submit(url, lms.settings() | {"title": "Moodle", "site_address": lms.site})
    assert browser.get("/").status_code == 302
    assert "turned off" in browser.get("/lti/login", query_string={"iss": lms.url}).text
    assert "No LMS is registered" in admin.submit(f"{url}/remove").text


def test_a_platform_registers_itself_once_with_an_administrators_address(world, lms):
    admin, frame = world.browser("admin"), world.browser()
    url = secret_on(admin.submit("/admin/lms", {"title": "New", "site_address": lms.site}))
    asks = f"&registration_token={lms.token}&openid_configuration={lms.url}/configuration"
    assert "used or too old" in frame.get(f"{url}x{asks}").text
    assert "calls itself" in frame.get(f"{url}{asks}?issuer=https://another.invalid").text
    assert "New is registered" in frame.get(url + asks).text
    assert lms.registered["redirect_uris"] == [f"{lms.site}/lti/launch"]
    assert "used or too old" in frame.get(url + asks).text
    by_hand = lms.settings() | {"title": "Canvas", "site_address": lms.site, "is_on": "y"}
    for changes, message in [
        ({}, "already has that issuer"),
        ({"client_id": "2", "login_url": "javascript:alert(1)"}, "must begin with https"),
        ({"client_id": "2"}, "The LMS is saved"),
    ]:
        assert message in admin.submit("/admin/lms/new", by_hand | changes).text


def test_canvas_calls_a_ta_an_instructor_too(shared_app):
    roles = [f"{MEMBERSHIP}#Instructor", f"{MEMBERSHIP}/Instructor#TeachingAssistant"]
    assert Someone(subject="1", roles=roles).role is Role.TA
