from tests.web.access import ADMIN, INSTRUCTORS

ALLOWED = {
    "audit.course_log": INSTRUCTORS,
    "audit.site_log": ADMIN,
}
