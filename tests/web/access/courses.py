from tests.web.access import ADMIN, INSTRUCTORS, STAFF, USERS

ALLOWED = {
    "courses.home": USERS,
    "courses.list_courses": USERS,
    "courses.every_course": ADMIN,
    "courses.add": ADMIN,
    "courses.members": STAFF,
    "courses.settings": INSTRUCTORS,
    "courses.list_members": STAFF,
    "courses.edit_member": INSTRUCTORS,
    "courses.add_members": INSTRUCTORS,
    "courses.change_role": INSTRUCTORS,
    "courses.remove_member": INSTRUCTORS,
}


def arguments(world):
    return {"course": world.course}
