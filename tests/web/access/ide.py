from tests.web.access import EVERYONE, USERS

ALLOWED = {
    "ide.addresses": USERS,
    "ide.bluej": EVERYONE,
    "ide.eclipse": EVERYONE,
    "ide.submit": EVERYONE,
}


def arguments(world):
    """The key stands in for a password. tests/web_cat has who may submit."""
    page = world.browser("student").read("/account/ide")
    return {"ide_key": page.partition("/eclipse")[0].rpartition("/")[2]}
