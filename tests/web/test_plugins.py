"""Uploading plugins, who sees them, and their versions."""

import pytest
from gradeline_server.assignments.folders import available_steps
from gradeline_server.courses.models import Role
from gradeline_server.courses.services import add_member
from gradeline_server.refusal import Refusal

from tests.web.plugin_support import add_essay, add_plugin, check_next, checked, plugin_zip, tidy
from tests.web.support import files, text_of


def url_of(version, course=None):
    return f"/courses/{(course or version.plugin.course).id}/plugins/{version.id}"


def upload(world, plugin, who="instructor", course=None):
    url = f"/courses/{(course or world.course).id}/plugins"
    return world.browser(who).submit(url, files(plugin_zip(plugin)))


def publish(world, version, published="yes"):
    url = f"/admin/plugins/{version.id}/publish"
    return text_of(world.browser("admin").submit(url, {"published": published}))


def offered(world, course):
    """The digest of each uploaded step."""
    with world.database.read() as session:
        steps = available_steps(session, course.id, {})
    return {step.use: step.plugin.digest for step in steps if not step.plugin.trusted}


def test_an_upload_is_checked_listed_and_given_back(world):
    browser, sent = world.browser("instructor"), plugin_zip(tidy())
    reply = browser.submit(f"{world.course_url}/plugins", files(sent))
    assert "Number 1 in the queue" in text_of(reply)
    assert offered(world, world.course) == {}
    version = check_next(world).plugin_version
    page = browser.read(reply.request.path)
    assert "Line length tidy.width" in page
    assert "columns whole number 80 The longest line that is allowed." in page
    assert browser.get(f"{url_of(version)}/download").data == sent[1]
    assert "Uploaded tidy 1.0" in browser.read(f"{world.course_url}/audit")


def test_the_api_uploads_and_follows_the_check(world):
    program, url = world.program("instructor"), f"/api{world.course_url}/plugins"
    first, again = (program.post(url, data=files(plugin_zip(tidy()))) for _ in range(2))
    assert (first.status_code, first.json["status"]) == (201, "checking")
    check_next(world)
    plugin = program.get(f"/api/plugin-checks/{first.json['id']}").json["plugin"]
    assert plugin["steps"][0]["options"]["properties"]["columns"]["default"] == 80
    assert program.get(url).json["items"] == [plugin]
    assert again.status_code == 201
    assert "no plugin.toml" in program.post(url, data=files(("a.txt", b"a"))).json["message"]


@pytest.mark.parametrize(
    ("plugin", "message"),
    [
        ({"__init__.py": b""}, "There is no plugin.toml"),
        (tidy(name="java"), "belongs to the installed plugin"),
        (tidy(more='[toolchain]\npypi = ["nvidia-cublas"]'), "is not allowed on this server"),
    ],
)
def test_what_needs_no_sandbox_is_refused_at_once(world, plugin, message):
    reply = upload(world, plugin)
    assert reply.status_code == 422
    assert message in text_of(reply)


def test_a_broken_plugin_is_refused_with_its_error(world):
    check = checked(world, tidy() | {"__init__.py": b"raise ValueError('<b>no\\0</b>')"})
    page = world.browser("ta").get(f"/plugin-checks/{check.id}")
    assert "line 1" in text_of(page)
    assert "ValueError: &lt;b&gt;no" in page.text
    assert offered(world, world.course) == {}


def test_a_version_never_changes_even_in_a_race(world):
    changed = tidy(replace=("80", "81"))
    upload(world, tidy())
    upload(world, changed)
    assert [check_next(world).status for _ in range(2)] == ["accepted", "refused"]
    assert "a version never changes" in text_of(upload(world, changed))
    assert "with these same files" in text_of(upload(world, tidy()))


def test_it_is_private_until_published_one_version_at_a_time(world):
    first, other = add_plugin(world), world.other_course
    outsider = world.browser("outsider")
    for url in (url_of(first), url_of(first, other), f"{url_of(first, other)}/download"):
        assert outsider.get(url).status_code == 404
    with pytest.raises(Refusal, match="unknown step"):
        add_essay(world, other)

    publish(world, first)
    second = add_plugin(world, tidy("2.0"))
    assert offered(world, other) == {"tidy.width": first.digest}
    assert outsider.get(url_of(second, other)).status_code == 404
    assert "Programming" not in outsider.read(url_of(first, other))
    for action in ("delete", "share"):
        assert outsider.submit(f"{url_of(first, other)}/{action}").status_code == 404

    essay = add_essay(world, other)
    publish(world, first, "no")
    assert offered(world, other) == {}
    assert "tidy 1.0" in outsider.read(f"/assignments/{essay.id}/plugins")


def test_no_course_can_take_over_anothers_name(world):
    ours = add_plugin(world)
    theirs = add_plugin(world, tidy("2.0"), world.other_course)
    publish(world, theirs)
    assert offered(world, world.course) == {"tidy.width": ours.digest}
    assert "belongs to the published plugin tidy 2.0" in publish(world, ours)
    squatter = tidy(name="neat", more='prefixes = ["tidy"]')
    assert "The prefix `tidy` belongs to" in text_of(upload(world, squatter))
    assert upload(world, tidy("3.0")).status_code == 200


def test_it_is_shared_only_with_a_course_that_one_teaches(world):
    version, other = add_plugin(world), world.other_course
    browser, url = world.browser("instructor"), f"{url_of(version)}/share"
    assert browser.submit(url, {"course": other.id, "shared": "yes"}).status_code == 404
    with world.database.write() as session:
        add_member(session, other, world.users["instructor"], Role.INSTRUCTOR, actor_id=None)
    assert "Other courses" in browser.read(url_of(version))
    page = text_of(browser.submit(url, {"course": other.id, "shared": "yes"}))
    assert "Shared with Databases" in page
    assert offered(world, other) == {"tidy.width": version.digest}
    assert "belongs to the plugin" in text_of(upload(world, tidy("2.0"), "outsider", other))
    browser.submit(url, {"course": other.id, "shared": "no"})
    assert offered(world, other) == {}


def test_only_an_unused_version_can_be_deleted(world):
    used = add_plugin(world)
    add_essay(world)
    unused, browser = add_plugin(world, tidy("2.0")), world.browser("instructor")
    assert "can't be deleted" in text_of(browser.submit(f"{url_of(used)}/delete"))
    assert "tidy 2.0 is deleted" in text_of(browser.submit(f"{url_of(unused)}/delete"))
    assert offered(world, world.course) == {"tidy.width": used.digest}
    only = add_plugin(world, course=world.other_course)
    assert "is deleted" in text_of(world.browser("outsider").submit(f"{url_of(only)}/delete"))
