"""The terminal service on real sandboxes, with tickets from the web app."""

import asyncio
import json
import socket
import threading
from contextlib import closing, contextmanager
from types import SimpleNamespace

import pytest
from gradeline_server.marking.models import MarkingSettings
from gradeline_server.terminals import limits, service, tickets
from gradeline_server.terminals.handover import CHANNEL, PATH, Handover, open_channel
from gradeline_server.terminals.service import Terminals
from gradeline_server.terminals.starting import Starter
from wsproto import ConnectionType, WSConnection, events

from tests.people.support import change
from tests.workbench.support import EXERCISE, GREETER, new_world, publish, save, send_draft

ORIGIN = "http://localhost"
PROGRAMS = {
    "java": (
        "Main.java",
        """class Main { public static void main(String[] words) {
            System.out.print("Name? ");
            System.out.println(words[0] + " " + new java.util.Scanner(System.in).next()); } }""",
    ),
    "c": (
        "main.c",
        """#include <stdio.h>
        int main(int count, char **words) { char name[20]; printf("Name? ");
            if (scanf("%19s", name) == 1) printf("%s %s\\n", words[count - 1], name); }""",
    ),
    "cpp": (
        "main.cpp",
        """#include <iostream>
        int main(int, char **words) { char name[20]; std::cout << "Name? "; std::cin >> name;
            std::cout << words[1] << " " << name << "\\n"; }""",
    ),
    "python": ("main.py", 'import sys\nprint(sys.argv[1], input("Name? "))\n'),
}


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    world = new_world(tmp_path_factory.mktemp("terminals"))
    world.exercise = publish(world, EXERCISE)
    with closing(Starter(world.database)) as world.starter:
        yield world
    world.database.close()


@contextmanager
def serving(world, in_all=5, **settings):
    terminals = Terminals(
        world.database,
        world.starter,
        tickets.Tickets(world.app.secret_key),
        limits.TerminalLimits(in_all, **settings),
    )
    sender, receiver = open_channel()
    with sender, receiver, asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        stopping, loop = asyncio.Event(), runner.get_loop()
        thread = threading.Thread(target=runner.run, args=[terminals.serve(receiver, stopping)])
        thread.start()
        try:
            yield Handover(None, sender)
        finally:
            loop.call_soon_threadsafe(stopping.set)
            thread.join()


def ticket(world, texts, assignment=None, name="student", **form):
    browser, url = world.browser(name), (assignment or world.exercise).url
    save(browser, url, texts)
    environ = {CHANNEL: SimpleNamespace()}
    return browser.submit(f"{url}/terminal", form, environ_overrides=environ).json


class Page:
    """A browser's end of a terminal."""

    def __init__(self, handover, reply, origin=ORIGIN):
        self.socket, servers = socket.socketpair()
        self.socket.settimeout(300)
        self.protocol = WSConnection(ConnectionType.CLIENT)
        lines = self.protocol.send(events.Request("localhost", PATH)).decode().splitlines()[1:-1]
        headers = (line.split(": ") for line in lines)
        environ = {f"HTTP_{name.upper().replace('-', '_')}": value for name, value in headers}
        environ |= {"PATH_INFO": PATH, "QUERY_STRING": reply["socket"].partition("?")[2]}
        with servers:
            environ |= {"HTTP_ORIGIN": origin, "gunicorn.socket": servers}
            handover(environ, lambda status, headers: None)
        self.output, self.news = "", {}

    def until(self, text=None):
        """Reads up to that output, or else to the end."""
        while "ended" not in self.news and not (text and text in self.output):
            self.protocol.receive_data(self.socket.recv(1 << 16) or None)
            for event in self.protocol.events():
                if isinstance(event, events.BytesMessage):
                    self.output += event.data.decode()
                elif isinstance(event, events.TextMessage):
                    self.news |= json.loads(event.data)
                elif isinstance(event, events.RejectConnection):
                    self.news["ended"] = event.status_code
        assert text is None or text in self.output, self.news
        return self

    def send(self, data):
        self.socket.sendall(self.protocol.send(events.Message(data)))
        return self

    @property
    def ending(self):
        with self.socket:
            return self.until().news["ended"]


@pytest.mark.parametrize("language", PROGRAMS)
def test_a_prompt_shows_before_the_answer_is_typed(world, language):
    settings = f'title = "Ask"\n[[steps]]\nuse = "{language}.compile"\n'
    assignment = publish(world, {"assignment.toml": settings.encode()})
    with serving(world) as handover:
        reply = ticket(world, dict([PROGRAMS[language]]), assignment, arguments="'Good day'")
        page = Page(handover, reply).until("Name? ").send(b"Anx\x7fn\r")
        assert page.ending == "The program finished."
        assert page.output.endswith("Good day Ann\r\n")


def test_the_sandbox_has_a_real_terminal_and_nothing_hidden(world):
    code = """
import getpass, os
secret = getpass.getpass()
print(len(secret), tuple(os.get_terminal_size()), os.listdir("."), os.listdir("/mnt"))
input()
"""
    with serving(world) as handover:
        page = Page(handover, ticket(world, {"other.py": code})).until("Password: ")
        page.send('{"rows": 9, "columns": 33}').send("nonsense").send(b"swordfish\r").until("]\r\n")
        assert page.output == "Password: \r\n9 (33, 9) ['other.py'] ['harness']\r\n"
        assert "exit status 1" in page.send(b"\x04").ending
        assert "EOFError" in page.output


def test_files_that_students_have_not_seen_keep_the_terminal_shut(world):
    def outcome(files, name="student"):
        page = Page(handover, ticket(world, code, publish(world, EXERCISE | files), name))
        return page.ending, page.output

    code, data = {"greet.py": "print(open('key.txt').read())"}, {"data/key.txt": b"4711"}
    allowing = {"assignment.toml": b"terminal = true" + EXERCISE["assignment.toml"]}
    with serving(world) as handover:
        assert outcome(data) == ("It compiles.", "")
        assert outcome(data, "ta")[1] == outcome(data | allowing)[1] == "4711\r\n"
        assert outcome(data | {"starter/key.txt": b"4711"})[1] == "4711\r\n"


def test_blind_grading_hides_the_author_from_a_tas_terminal(world):
    url, student = (assignment := publish(world, EXERCISE)).url, world.browser("student")
    save(student, url, {"greet.py": "print('By The student')"})
    submission_url = send_draft(student, url, "submit").json["url"]
    with world.database.write() as session:
        session.add(MarkingSettings(assignment_id=assignment.id, rubric_file={}, blind=True))

    def output_for(name):
        environ = {CHANNEL: SimpleNamespace()}
        reply = world.browser(name).submit(f"{submission_url}/terminal", environ_overrides=environ)
        page = Page(handover, reply.json)
        assert page.ending == "The program finished."
        return page.output

    with serving(world) as handover:
        assert output_for("instructor") == "By The student\r\n"
        assert "student" not in output_for("ta")
    assert world.browser("ta").get(f"{url}/editor/students").status_code == 403


def test_a_ticket_opens_one_terminal_for_its_own_site_and_soon(world, monkeypatch):
    with serving(world) as handover:
        reply = ticket(world, {"greet.py": "print(1"})
        assert Page(handover, reply, origin="http://elsewhere.example").ending == 403
        assert Page(handover, {"socket": reply["socket"].replace("?", "?x")}).ending == 403
        page = Page(handover, reply)
        assert "didn't compile" in page.ending
        assert [(each["file"], each["line"]) for each in page.news["problems"]] == [("greet.py", 1)]
        assert Page(handover, reply).ending == 403
        assert "no code to run" in Page(handover, ticket(world, {"greet.py": ""})).ending
        monkeypatch.setattr(tickets, "LIFETIME_SECONDS", -1)
        assert Page(handover, ticket(world, {"greet.py": GREETER})).ending == 403
    assert "never closed" in ticket(world, {}, arguments="it's")["refusal"]
    assert "size" in ticket(world, {}, rows="-1")["refusal"]


def test_terminals_are_capped_for_each_user_and_in_all(world):
    def start(name):
        return Page(handover, ticket(world, {"greet.py": GREETER}, name=name))

    with serving(world, in_all=3) as handover:
        names = ("student", "student", "classmate")
        first, second, classmates = (start(name).until("Name? ") for name in names)
        assert start("ta").ending == limits.BUSY
        start("student").until("Name? ")
        assert first.ending == limits.REPLACED
        assert second.send(b"Bo\r").ending == "The program finished."
        start("ta").until("Name? ")
        assert classmates.send(b"\x03").ending == "You stopped the program."


@pytest.mark.parametrize(
    ("limit", "code", "words"),
    [
        ({"cpu_seconds": 0.2}, "while True: pass", "CPU time"),
        ({"idle_seconds": 0.2}, "input()", "nothing was typed or printed"),
        ({"total_seconds": 0.2}, "input()", "the longest allowed"),
        ({"output_bytes": 10_000}, "while True: print('again')", "output limit"),
    ],
)
def test_each_limit_stops_the_program_and_says_why(world, limit, code, words):
    with serving(world, **limit) as handover:
        assert words in Page(handover, ticket(world, {"greet.py": code})).ending


def test_a_suspension_closes_the_users_terminals(world, monkeypatch):
    monkeypatch.setattr(service, "SUSPENSION_CHECK_SECONDS", 0.05)
    with serving(world) as handover:
        page = Page(handover, ticket(world, {"greet.py": GREETER}))
        page.until("Name? ")
        change(world, "student", is_suspended=True)
        try:
            assert page.ending == service.SUSPENDED
        finally:
            change(world, "student", is_suspended=False)


def test_the_end_of_an_exam_closes_its_terminals(world):
    save(world.browser("student"), world.exercise.url, {"greet.py": GREETER})
    ids = {"user_id": world.users["student"].id, "version_id": world.exercise.current_version.id}
    signed = tickets.Tickets(world.app.secret_key).issue(
        tickets.Ticket(origin=ORIGIN, seconds_left=0.2, **ids)
    )
    with serving(world) as handover:
        assert Page(handover, {"socket": f"?{signed}"}).ending == limits.TIME_UP
