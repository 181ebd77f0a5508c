from tests.web.access import ADMIN, EVERYONE

ALLOWED = {
    "operations.health": EVERYONE,
    "operations.overview": ADMIN,
    "operations.start_maintenance": ADMIN,
    "operations.end_maintenance": ADMIN,
    "operations.metrics": ADMIN,
}
