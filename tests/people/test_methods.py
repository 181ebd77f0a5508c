from gradeline_server.sign_in import registry

from tests.people.support import CHOSEN, add_method, change, link_on, signed_in_as, stored
from tests.web.support import text_of

SECRET = "twenty letters or so"
PLUGIN = """
from gradeline_server.sign_in.hooks import Claim, PasswordKind, hookimpl

class Word(PasswordKind):
    key = "word"
    label = "Word of the day"
    word: str

    def check(self, username, password):
        return Claim(subject=username, username=username) if password == self.word else None

@hookimpl
def sign_in_kind():
    return Word
"""


def through_proxy(world, method, username, secret=SECRET):
    browser = world.browser()
    browser.submit(f"/sign-in/{method}")
    name = "Zoë".encode().decode("latin-1")
    headers = {"X-Remote-User": username, "X-Proxy-Secret": secret, "X-Name": name}
    browser.get(f"/sign-in/{method}/return", headers=headers)
    return signed_in_as(browser)


def test_a_header_counts_only_with_the_proxys_secret(world):
    assert "at least 20" in text_of(add_method(world, "header", {"secret": "short"})[1])
    options = {"secret": SECRET, "name_header": "X-Name"}
    method, _ = add_method(world, "header", options, trusts_usernames="y", creates_accounts="y")
    for username, secret in [("zoe", ""), ("zoe", "é"), ("(null)", SECRET), ("a,zoe", SECRET)]:
        assert through_proxy(world, method, username, secret) is None
    assert through_proxy(world, method, "Zoe") == "zoe" and stored(world, "zoe").name == "Zoë"

    admin, url = world.browser("admin"), f"/admin/sign-in/{method}"
    form = {"title": "Campus", "site_address": "https://grade.example.edu"}
    admin.submit(url, form | {"is_on": "y"})
    assert through_proxy(world, method, "zoe") == "zoe"
    assert "off before" in text_of(admin.submit(f"{url}/remove"))
    admin.submit(url, form)
    assert through_proxy(world, method, "zoe") is None
    assert "is removed" in text_of(admin.submit(f"{url}/remove"))


def test_with_passwords_off_only_administrators_have_them(world):
    admin = world.browser("admin")
    assert "nobody could sign in" in text_of(admin.submit("/admin/sign-in/password"))
    method, _ = add_method(world, "header", {"secret": SECRET}, trusts_usernames="y")
    assert through_proxy(world, method, "student") is None
    admin.submit("/admin/sign-in/password")
    assert world.browser().sign_in("student").status_code == 422
    assert world.browser().sign_in("admin").status_code == 302
    link = link_on(admin.submit(f"/admin/users/{world.users['ta'].id}/reset-link"))
    assert world.browser().submit(link, CHOSEN).status_code == 422
    assert through_proxy(world, method, "admin") is None

    change(world, "student", must_change_password=True)
    assert through_proxy(world, method, "student") == "student"
    assert stored(world, "student").password_hash is None


def test_an_installed_package_adds_a_kind(world, tmp_path, monkeypatch, request):
    (tmp_path / "word_of_the_day.py").write_text(PLUGIN)
    (about := tmp_path / "word-1.dist-info").mkdir()
    (about / "METADATA").write_text("Name: word\nVersion: 1\n")
    (about / "entry_points.txt").write_text("[gradeline.sign_in]\nword = word_of_the_day\n")
    monkeypatch.syspath_prepend(tmp_path)
    registry.kinds.cache_clear()
    request.addfinalizer(registry.kinds.cache_clear)
    add_method(world, "word", {"word": "swordfish"}, creates_accounts="y", trusts_usernames="y")
    browser = world.browser()
    assert browser.sign_in("ada", "herring").status_code == 422
    browser.sign_in("ada", "swordfish")
    assert signed_in_as(browser) == "ada"
