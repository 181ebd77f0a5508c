from tests.web.access import EVERYONE

ALLOWED = {
    "api.openapi": EVERYONE,
}
