from tests.web.access import AUTHOR_AND_STAFF

ALLOWED = {
    "history.compare": AUTHOR_AND_STAFF,
    "history.get_sources": AUTHOR_AND_STAFF,
    "history.get_files": AUTHOR_AND_STAFF,
}
