import re
from datetime import timedelta

import pytest
from gradeline_server.accounts import throttle
from gradeline_server.accounts.models import ApiToken, SignIn, User
from gradeline_server.database import utc_now
from sqlalchemy import select, update

from tests.web.support import PASSWORD, World, text_of

NEW_PASSWORD = "a quite new password"


def secret_on(response):
    return re.search(r'class="secret">(.*?)<', response.text)[1]


def at(address):
    return {"environ_overrides": {"REMOTE_ADDR": address}}


def is_signed_in(browser):
    return browser.get("/").status_code == 200


def test_signing_in_returns_to_the_page_and_signing_out_kills_the_cookie(world):
    browser = world.browser()
    sign_in = browser.get(world.assignment_url).location
    assert browser.sign_in(" Student ", url=sign_in).location == world.assignment_url
    copied = world.browser()
    copied.set_cookie("gradeline", browser.get_cookie("gradeline").value)
    assert is_signed_in(copied)
    browser.submit("/sign-out")
    assert not is_signed_in(browser) and not is_signed_in(copied)


def test_a_wrong_password_and_an_unknown_name_read_alike(world):
    with world.database.write() as session:
        session.execute(update(User).filter_by(username="ta").values(password_hash=None))
    replies = [world.browser().sign_in(name, "wrong") for name in ("student", "nobody", "ta")]
    assert {reply.status_code for reply in replies} == {422}
    assert len({text_of(reply) for reply in replies}) == 1
    assert world.browser().sign_in("a\0b").status_code == 422


def test_signing_in_never_leads_to_another_site(world):
    for target in (
        "//a.test",
        "https://a.test",
        "/%5Ca.test",
        "/%09/a.test",
        "javascript:1",
        "/%0A",
    ):
        assert world.browser().sign_in("student", url=f"/sign-in?next={target}").location == "/"


def test_a_sign_in_expires(world):
    browser = world.browser("student")
    with world.database.write() as session:
        session.execute(update(SignIn).values(expires_at=utc_now()))
    assert not is_signed_in(browser)


def test_changing_the_password_signs_out_the_other_browsers(world):
    here, elsewhere = world.browser("student"), world.browser("student")
    form = {"current": PASSWORD, "new": NEW_PASSWORD, "again": NEW_PASSWORD}
    for mistake, message in [
        ({"current": "wrong"}, "isn't your current password"),
        ({"again": "another password"}, "differ"),
        ({"new": "short", "again": "short"}, "10 to 1000 characters"),
    ]:
        assert message in text_of(here.submit("/account", form | mistake))
    assert is_signed_in(elsewhere)

    assert "is changed" in text_of(here.submit("/account", form))
    assert is_signed_in(here) and not is_signed_in(elsewhere)
    assert world.browser().sign_in("student").status_code == 422
    assert world.browser().sign_in("student", NEW_PASSWORD).status_code == 302
    with world.database.read() as session:
        assert session.get(User, world.users["student"].id).password_hash.startswith("$argon2id$")


def test_a_token_is_shown_once_stored_hashed_and_revoked_only_by_its_owner(world):
    browser = world.browser("student")
    token = secret_on(browser.submit("/account/tokens", {"label": "laptop"}))
    assert token not in browser.read("/account/tokens")
    with world.database.read() as session:
        stored = session.scalars(select(ApiToken)).one()
    assert token not in str(vars(stored))

    def status():
        headers = {"Authorization": f"Bearer {token}"}
        return world.program().get("/api/courses", headers=headers).status_code

    world.browser("classmate").submit(f"/account/tokens/{stored.id}/revoke")
    assert status() == 200
    browser.submit(f"/account/tokens/{stored.id}/revoke")
    assert status() == 401


def test_an_administrator_adds_a_user(world):
    admin = world.browser("admin")
    password = secret_on(admin.submit("/admin/users/new", {"username": "Ada", "name": "Ada <b>"}))
    assert world.browser().sign_in("ada", password).status_code == 302
    assert "Ada &lt;b&gt;" in admin.get("/admin/users?q=ADA").text
    assert "Nothing matches" in admin.read("/admin/users?q=%25")
    for username, message in [("ADA", "is taken"), ("a b", "A username has")]:
        reply = admin.submit("/admin/users/new", {"username": username, "name": "x"})
        assert message in text_of(reply)


def test_a_reset_ends_all_access(world):
    browser, program = world.browser("student"), world.program("student")
    reply = world.browser("admin").submit(f"/admin/users/{world.users['student'].id}/password")
    assert not is_signed_in(browser)
    assert program.get("/api/courses").status_code == 401
    assert world.browser().sign_in("student", secret_on(reply)).status_code == 302


def test_the_site_keeps_an_administrator(world):
    admin = world.browser("admin")

    def set_admin(name, value):
        return admin.submit(f"/admin/users/{world.users[name].id}/admin", {"is_admin": value})

    assert "needs an administrator" in text_of(set_admin("admin", "no"))
    set_admin("ta", "yes")
    set_admin("admin", "no")
    assert admin.get("/admin").status_code == 403
    assert "admin is no longer an administrator" in world.browser("ta").read("/admin/audit")


def test_a_guesser_is_stopped_and_the_student_and_the_lab_are_not(world):
    guesser = world.browser()
    for _ in range(5):
        assert "don't match" in text_of(guesser.sign_in("student", "guess", **at("192.0.2.1")))
    assert "Too many" in text_of(guesser.sign_in("STUDENT", **at("192.0.2.1")))
    assert world.browser().sign_in("student", **at("192.0.2.2")).status_code == 302
    assert world.browser().sign_in("classmate", **at("192.0.2.1")).status_code == 302


def fail(world, username, addresses, when):
    with world.database.write() as session:
        for address in addresses:
            throttle.begin_attempt(session, throttle.buckets_for(username, address, None), when)


def test_many_guessers_lock_out_only_new_browsers_and_only_for_minutes(world):
    own = world.browser()
    own.sign_in("student")
    own.submit("/sign-out")
    now = utc_now()
    fail(world, "student", [f"192.0.2.{n}" for n in range(40)], now)

    assert "Too many" in text_of(world.browser().sign_in("student"))
    assert own.sign_in("student").status_code == 302
    with pytest.raises(throttle.Throttled):
        fail(world, "student", ["198.51.100.1"], now + timedelta(minutes=4))
    fail(world, "student", ["198.51.100.1"], now + timedelta(minutes=5))


def test_an_ipv6_network_is_one_address(world):
    with pytest.raises(throttle.Throttled):
        fail(world, "student", [f"2001:db8::{n}" for n in range(6)], utc_now())


def test_cookies_are_safe_behind_a_tls_proxy(make_app):
    world = World(make_app(public_url="https://grade.test", proxies=1))

    def sign_in(password, client):
        headers = {"X-Forwarded-Proto": "https", "X-Forwarded-For": f"203.0.113.9, {client}"}
        headers["Referer"] = "https://grade.test/sign-in"
        return world.browser().sign_in(
            "student", password, base_url="http://grade.test", headers=headers
        )

    for _ in range(5):
        sign_in("guess", "192.0.2.1")
    assert "Too many" in text_of(sign_in(PASSWORD, "192.0.2.1"))
    reply = sign_in(PASSWORD, "192.0.2.2")
    cookies = reply.headers.getlist("Set-Cookie")
    assert len(cookies) == 2
    for cookie in cookies:
        assert cookie.startswith("__Host-")
        assert all(flag in cookie for flag in ("Secure", "HttpOnly", "SameSite="))
    assert "max-age" in reply.headers["Strict-Transport-Security"]


def test_forwarded_addresses_are_ignored_unless_a_proxy_is_declared(world):
    for n in range(6):
        reply = world.browser().sign_in("ta", "guess", headers={"X-Forwarded-For": f"192.0.2.{n}"})
    assert "Too many" in text_of(reply)
