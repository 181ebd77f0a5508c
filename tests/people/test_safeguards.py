"""Usernames that a roster took, suspension, and secrets at rest."""

import pytest
from gradeline_server.backups import back_up, restore
from gradeline_server.database import Database
from gradeline_server.mail import sealing as mail_sealing
from gradeline_server.mail.server import MailServer, mail_server, set_mail_server
from gradeline_server.refusal import Refusal
from gradeline_server.settings import Settings
from gradeline_server.sign_in import sealing
from gradeline_server.sign_in.hooks import Claim
from gradeline_server.sign_in.joining import account_for
from gradeline_server.sign_in.models import Method
from gradeline_server.sign_in.registry import fault_of, load
from gradeline_server.sign_in.services import outside_methods

from tests.lti.platform import secret_on
from tests.people.support import change, stored
from tests.web.support import PASSWORD, files, on_sqlite, password_hash, text_of


def enrol(world, teacher, course, rows):
    form = files(("r.csv", f"Username,Email\n{rows}".encode())) | {"apply": "true"}
    assert world.program(teacher).post(f"/api/courses/{course.id}/roster", data=form).json["added"]


def campus(world, **switches):
    with world.database.write() as session:
        session.add(method := Method(kind="header", title="C", is_on=True, options={}, **switches))
    return method


def holder_of(world, username, **values):
    change(world, username, password_hash=password_hash(), **values)
    world.users[username] = stored(world, username)
    return world.browser(username)


@on_sqlite
def test_a_username_from_anothers_roster_gives_nothing_until_its_holder_shows_the_link(world):
    enrol(world, "outsider", world.other_course, "ada,thief@example.edu\nbob,bob@example.edu\ncy,")
    ada, bob = (holder_of(world, name, email_is_verified=True) for name in ("ada", "bob"))
    cy, instructor = holder_of(world, "cy"), world.browser("instructor")
    enrol(world, "instructor", world.course, "ada,ada@example.edu\nbob,bob@example.edu")
    instructor.submit(f"{world.course_url}/members", {"usernames": "cy", "role": "ta"})
    assert [each.get(world.course_url).status_code for each in (ada, bob, cy)] == [404, 200, 404]
    assert "Programming" not in ada.read("/") and "Meter" not in ada.read("/")

    link = secret_on(instructor.submit(f"{world.course_url}/invitations/{world.users['ada'].id}"))
    assert "Sign in to it" in text_of(cy.submit(link))
    assert ada.get(world.course_url).status_code == 404
    assert "Programming" in text_of(ada.submit(link))
    world.browser("admin").submit(f"/admin/users/{world.users['cy'].id}/proof")
    assert cy.get(f"{world.course_url}/members").status_code == 200


@on_sqlite
def test_the_schools_sign_in_proves_a_username_and_never_opens_a_taken_one(world):
    enrol(world, "outsider", world.other_course, "ada,\nbob,")
    enrol(world, "instructor", world.course, "ada,\nbob,")
    change(world, "bob", has_signed_in=True)
    method = campus(world, trusts_usernames=True)
    with world.database.write() as session:
        world.users["ada"] = account_for(session, method, Claim("1", "ada"))
        with pytest.raises(Refusal, match="can't be sure"):
            account_for(session, method, Claim("2", "bob"))
    assert world.browser("ada").get(world.course_url).status_code == 200


@on_sqlite
def test_suspension_closes_every_way_in_and_keeps_the_work(world):
    submission = world.hand_in("student")
    admin, student, program = (
        world.browser("admin"),
        world.browser("student"),
        world.program("student"),
    )
    url = f"/admin/users/{world.users['student'].id}"
    method = campus(world)
    change(world, "student", email="s@example.edu", email_is_verified=True)
    assert "is now suspended" in admin.submit(f"{url}/suspension", {"is_suspended": "yes"}).text
    assert (student.get("/").status_code, program.get("/api/courses").status_code) == (302, 401)
    assert "is suspended" in student.sign_in("student", PASSWORD).text
    with pytest.raises(Refusal, match="is suspended"), world.database.write() as session:
        account_for(session, method, Claim("1", address="s@example.edu", address_is_verified=True))
    with pytest.raises(Refusal, match="is suspended"):
        world.program("student")
    assert world.browser("ta").get(f"/submissions/{submission.id}").status_code == 200
    own = f"/admin/users/{world.users['admin'].id}/suspension"
    assert "your own account" in admin.submit(own, {"is_suspended": "yes"}).text
    admin.submit(f"{url}/suspension", {"is_suspended": "no"})
    assert world.browser("student").get("/").status_code == 200
    assert program.get("/api/courses").status_code == 401


def test_secrets_are_sealed_and_a_given_key_stays_out_of_backups(tmp_path):
    key, secret = "the operator's own key" * 2, "a secret in the clear"
    database = Database(settings := Settings(data_dir=tmp_path / "a", given_secret_key=key))
    with database.write() as session:
        session.add(Method(kind="header", title="Campus", is_on=True, options={"secret": secret}))
        server = MailServer(host="localhost", sender="a@example.edu", password=secret)
        set_mail_server(session, server, actor_id=None)
    for feature in (sealing, mail_sealing) * 2:
        feature.seal_stored(database)
    backup, _ = back_up(settings, tmp_path / "backup")
    assert secret.encode() not in backup.read_bytes() and key.encode() not in backup.read_bytes()
    restore(elsewhere := Settings(data_dir=tmp_path / "b"), backup)
    restored = Database(elsewhere)
    with restored.read() as session:
        (method,), server = outside_methods(session), mail_server(session)
    assert "another secret key" in fault_of(method, restored.vault)
    assert load(method, database.vault).secret.get_secret_value() == secret
    assert database.vault.unseal(server.password) == secret
    for each in (database, restored):
        each.close()
