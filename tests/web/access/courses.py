from tests.web.access import ADMIN, INSTRUCTORS, MEMBERS, STAFF, USERS

ALLOWED = {
    "courses.home": USERS,
    "courses.list_courses": USERS,
    "courses.every_course": ADMIN,
    "courses.add": ADMIN,
    "courses.copy": ADMIN,
    "courses.past": USERS,
    "courses.join": USERS,
    "courses.join_open": USERS,
    "courses.view_as_student": STAFF,
    "courses.view_as_staff": MEMBERS,
    "courses.leave": MEMBERS,
    "courses.renew_code": INSTRUCTORS,
    "courses.archive": INSTRUCTORS,
    "courses.delete": INSTRUCTORS,
    "courses.restore": INSTRUCTORS,
    "courses.members": STAFF,
    "courses.settings": INSTRUCTORS,
    "courses.list_members": STAFF,
    "courses.create_course": ADMIN,
    "courses.get_course": MEMBERS,
    "courses.change_course": INSTRUCTORS,
    "courses.put_member": INSTRUCTORS,
    "courses.delete_member": INSTRUCTORS,
    "courses.edit_member": INSTRUCTORS,
    "courses.add_members": INSTRUCTORS,
    "courses.change_role": INSTRUCTORS,
    "courses.remove_member": INSTRUCTORS,
}


def arguments(world):
    return {"course": world.course, "any_course": world.course}
