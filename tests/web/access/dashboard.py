from tests.web.access import STAFF

ALLOWED = {"dashboard.show": STAFF, "dashboard.idle": STAFF, "dashboard.submissions": STAFF}
