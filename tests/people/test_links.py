import pytest
from gradeline_server.accounts import invitations, services
from gradeline_server.accounts.models import Link
from gradeline_server.accounts.policy import AccountPolicy
from gradeline_server.courses import services as courses
from gradeline_server.courses.models import Role
from gradeline_server.database import utc_now
from gradeline_server.refusal import Refusal
from sqlalchemy import update

from tests.people.support import CHOSEN, change, link_on, signed_in_as, stored
from tests.web.support import PASSWORD, text_of
from tests.web.test_accounts import secret_on

ADA = {"username": "ada", "name": "Ada", "email": " Ada@Example.EDU ", "invite": ""}
RULES = {"password_length": 10, "password_kinds": 1}


def test_a_mailed_invitation_works_once_and_proves_the_address(world, post):
    assert "/links/" not in world.browser("admin").submit("/admin/users/new", ADA).text
    link, ada = post.link_for("ada@example.edu"), world.browser()
    assert "This is for ada" in ada.read(link)
    assert "10 to 1000" in text_of(ada.submit(link, {"new": "short", "again": "short"}))
    ada.submit(link, CHOSEN)
    assert signed_in_as(ada) == "ada" and stored(world, "ada").email_is_verified
    assert world.browser().submit(link, CHOSEN).status_code == 410


def test_without_mail_staff_get_links_which_prove_no_address(world):
    admin, ada = world.browser("admin"), world.browser()
    first = link_on(admin.submit("/admin/users/new", ADA))
    url = f"/admin/users/{stored(world, 'ada').id}"
    second = link_on(admin.submit(f"{url}/invitation"))
    assert ada.get(first).status_code == 410
    ada.submit(second, CHOSEN)
    assert signed_in_as(ada) == "ada" and not stored(world, "ada").email_is_verified
    assert "already set up" in text_of(admin.submit(f"{url}/invitation"))
    assert "sends no mail" in ada.read("/forgot-password")

    reset = link_on(admin.submit(f"{url}/reset-link"))
    assert "Took a reset link for ada" in admin.read("/admin/audit")
    assert ada.get(reset).status_code == 200
    with world.database.write() as session:
        session.execute(update(Link).values(expires_at=utc_now()))
    assert ada.get(reset).status_code == 410


def test_an_instructor_gets_no_link_into_another_course(world):
    with world.app.app_context(), world.database.write() as session:
        user = services.add_user(session, "ada", password_hash=None, actor_id=None)
        courses.add_member(session, world.course, user, Role.STUDENT, actor_id=None)
        assert invitations.invite(session, user, actor=world.users["instructor"])
        courses.add_member(session, world.other_course, user, Role.TA, actor_id=None)
        with pytest.raises(Refusal, match="outside your courses"):
            invitations.invite(session, user, actor=world.users["instructor"])


def test_a_link_that_was_handed_out_opens_no_later_permission(world):
    admin = world.browser("admin")
    link = link_on(admin.submit("/admin/users/new", ADA))
    admin.submit(f"/admin/users/{stored(world, 'ada').id}/admin", {"is_admin": "yes"})
    assert world.browser().get(link).status_code == 410


def test_a_reset_ignores_the_host_header_and_ends_all_other_access(world, post):
    change(world, "student", email="s@example.edu", email_is_verified=True)
    change(world, "ta", email="ta@example.edu")
    old, program, browser = world.browser("student"), world.program("student"), world.browser()
    replies = {
        text_of(browser.submit("/forgot-password", {"account": each}, base_url="http://other.test"))
        for each in ("S@example.edu", "nobody@example.edu", "ta", "classmate")
    }
    assert len(replies) == 1
    browser.submit(post.link_for("s@example.edu"), CHOSEN)
    assert (signed_in_as(browser), signed_in_as(old)) == ("student", None)
    assert program.get("/api/account").status_code == 401


def test_nobody_can_fill_a_mailbox(world, post):
    change(world, "student", email="s@example.edu", email_is_verified=True)
    for _ in range(4):
        reply = world.browser().submit("/forgot-password", {"account": "student"})
    assert "Too many requests for mail" in text_of(reply) and len(post.collect()) == 3


def test_an_address_changes_only_when_its_owner_confirms(world, post):
    change(world, "student", email="old@example.edu", email_is_verified=True)
    change(world, "ta", email="new@example.edu")
    student, form = world.browser("student"), {"email": "new@example.edu", "current": PASSWORD}
    student.submit("/forgot-password", {"account": "student"})
    reset = post.link_for("old@example.edu")
    assert "isn't your" in text_of(student.submit("/account/address", form | {"current": "x"}))
    student.submit("/account/address", form)
    link = post.link_for("new@example.edu")
    assert world.browser().get(link).location == f"/sign-in?next={link}"
    assert world.browser("ta").submit(link).status_code == 403
    student.read(link)
    assert stored(world, "student").email == "old@example.edu"

    student.submit(link)
    assert (stored(world, "student").email, stored(world, "ta").email) == ("new@example.edu", None)
    assert [mail["To"] for mail in post.collect()] == ["old@example.edu"]
    assert student.get(reset).status_code == 410

    ta = world.browser("ta")
    ta.submit("/account/address", form)
    assert "student has this address" in text_of(ta.submit(post.link_for("new@example.edu")))


def test_signing_up(world, post):
    admin, browser = world.browser("admin"), world.browser()

    def sign_up(address):
        return text_of(browser.submit("/sign-up", {"email": address}))

    assert "closed" in sign_up("ada@example.edu")
    rules = {"allowed_domains": "@Example.edu, *.uni.ac.uk", "denied_domains": "alumni.example.edu"}
    assert "Write domains" in text_of(
        admin.submit("/admin/accounts", RULES | {"denied_domains": "edu"})
    )
    admin.submit("/admin/accounts", RULES | rules | {"registration": "y"})
    assert "at example.edu or uni.ac.uk" in sign_up("ada@notexample.edu")
    assert "can't sign up" in sign_up("ada@alumni.example.edu")
    assert post.collect() == []

    sign_up("o'hara@cs.example.edu")
    browser.submit(post.link_for("o'hara@cs.example.edu"), CHOSEN | {"name": "Ó Hara"})
    assert signed_in_as(browser) == "ohara@cs.example.edu"
    assert "on its way" in sign_up("o'hara@cs.example.edu")
    assert "new password" in browser.read(post.link_for("o'hara@cs.example.edu"))

    sign_up("late@example.edu")
    admin.submit("/admin/accounts", RULES)
    late = browser.submit(post.link_for("late@example.edu"), CHOSEN | {"name": "Late"})
    assert "closed" in text_of(late) and stored(world, "late@example.edu") is None


def test_a_password_that_staff_set_must_be_changed(world):
    reply = world.browser("admin").submit(f"/admin/users/{world.users['ta'].id}/password")
    ta, temporary = world.browser(), secret_on(reply)
    ta.sign_in("ta", temporary)
    assert ta.get(world.course_url).location == "/account"
    assert ta.submit("/account/tokens", {"label": "x"}, follow=False).location == "/account"
    same = dict.fromkeys(["current", "new", "again"], temporary)
    assert "Choose another" in text_of(ta.submit("/account", same))
    ta.submit("/account", same | CHOSEN)
    assert ta.get(world.course_url).status_code == 200


@pytest.mark.parametrize(
    ("password", "message"),
    [
        ("Short 1", "12 to 1000"),
        ("small letters only", "3 of these"),
        ("I am Lovelace", "username"),
    ],
)
def test_the_password_policy(password, message):
    policy = AccountPolicy(password_length=12, password_kinds=3)
    policy.check_password("Écoute bien ça", "lovelace@example.edu")
    with pytest.raises(Refusal, match=message):
        policy.check_password(password, "lovelace@example.edu")


def test_creating_courses_is_a_permission_apart(world):
    admin, program = world.browser("admin"), world.program("ta")
    assert not program.get("/api/account").json["may_create_courses"]
    admin.submit(f"/admin/users/{world.users['ta'].id}", {"name": "T", "may_create_courses": "y"})
    account = program.get("/api/account").json
    assert (account["may_create_courses"], account["is_admin"]) == (True, False)
    assert "ta may now create courses" in admin.read("/admin/audit")
