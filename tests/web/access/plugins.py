from tests.web.access import ADMIN, INSTRUCTORS, STAFF
from tests.web.plugin_support import checked

ALLOWED = {
    "plugins.index": STAFF,
    "plugins.check": STAFF,
    "plugins.check_state": STAFF,
    "plugins.show": STAFF,
    "plugins.download_version": STAFF,
    "plugins.pins": STAFF,
    "plugins.list_plugins": STAFF,
    "plugins.get_plugin_check": STAFF,
    "plugins.upload": INSTRUCTORS,
    "plugins.create_plugin": INSTRUCTORS,
    "plugins.delete": INSTRUCTORS,
    "plugins.share": INSTRUCTORS,
    "plugins.pin": INSTRUCTORS,
    "plugins.every_plugin": ADMIN,
    "plugins.publish": ADMIN,
    "plugins.policy": ADMIN,
    "plugins.reset_policy": ADMIN,
}


def arguments(world):
    check = checked(world)
    return {"plugin_check": check, "plugin_version": check.plugin_version}
