from tests.web.access import EVERYONE

ALLOWED = {
    "web.asset": EVERYONE,
}


def arguments(world):
    return {"name": "site.css"}
