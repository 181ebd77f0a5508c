from tests.web.access import ADMIN, EVERYONE, USERS

ALLOWED = {
    "accounts.sign_in": EVERYONE,
    "accounts.sign_out": EVERYONE,
    "accounts.password": USERS,
    "accounts.tokens": USERS,
    "accounts.revoke_token": USERS,
    "accounts.users": ADMIN,
    "accounts.add_user": ADMIN,
    "accounts.show_user": ADMIN,
    "accounts.reset_password": ADMIN,
    "accounts.set_admin": ADMIN,
}


def arguments(world):
    return {"user": world.users["student"], "token_id": 1}
