from gradeline_server.courses import sections

from tests.web.access import AUTHOR_AND_STAFF, INSTRUCTORS, MEMBERS, STAFF

ALLOWED = {
    "deadlines.get_cost": MEMBERS,
    "deadlines.list_extensions": STAFF,
    "deadlines.put_extension": INSTRUCTORS,
    "deadlines.put_section_extension": INSTRUCTORS,
    "deadlines.list_accommodations": STAFF,
    "deadlines.put_accommodation": INSTRUCTORS,
    "deadlines.choose": AUTHOR_AND_STAFF,
    "deadlines.extensions": STAFF,
    "deadlines.accommodations": STAFF,
    "deadlines.extend_student": INSTRUCTORS,
    "deadlines.extend_section": INSTRUCTORS,
    "deadlines.accommodate": INSTRUCTORS,
    "deadlines.set_late_days": INSTRUCTORS,
}


def arguments(world):
    student_id = world.users["student"].id
    with world.database.write() as session:
        sections.place(session, world.course.id, {student_id: ["Lab 1"]})
        return {"section": sections.ids_of(session, world.course.id, student_id)[0]}
