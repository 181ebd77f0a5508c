import subprocess
import sys
from pathlib import Path

import pytest
from gradeline_server.sign_in.checks import sign_in_checks
from gradeline_server.sign_in.hooks import Failure
from gradeline_server.sign_in.kinds.ldap import Ldap

from tests.people.support import add_method, signed_in_as, stored
from tests.support.waiting import free_port
from tests.web.support import text_of

PASSWORD = "pässword"
OPTIONS = {
    "base": "dc=edu",
    "bind_name": "cn=reader,dc=edu",
    "bind_password": "reading",
    "filter": "(objectClass=person)",
}


@pytest.fixture(scope="module")
def urls(authority):
    with authority.issue_cert("localhost").private_key_and_cert_chain_pem.tempfile() as pem:
        command = [sys.executable, Path(__file__).with_name("directory.py"), pem]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as directory:
            try:
                plain, starttls, ldaps = directory.stdout.readline().split()
                yield {
                    "plain": f"ldap://localhost:{plain}",
                    "starttls": f"ldap://localhost:{starttls}",
                    "ldaps": f"ldaps://localhost:{ldaps}",
                }
            finally:
                directory.kill()


@pytest.fixture
def trusted(authority, monkeypatch):
    with authority.cert_pem.tempfile() as path:
        monkeypatch.setenv("SSL_CERT_FILE", path)
        yield


@pytest.mark.parametrize("scheme", ["starttls", "ldaps"])
def test_only_the_right_password_of_a_matching_entry_passes(urls, trusted, scheme):
    ldap = Ldap(url=urls[scheme], **OPTIONS)
    claim = ldap.check(" ADA ", PASSWORD)
    assert (claim.username, claim.name, claim.address) == ("ada", "Ada Løvelace", "Ada@example.edu")
    assert claim.subject == b"5d1f".hex() and not claim.address_is_verified
    assert ldap.check("ada", "wrong") is None and ldap.check("ada", "") is None
    for username in ("nobody", "printer", "a*", "ada)(uid=ada"):
        assert ldap.check(username, PASSWORD) is None


def test_no_password_goes_to_an_unproven_server(urls, trusted, monkeypatch):
    for url in (urls["plain"], urls["ldaps"].replace("localhost", "127.0.0.1")):
        with pytest.raises(Failure):
            Ldap(url=url, **OPTIONS).probe()
    monkeypatch.delenv("SSL_CERT_FILE")
    for scheme in ("starttls", "ldaps"):
        with pytest.raises(Failure, match="certificate verify failed"):
            Ldap(url=urls[scheme], **OPTIONS).probe()


def test_signing_in_beside_passwords(world, urls, trusted):
    switches = {"trusts_usernames": "y", "creates_accounts": "y"}
    method, page = add_method(world, "ldap", OPTIONS | {"url": urls["ldaps"]}, **switches)
    assert "is saved" in text_of(page) and "reading" not in page.text
    ada, ta, namesake = world.browser(), world.browser(), world.browser()
    ada.sign_in("ada", PASSWORD)
    assert signed_in_as(ada) == "ada" and stored(world, "ada").email is None

    assert "has your username" in text_of(namesake.sign_in("ta", PASSWORD))
    ta.sign_in("ta")
    ta.submit(f"/account/sign-in/{method}", {"username": "ta", "password": PASSWORD})
    namesake.sign_in("ta", PASSWORD)
    assert signed_in_as(namesake) == "ta"

    guesser = world.browser()
    for _ in range(5):
        guesser.sign_in("ada", "guess")
    assert "Too many" in text_of(guesser.sign_in("ada", PASSWORD))


def test_a_directory_that_is_down_stops_no_other_method(world):
    _, page = add_method(world, "ldap", OPTIONS | {"url": f"ldaps://127.0.0.1:{free_port()}"})
    assert "does not work yet" in text_of(page)
    assert [check.ok for check in sign_in_checks(world.database)] == [False]
    assert world.browser().sign_in("student").status_code == 302
    assert "Campus didn't work" in text_of(world.browser().sign_in("ada", PASSWORD))
