"""A small LMS, as strict as Moodle about timestamps, and a browser's way through a launch."""

import re
import secrets
import time
from datetime import datetime
from functools import cache
from urllib.parse import parse_qsl, urlsplit

import jwt
from cryptography.hazmat.primitives.asymmetric import rsa
from flask import Flask, abort, render_template_string, request
from gradeline_server.lti.messages import CHOOSING, CLAIM, GRADES, MEMBERSHIP, ROSTER

POSTING = """<form method="post" action="{{ url }}">{% for name, value in fields.items() %}
<input type="hidden" name="{{ name }}" value="{{ value }}">{% endfor %}</form>
<script>document.forms[0].submit()</script>"""


@cache
def key(name="the platform's"):
    return rsa.generate_private_key(65537, 2048)


def person(subject, role="Learner", **more):
    roles = [f"{MEMBERSHIP}#{role}"]
    return {"user_id": subject, "roles": roles, "name": subject.title(), **more}


def secret_on(response):
    return re.search(r'class="secret">(.*?)<', response.text)[1]


def field(response, name):
    return re.search(rf'name="{name}" value="(.*?)"', response.text)[1]


class Lms:
    def __init__(self, world):
        self.world, self.site, self.client_id = world, "http://localhost", secrets.token_hex(4)
        self.members, self.columns, self.scores, self.refusing = [], [], [], {}
        self.token, self.timestamps = secrets.token_hex(4), {}
        self.app = app = Flask(__name__)
        for name in ("keys", "access", "roster", "items", "configuration", "register", "auth"):
            app.add_url_rule(f"/{name}", name, getattr(self, f"_{name}"), methods=["GET", "POST"])
        app.post("/items/1/scores")(self._score)
        app.get("/course", endpoint="course")(lambda: '<iframe src="/start"></iframe>')
        app.get("/start")(self._start)

    def settings(self):
        urls = {"login_url": "auth", "token_url": "access", "key_set_url": "keys"}
        own = {"issuer": self.url, "client_id": self.client_id}
        return own | {name: f"{self.url}/{path}" for name, path in urls.items()}

    def id_token(self, who, nonce, changes=None, signer=None):
        claims = {
            "iss": self.url,
            "aud": self.client_id,
            "sub": who["user_id"],
            "nonce": nonce,
            "iat": int(time.time()) + 30,  # Its clock is ahead.
            "exp": int(time.time()) + 600,
            "name": who["name"],
            "email": who.get("email"),
            f"{CLAIM}version": "1.3.0",
            f"{CLAIM}message_type": "LtiResourceLinkRequest",
            f"{CLAIM}deployment_id": "1",
            f"{CLAIM}roles": who["roles"],
            f"{CLAIM}resource_link": {"id": "1"},
            f"{CLAIM}context": {"id": "cs1", "title": "CS 1"},
            f"{CLAIM}custom": {"gradeline_assignment": str(self.world.assignment.id)},
            GRADES: {"lineitem": f"{self.url}/items/1?t=1", "lineitems": f"{self.url}/items"},
            ROSTER: {"context_memberships_url": f"{self.url}/roster"},
        }
        return jwt.encode(claims | (changes or {}), signer or key(), "RS256", {"kid": "1"})

    def answer(self, browser, who, changes=None, signer=None):
        """Begins a launch, and gives the form that the platform would post back."""
        begun = browser.post("/lti/login", data={"iss": self.url, "login_hint": who["user_id"]})
        asked = dict(parse_qsl(urlsplit(begun.location).query))
        token = self.id_token(who, asked["nonce"], changes, signer)
        return {"state": asked["state"], "id_token": token}

    def launch(self, browser, who, changes=None, signer=None):
        form = self.answer(browser, who, changes, signer)
        return browser.post("/lti/launch", data=form, follow_redirects=True)

    def choosing(self):
        settings = {
            "deep_link_return_url": f"{self.url}/chosen",
            "accept_types": ["ltiResourceLink"],
            "accept_presentation_document_targets": ["iframe"],
            "data": "opaque",
        }
        return {f"{CLAIM}message_type": "LtiDeepLinkingRequest", CHOOSING: settings}

    def link(self):
        """Links the world's course, and gives the page on which to choose an assignment."""
        code = secret_on(self.world.browser("instructor").submit(f"{self.world.course_url}/lms"))
        frame = self.world.browser()
        asking = self.launch(frame, person("teacher", "Instructor"), self.choosing())
        return frame.post("/lti/choose", data={"ticket": field(asking, "ticket"), "code": code})

    def connect(self, name):
        """Launches as the world's person of that name, who says that the account is theirs."""
        browser = self.world.browser(name)
        asking = self.launch(browser, person(name))
        return browser.submit(asking.request.full_path, {"answer": field(asking, "answer")})

    def signed_by_site(self, token, audience):
        (public,) = self.world.browser().get("/lti/keys").json["keys"]
        return jwt.decode(token, jwt.PyJWK(public), ["RS256"], audience=audience)

    def _keys(self):
        public = jwt.algorithms.RSAAlgorithm.to_jwk(key().public_key(), as_dict=True)
        return {"keys": [public | {"kid": "1"}]}

    def _start(self):
        fields = {
            "iss": self.url,
            "login_hint": "ada",
            "target_link_uri": f"{self.site}/lti/launch",
        }
        return render_template_string(POSTING, url=f"{self.site}/lti/login", fields=fields)

    def _auth(self):
        asked = request.args
        token = self.id_token(person(asked["login_hint"]), asked["nonce"])
        fields = {"state": asked["state"], "id_token": token}
        return render_template_string(POSTING, url=asked["redirect_uri"], fields=fields)

    def _access(self):
        claims = self.signed_by_site(request.form["client_assertion"], f"{self.url}/access")
        assert claims["sub"] == self.client_id
        return {"access_token": self.token, "expires_in": 3600}

    def _admit(self, what):
        if request.authorization.token != self.token:
            abort(401)
        if what in self.refusing:
            abort(self.refusing[what])

    def _roster(self):
        start = request.args.get("from", 0, type=int)
        self._admit(start)
        following = {"Link": f'<{self.url}/roster?from={start + 2}>; rel="next"'}
        page = {"members": self.members[start : start + 2]}
        return page, following if self.members[start + 2 :] else {}

    def _items(self):
        self._admit("items")
        return self.columns

    def _score(self):
        score = request.get_json()
        self._admit(who := score["userId"])
        second = int(datetime.fromisoformat(score["timestamp"]).timestamp())
        if second <= self.timestamps.get(who, 0):
            abort(409)
        self.timestamps[who] = second
        self.scores.append((who, score.get("scoreGiven"), score["gradingProgress"]))
        return ""

    def _configuration(self):
        return {
            "issuer": request.args.get("issuer", self.url),
            "authorization_endpoint": f"{self.url}/auth",
            "token_endpoint": f"{self.url}/access",
            "jwks_uri": f"{self.url}/keys",
            "registration_endpoint": f"{self.url}/register",
            "https://purl.imsglobal.org/spec/lti-platform-configuration": {},
        }

    def _register(self):
        self._admit("register")
        self.registered = request.json
        return request.json | {"client_id": "registered"}
