"""The tutorial's plugin, and a worker's part in checking it."""

from datetime import timedelta
from threading import Event

from gradeline_server.assignments.folders import course_folder
from gradeline_server.assignments.services import add_assignment
from gradeline_server.jobs import leases
from gradeline_server.jobs.models import Job
from gradeline_server.plugins.checks import CHECK, upload_plugin
from gradeline_server.plugins.handlers import Checking
from gradeline_server.plugins.models import PluginCheck
from gradeline_server.web.transfers import zipped

from tests.pipeline.test_plugin_docs import listing

TIDY = {name: listing(name).encode() for name in ("plugin.toml", "__init__.py")}
ESSAY = {"assignment.toml": listing("assignment.toml").encode()}
LONG_ESSAY = b"short\n" + b"long " * 20 + b"\nshort\n"


def tidy(version="1.0", name="tidy", more="", replace=("", "")):
    manifest = f'name = "{name}"\nversion = "{version}"\n{more}'
    code = TIDY["__init__.py"].decode().replace(*replace)
    return {"plugin.toml": manifest.encode(), "__init__.py": code.encode()}


def plugin_zip(files):
    return "tidy.zip", zipped({f"tidy/{path}": content for path, content in files.items()})


def check_next(world):
    with world.database.write() as session:
        job = leases.claim(session, "test", timedelta(minutes=5), Job.kind == CHECK)
    save = Checking(world.database).run(job, Event())
    with world.database.write() as session:
        assert leases.finish(session, job.token)
        save(session)
    with world.database.read() as session:
        return session.get_one(PluginCheck, job.subject_id)


def checked(world, files=None, course=None):
    course_id, actor_id = (course or world.course).id, world.users["admin"].id
    upload_plugin(world.database, course_id, [plugin_zip(files or tidy())], actor_id=actor_id)
    return check_next(world)


def add_plugin(world, files=None, course=None):
    check = checked(world, files, course)
    assert check.status == "accepted", check.error
    return check.plugin_version


def add_essay(world, course=None):
    course_id = (course or world.course).id
    folder = course_folder(world.database, course_id, ESSAY, actor_id=None)
    return add_assignment(world.database, course_id, folder, actor_id=None)
