from tests.web.access import INSTRUCTORS, STAFF

ALLOWED = {
    "publishing.get_settings": STAFF,
    "publishing.change_settings": INSTRUCTORS,
    "publishing.create_assignment": INSTRUCTORS,
    "publishing.put_assignment": INSTRUCTORS,
    "publishing.put_files": INSTRUCTORS,
}


def arguments(world):
    return {"assignment_name": "meter"}
