import pytest
import requests

from tests.people.provider import running_provider
from tests.people.support import SITE, add_method, change, link_on, signed_in_as, stored
from tests.web.support import text_of

VERIFIED = {"email": "Ada@example.edu", "email_verified": True}


@pytest.fixture(scope="module")
def issuer():
    with running_provider() as url:
        yield url


class Provider:
    def __init__(self, world, issuer, **switches):
        options = {"issuer": f"{issuer}/", "client_id": "gradeline", "client_secret": "secret"}
        self.world, self.issuer = world, issuer
        self.id, page = add_method(world, "oidc", options, **switches)
        assert "is saved" in text_of(page) and f"{SITE}/sign-in/{self.id}/return" in page.text

    def answer(self, leaving, subject, claims, **form):
        """The address to which the provider sends the browser back."""
        requests.put(f"{self.issuer}/users/{subject}", json=claims).raise_for_status()
        url = leaving.headers["Refresh"].removeprefix("0; url=")
        reply = requests.post(url, {"sub": subject, **form}, allow_redirects=False)
        assert reply.headers["Location"].startswith(SITE) and "code_challenge=" in url
        return reply.headers["Location"].removeprefix(SITE)

    def sign_in(self, subject, claims, **form):
        """The username, or else the page."""
        browser = self.world.browser()
        back = self.answer(browser.submit(f"/sign-in/{self.id}", form), subject, claims)
        page = browser.get(back, follow_redirects=True)
        return signed_in_as(browser) or text_of(page)


def test_accounts_are_joined_only_on_an_address_that_both_sides_verified(world, issuer):
    provider = Provider(world, issuer, creates_accounts="y")
    change(world, "student", email="ada@example.edu")
    assert "can't be sure" in provider.sign_in("1", VERIFIED)
    change(world, "student", email_is_verified=True)
    for doubt in ({"email_verified": False}, {"email_verified": "false"}, {}):
        assert "can't be sure" in provider.sign_in("1", {"email": "ada@example.edu"} | doubt)
    assert provider.sign_in("1", VERIFIED) == "student"
    assert provider.sign_in("1", {"email": "renamed@example.edu"}) == "student"
    assert "belongs to another Campus account" in provider.sign_in("2", VERIFIED)


def test_strangers_get_accounts_only_as_the_administrator_allows(world, issuer):
    assert "no account here" in Provider(world, issuer).sign_in("1", VERIFIED)
    provider = Provider(world, issuer, creates_accounts="y")
    assert provider.sign_in("2", {"preferred_username": "admin"}) == "admin+oidc"
    rules = {"password_length": 10, "password_kinds": 1, "allowed_domains": "example.edu"}
    world.browser("admin").submit("/admin/accounts", rules)
    assert "address at example.edu" in provider.sign_in("3", VERIFIED | {"email": "a@example.com"})
    assert "doesn't vouch" in provider.sign_in("3", {"email": "ada@example.edu"})
    assert provider.sign_in("3", VERIFIED) == "ada@example.edu"


def test_an_invited_person_gets_the_invited_account(world, issuer):
    provider, admin = Provider(world, issuer), world.browser("admin")
    ada, bob = (
        link_on(admin.submit("/admin/users/new", {"username": name, "name": name} | form))
        for name, form in [
            ("ada", {"email": "ada@example.edu", "invite": ""}),
            ("bob", {"invite": ""}),
        ]
    )
    assert provider.sign_in("1", VERIFIED) == "ada" and stored(world, "ada").email_is_verified
    assert world.browser().get(ada).status_code == 410
    assert "Continue with Campus" in world.browser().read(bob)
    assert provider.sign_in("2", {}, invitation=bob.rpartition("/")[2]) == "bob"
    assert provider.sign_in("2", {}) == "bob"


def test_connecting_and_disconnecting(world, issuer):
    provider = Provider(world, issuer)
    url = f"/account/sign-in/{provider.id}"
    for name, message in [("ta", "now opens"), ("student", "already opens the account ta")]:
        browser = world.browser(name)
        back = provider.answer(browser.submit(url), "1", {})
        assert message in text_of(browser.get(back, follow_redirects=True))
    assert provider.sign_in("1", {}) == "ta"
    change(world, "ta", password_hash=None)
    world.users["ta"].password_hash = None
    assert "only way" in text_of(world.browser("ta").submit(f"{url}/disconnect"))
    user = f"/admin/users/{world.users['ta'].id}"
    world.browser("admin").submit(f"{user}/sign-in/{provider.id}/disconnect")
    assert "no account here" in provider.sign_in("1", {})


def test_an_answer_counts_only_in_the_browser_that_asked(world, issuer):
    provider = Provider(world, issuer, creates_accounts="y")
    own, other, url = world.browser(), world.browser(), f"/sign-in/{provider.id}"
    back = provider.answer(own.submit(url, {"next": "/account"}), "1", VERIFIED)
    assert "Start again" in other.read(back)
    other.submit(url)
    assert "didn't work" in text_of(other.get(back, follow_redirects=True))
    denied = provider.answer(other.submit(url), "1", VERIFIED, action="deny")
    assert "cancelled" in text_of(other.get(denied, follow_redirects=True))
    assert signed_in_as(other) is None and own.get(back).location == "/account"
