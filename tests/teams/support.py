"""A larger class, and short ways to configure its assignment."""

import threading
from contextlib import contextmanager

from gradeline_server.accounts.services import add_user
from gradeline_server.courses.models import Role
from gradeline_server.courses.services import add_member
from werkzeug.serving import make_server

from tests.web.support import password_hash


def enrol(world, *names):
    with world.database.write() as session:
        for name in names:
            user = add_user(
                session, name, name.title(), password_hash=password_hash(), actor_id=None
            )
            add_member(session, world.course, user, Role.STUDENT, actor_id=None)
            world.users[name] = user


def configure(world, **settings):
    url = f"/api{world.assignment_url}/settings"
    reply = world.program("instructor").patch(url, json=settings)
    assert reply.status_code == 200, reply.json


def submissions_of(world, name):
    """As the student's own list has them, oldest first."""
    return world.program(name).get(f"/api{world.assignment_url}/submissions").json["items"][::-1]


def scores_of(world, name):
    return [each["score"] for each in submissions_of(world, name)]


@contextmanager
def served(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()
