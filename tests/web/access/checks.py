from tests.web.access import INSTRUCTORS, STAFF

ALLOWED = {
    "checks.get_check": STAFF,
    "checks.post_check": INSTRUCTORS,
    "checks.progress": STAFF,
    "checks.show": STAFF,
    "checks.start": INSTRUCTORS,
}
