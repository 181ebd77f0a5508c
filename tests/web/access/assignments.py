from tests.web.access import INSTRUCTORS, MEMBERS, STAFF

ALLOWED = {
    "assignments.index": MEMBERS,
    "assignments.show": MEMBERS,
    "assignments.starter": MEMBERS,
    "assignments.list_assignments": MEMBERS,
    "assignments.versions": STAFF,
    "assignments.download": STAFF,
    "assignments.add": INSTRUCTORS,
    "assignments.settings": INSTRUCTORS,
    "assignments.release": INSTRUCTORS,
    "assignments.add_version": INSTRUCTORS,
    "assignments.get_assignment": MEMBERS,
}


def arguments(world):
    return {"assignment": world.assignment, "version": world.assignment.current_version}
