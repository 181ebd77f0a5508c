"""Walks every route as every kind of person."""

import importlib
import pkgutil

import pytest

from tests.web import access
from tests.web.support import World

FEATURES = [
    importlib.import_module(f"{access.__name__}.{module.name}")
    for module in pkgutil.iter_modules(access.__path__)
]
ALLOWED = {endpoint: who for each in FEATURES for endpoint, who in each.ALLOWED.items()}


def requests_of(world):
    arguments = {}
    for feature in FEATURES:
        arguments |= getattr(feature, "arguments", lambda world: {})(world)
    for feature in FEATURES:
        if about := getattr(feature, "about", None):
            arguments |= about(world, arguments["submission"])
    addresses = world.app.url_map.bind("localhost")
    for rule in world.app.url_map.iter_rules():
        url = addresses.build(rule.endpoint, {name: arguments[name] for name in rule.arguments})
        route = world.app.extensions["gradeline.features"].routes.get(rule.endpoint)
        assert route, f"{rule} declares no rule"
        for method in rule.methods - {"HEAD"}:
            yield rule.endpoint, method, url, route.by_token


def disarm_views(app, monkeypatch):
    """So that one person's POST doesn't change what the next one meets."""
    for endpoint in app.view_functions.keys() - {"accounts.sign_in"}:
        monkeypatch.setitem(app.view_functions, endpoint, lambda **things: "reached")


def is_denied(response):
    to_sign_in = response.status_code == 302 and response.location.startswith("/sign-in")
    return to_sign_in or response.status_code in (401, 403, 404)


@pytest.fixture
def demo_world(make_app):
    """The demo has every route that a real server has, and its own."""
    return World(make_app(demo=True))


def test_each_route_lets_in_exactly_its_people(demo_world, monkeypatch):
    world = demo_world
    requests = list(requests_of(world))
    assert {endpoint for endpoint, *_ in requests} == ALLOWED.keys(), "see tests/web/access/"
    disarm_views(world.app, monkeypatch)
    for person in access.EVERYONE:
        browser, program = world.browser(person), world.program(person)
        form = {"csrf_token": browser.csrf_token()}
        for endpoint, method, url, by_token in requests:
            if by_token:
                response = program.open(url, method=method)
            else:
                response = browser.get(url) if method == "GET" else browser.post(url, data=form)
            assert is_denied(response) != (person in ALLOWED[endpoint]), (person, method, url)
            assert is_denied(response) or response.status_code in (200, 422), (person, method, url)


def test_every_page_opens_for_its_people(world):
    requests = [each for each in requests_of(world) if each[1] == "GET"]
    # The rules are the same on both databases, so PostgreSQL only has to run each page's queries.
    is_sqlite = world.database.engine.dialect.name == "sqlite"
    for person in access.EVERYONE if is_sqlite else ("student", "admin"):
        browser, program = world.browser(person), world.program(person)
        for endpoint, _, url, by_token in requests:
            response = (program if by_token else browser).get(url)
            assert (response.status_code == 200) == (person in ALLOWED[endpoint]), (person, url)
            assert "default-src 'none'" in response.headers["Content-Security-Policy"]


def test_a_cookie_needs_a_csrf_token_and_opens_no_api(demo_world, monkeypatch):
    requests = list(requests_of(demo_world))
    disarm_views(demo_world.app, monkeypatch)
    browser, program = demo_world.browser("admin"), demo_world.program("admin")
    student = demo_world.browser("student")
    for endpoint, method, url, by_token in requests:
        if "stranger" not in ALLOWED[endpoint]:
            assert is_denied((browser if by_token else program).open(url, method=method)), url
        if method == "POST" and not by_token:
            sender = browser if "admin" in ALLOWED[endpoint] else student
            assert sender.post(url, data={"csrf_token": "forged"}).status_code == 400, url
            assert sender.post(url).status_code == 400, url


def test_a_route_without_a_rule_is_denied(make_app):
    app = make_app()
    app.add_url_rule("/forgotten", "forgotten", lambda: "secret")
    assert World(app).browser("admin").get("/forgotten").status_code == 403


def test_an_outsider_cannot_tell_what_exists(world):
    outsider = world.browser("outsider")
    for url in (
        world.assignment_url,
        "/assignments/999999999",
        "/assignments/99999999999999999999",
    ):
        assert outsider.get(url).status_code == 404


def test_staff_cannot_look_up_people_outside_their_course(world):
    url = f"{world.assignment_url}/students/{world.users['outsider'].id}"
    assert world.browser("ta").get(url).status_code == 404
