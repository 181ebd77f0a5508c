from tests.web.access import INSTRUCTORS

ALLOWED = {"summaries.show": INSTRUCTORS, "summaries.subscribe": INSTRUCTORS}
