from gradeline_server.sign_in.models import Method
from gradeline_server.sign_in.services import save_method

from tests.web.access import ADMIN, EVERYONE, USERS

ALLOWED = {
    "sign_in.begin": EVERYONE,
    "sign_in.finish": EVERYONE,
    "sign_in.own": USERS,
    "sign_in.connect": USERS,
    "sign_in.disconnect": USERS,
    "sign_in.methods": ADMIN,
    "sign_in.switch_passwords": ADMIN,
    "sign_in.add": ADMIN,
    "sign_in.edit": ADMIN,
    "sign_in.remove": ADMIN,
    "sign_in.disconnect_user": ADMIN,
}


def arguments(world):
    method = Method(kind="header", title="Campus", is_on=True, options={"secret": "s" * 20})
    with world.database.write() as session:
        method = save_method(session, method, actor_id=None)
    return {"sign_in_method": method, "sign_in_kind": "ldap"}
