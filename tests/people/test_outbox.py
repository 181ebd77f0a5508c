import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta

import pytest
from aiosmtpd.smtp import AuthResult
from gradeline_server.database import Database, utc_now
from gradeline_server.mail import outbox
from gradeline_server.mail.checks import mail_check
from gradeline_server.mail.courier import deliver
from gradeline_server.mail.models import Mail
from gradeline_server.mail.server import fault_of, mail_server, set_mail_server
from gradeline_server.settings import Settings
from gradeline_server.vault import Vault
from sqlalchemy import select

from tests.people.support import PostOffice
from tests.support.waiting import free_port, wait_for
from tests.web.support import text_of


def write(database, *recipients, **options):
    with database.write() as session:
        for recipient in recipients:
            assert outbox.send(
                session, recipient, "Grüße\r\nBcc: x", "Ça va?\n.\nsecret", **options
            )


def test_mail_waits_for_a_server_that_is_down(world, post):
    post.__exit__()
    write(world.database, "ada@example.edu")
    assert post.collect() == []
    check, admin = mail_check(world.database), world.browser("admin")
    assert not check.ok and "Mails waiting: 1" in check.detail
    assert "Connection refused" in admin.read("/admin/mail")

    post.__enter__()
    admin.submit("/admin/mail/retry")
    (mail,) = post.collect()
    assert (mail["Subject"], mail["Bcc"]) == ("Grüße Bcc: x", None)
    assert mail.get_content().splitlines() == ["Ça va?", ".", "secret"]
    assert mail_check(world.database).ok
    with world.database.read() as session:
        assert session.scalar(select(Mail.body)) == ""


def test_mail_outlives_a_sender_that_died(world, post, monkeypatch):
    write(world.database, "ada@example.edu")
    with world.database.write() as session:
        claimed = outbox.claim(session)
    assert post.collect() == []
    monkeypatch.setattr(outbox, "utc_now", lambda: utc_now() + outbox.LEASE)
    assert [mail["Message-ID"] for mail in post.collect()] == [claimed.message_id]


def test_a_bad_mail_holds_up_no_other(world, post):
    post.refusals = {"gone@example.edu": "550 No such user", "full@example.edu": "452 Full"}
    write(world.database, "late@example.edu", within=timedelta(0))
    write(world.database, *post.refusals, "ada@example.edu")
    assert [mail["To"] for mail in post.collect()] == ["ada@example.edu"]
    page = world.browser("admin").read("/admin/mail")
    for state in ("Given up 550 No such user", "Waiting 452 Full", "Given up It expired", "Sent"):
        assert state in page


def test_several_senders_send_each_mail_once(world, post):
    recipients = [f"s{number}@example.edu" for number in range(10)]
    write(world.database, *recipients)
    with ThreadPoolExecutor() as pool:
        list(pool.map(deliver, [world.database] * 3))
    assert sorted(mail["To"] for mail in post.mails) == recipients


@pytest.mark.filterwarnings("ignore:Requiring AUTH", "ignore:Session.login_data")
@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_the_password_goes_only_to_a_trusted_server(security, authority, monkeypatch, tmp_path):
    vault = Vault(Settings(data_dir=tmp_path))
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    seen = []

    def authenticator(server, session, envelope, mechanism, data):
        seen.append(data.password)
        return AuthResult(success=data.password == b"right", handled=False)

    tls = {"tls_context" if security == "starttls" else "ssl_context": context}
    options = {"authenticator": authenticator, "auth_required": True, "auth_require_tls": False}
    with PostOffice(**tls, **options) as office, authority.cert_pem.tempfile() as trusted:

        def fault(password):
            server = office.settings(security=security, username="u", password=vault.seal(password))
            return fault_of(server, vault)

        assert "certificate verify failed" in fault("right") and seen == []
        monkeypatch.setenv("SSL_CERT_FILE", trusted)
        assert "535" in fault("wrong")
        assert fault("right") is None


def test_an_administrator_sets_up_mail(world):
    admin = world.browser("admin")
    assert "links to hand out" in mail_check(world.database).detail
    with PostOffice(world) as office:
        form = office.settings().model_dump() | {"site_address": "https://grade.example.edu/"}
        for mistake, message in [
            ({"site_address": "grade.example.edu"}, "Give only http"),
            ({"sender": "grader"}, "is not a mail address"),
            ({"port": free_port(), "username": "u", "password": "hunter2"}, "mail will wait"),
            ({"username": "u"}, "AUTH extension not supported"),
        ]:
            assert message in text_of(admin.submit("/admin/mail/server", form | mistake))
        with world.database.read() as session:
            stored = mail_server(session).password
        assert "hunter2" not in stored and world.database.vault.unseal(stored) == "hunter2"
        assert "hunter2" not in admin.get("/admin/mail/server").text + admin.read("/admin/audit")
        assert "server answers" in text_of(admin.submit("/admin/mail/server", form))
        admin.submit("/admin/mail", {"recipient": "ada@example.edu"})
        assert [mail["To"] for mail in office.collect()] == ["ada@example.edu"]
    assert "No mail server is set" in text_of(admin.submit("/admin/mail/off"))


def test_a_running_server_empties_the_outbox(server, tmp_path):
    with PostOffice() as office, closing(Database(Settings(tmp_path / "data"))) as database:
        with database.write() as session:
            set_mail_server(session, office.settings(), actor_id=None)
        write(database, "ada@example.edu")
        wait_for(lambda: office.mails)
        assert office.mails[0]["To"] == "ada@example.edu"
