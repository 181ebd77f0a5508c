from gradeline_server.accounts.links import hand_out_link
from gradeline_server.accounts.models import Purpose

from tests.web.access import ADMIN, EVERYONE, USERS

ALLOWED = {
    "accounts.sign_in": EVERYONE,
    "accounts.sign_out": EVERYONE,
    "accounts.forgotten": EVERYONE,
    "accounts.register": EVERYONE,
    "accounts.open_link": EVERYONE,
    "accounts.address": USERS,
    "accounts.show_account": USERS,
    "accounts.password": USERS,
    "accounts.tokens": USERS,
    "accounts.revoke_token": USERS,
    "accounts.users": ADMIN,
    "accounts.add_user": ADMIN,
    "accounts.show_user": ADMIN,
    "accounts.reset_password": ADMIN,
    "accounts.invite": ADMIN,
    "accounts.reset_link": ADMIN,
    "accounts.policy": ADMIN,
    "accounts.set_admin": ADMIN,
    "accounts.suspend": ADMIN,
    "accounts.prove": ADMIN,
}


def arguments(world):
    with world.app.app_context(), world.database.write() as session:
        link = hand_out_link(session, Purpose.RESET, world.users["student"])
    return {"user": world.users["student"], "token_id": 1, "code": link.rpartition("/")[2]}
