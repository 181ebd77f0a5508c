"""A real SMTP server, and steps that the tests of accounts share."""

import email
import email.policy
import re

from aiosmtpd.controller import Controller
from gradeline_server.accounts.models import User
from gradeline_server.mail.courier import deliver
from gradeline_server.mail.server import MailServer
from sqlalchemy import select, update

from tests.support.waiting import free_port

SITE = "https://grade.example.edu"
CHOSEN = {"new": "a quite new password", "again": "a quite new password"}


class PostOffice:
    def __init__(self, world=None, **options):
        self.world, self.options, self.port = world, options, free_port()
        self.mails, self.refusals = [], {}

    def __enter__(self):
        self.controller = Controller(
            self, "127.0.0.1", self.port, ready_timeout=60, server_hostname="mail", **self.options
        )
        self.controller.start()
        return self

    def __exit__(self, *_):
        self.controller.stop()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address not in self.refusals:
            envelope.rcpt_tos.append(address)
        return self.refusals.get(address, "250 OK")

    async def handle_DATA(self, server, session, envelope):
        self.mails.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def settings(self, **changes):
        plain = {"host": "127.0.0.1", "port": self.port, "security": "none"}
        return MailServer(**plain | changes, sender="grader@example.edu")

    def collect(self):
        """The mails since the last call."""
        deliver(self.world.database)
        mails, self.mails = self.mails, []
        return mails

    def link_for(self, address):
        (mail,) = self.collect()
        assert mail["To"] == address
        return re.search(rf"(?m)^{SITE}(/links/\S+)", mail.get_content())[1]


def link_on(response):
    return re.search(r"/links/[\w-]+", response.text)[0]


def change(world, username, **values):
    with world.database.write() as session:
        session.execute(update(User).filter_by(username=username).values(**values))


def stored(world, username):
    with world.database.read() as session:
        return session.scalar(select(User).filter_by(username=username))


def signed_in_as(browser):
    page = browser.get("/account")
    return re.search(r'"muted">\((.*?)\)', page.text)[1] if page.status_code == 200 else None


def add_method(world, kind, options, **switches):
    """As the administrator does. The method's id, and the page that followed."""
    form = {"title": "Campus", "is_on": "y", "site_address": SITE, **switches}
    form |= {f"option_{name}": value for name, value in options.items()}
    reply = world.browser("admin").submit(f"/admin/sign-in/new/{kind}", form)
    return reply.request.path.rpartition("/")[2], reply
