from tests.web.access import AUTHOR_AND_STAFF

ALLOWED = {"history.compare": AUTHOR_AND_STAFF}
