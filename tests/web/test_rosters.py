import re

from gradeline_server.accounts.models import User
from gradeline_server.accounts.services import add_user
from gradeline_server.mail.models import Mail
from gradeline_server.mail.server import MailServer, set_mail_server
from sqlalchemy import select

from tests.web.support import counted_queries, files, result, text_of

ROSTER = "Username,Name,ID,Section\nstudent,Other Name,007,Lab 1\nnew,=New One,008,Lab 2\n"


def send(world, text, **fields):
    form = files(("roster.csv", text.encode())) | {"apply": "true"} | fields
    reply = world.program("instructor").post(f"/api{world.course_url}/roster", data=form)
    assert reply.status_code == 201, reply.json
    return reply.json


def members(world):
    items = world.program("instructor").get(f"/api{world.course_url}/members").json["items"]
    return {it["username"]: (it["role"], it["student_id"], it["sections"]) for it in items}


def confirm(browser, preview, **form):
    fingerprint = re.search(r'name="fingerprint" value="(\w+)"', preview.text)[1]
    return text_of(browser.submit(preview.request.path, {"fingerprint": fingerprint, **form}))


def test_the_preview_changes_nothing_and_the_import_does_what_it_showed(world):
    world.hand_in("classmate", result(75))
    instructor, before = world.browser("instructor"), members(world)
    preview = instructor.submit(f"{world.course_url}/roster", {"pasted": ROSTER})
    assert "To add 1 To change 1 Unchanged 0 Not in the roster 1" in text_of(preview)
    assert members(world) == before
    assert "Added 1, changed 1 and dropped 1" in confirm(instructor, preview, drop_missing="y")
    assert members(world) == {
        "instructor": ("instructor", None, []),
        "ta": ("ta", None, []),
        "student": ("student", "007", ["Lab 1"]),
        "new": ("student", "008", ["Lab 2"]),
    }
    assert "The roster dropped classmate" in instructor.read(f"{world.course_url}/audit")
    assert "The student" not in instructor.read(f"{world.course_url}/members?q=lab 2")
    send(world, "classmate")
    assert "75 / 100" in world.browser("classmate").read(world.course_url)
    assert "new" in members(world)


def test_a_stale_preview_drops_nobody_unseen(world):
    instructor = world.browser("instructor")
    preview = instructor.submit(f"{world.course_url}/roster", {"pasted": ROSTER})
    send(world, "latecomer")
    assert "has changed since" in confirm(instructor, preview, drop_missing="y")
    assert "latecomer" in members(world)


def test_a_second_import_keeps_zeros_ids_and_sections(world):
    assert not send(world, ROSTER, apply="false")["applied"]
    assert len(send(world, ROSTER)["added"]) == 1
    for again in (ROSTER.replace("00", "").replace("Lab", "LAB"), "new\nstudent", "ID\n7\n008"):
        assert send(world, again)["unchanged"] == 2
    send(world, "Username,Section\nnew,Lab 3\nnew,Lecture")
    assert members(world)["new"] == ("student", "008", ["Lab 3", "Lecture"])


def test_rows_that_could_mean_someone_else_are_left_out(world):
    send(world, ROSTER)
    with world.database.write() as session:
        add_user(session, "squatter", password_hash="x", email="jane@x.edu", actor_id=None)
    reply = send(
        world,
        "Username,Email,ID\nclassmate,,007\nother,,008\n,jane@x.edu,\nta,,\na b,,\n,,999\n"
        "one,same@x.edu,1\ntwo,same@x.edu,2\none,,3\nthree,,1",
    )
    assert [each["username"] for each in reply["added"]] == ["one"]
    assert [each["row"] for each in reply["skipped"]] == [2, 3, 4, 5, 6, 7, 9, 10, 11]
    assert members(world)["ta"][0] == "ta"


def test_a_roster_neither_alters_an_account_nor_gives_a_way_into_it(world):
    with world.database.write() as session:
        unclaimed = add_user(session, "unclaimed", password_hash=None, actor_id=None)

    def accounts():
        with world.database.read() as session:
            return session.execute(select(User.__table__).where(User.username != "new")).all()

    instructor, url = world.browser("instructor"), f"{world.course_url}/invitations"
    before = set(accounts())
    rows = [f"{it},=Mine,{it}@mine.edu" for it in ("admin", "outsider", "unclaimed", "new")]
    assert len(send(world, "\n".join(["Username,Name,Email", *rows]))["added"]) == 4
    assert set(accounts()) == before
    for user in (unclaimed, world.users["outsider"]):
        assert instructor.submit(f"{url}/{user.id}").status_code == 404
    _, row = instructor.submit(url).text.splitlines()
    assert re.fullmatch(r"'=Mine,new,new@mine.edu,http\S+/links/\S+", row)


def test_a_large_roster_takes_few_queries_and_everyone_is_invited(world):
    rows = "".join(
        f"s{it},{it:07},Lab {it % 3},{'' if it % 2 else f'{it}@x.edu'}\n" for it in range(600)
    )
    with counted_queries(world) as queries:
        assert len(send(world, "Username,ID,Section,Email\n" + rows)["added"]) == 600
    assert len(queries) < 40
    instructor = world.browser("instructor")
    with world.database.write() as session:
        server = MailServer(host="localhost", sender="grades@example.edu")
        set_mail_server(session, server, actor_id=None)
    links = instructor.submit(f"{world.course_url}/invitations").text.splitlines()[1:]
    with world.database.read() as session:
        mails = session.scalars(select(Mail)).all()
    assert len(links) == len(mails) == 300
    assert all(f"username is s{it.recipient.split('@')[0]}." in it.body for it in mails)


def test_a_bad_roster_keeps_the_pasted_text(world):
    reply = world.browser("instructor").submit(f"{world.course_url}/roster", {"pasted": "Jo Doe"})
    assert reply.status_code == 422
    assert "Jo Doe" in text_of(reply)
    assert "row of headings" in text_of(reply)


def test_one_members_sections_are_edited_by_hand(world):
    send(world, ROSTER)
    url = f"{world.course_url}/members/{world.users['student'].id}"
    form = {"student_id": "0042", "sections": "Lab 2", "new_section": "Evening"}
    world.browser("instructor").submit(url, form)
    assert members(world)["student"] == ("student", "0042", ["Evening", "Lab 2"])
