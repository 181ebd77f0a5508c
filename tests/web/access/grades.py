from tests.web.access import INSTRUCTORS, MEMBERS, STAFF

ALLOWED = {
    "grades.own_grade": MEMBERS,
    "grades.own_row": MEMBERS,
    "grades.list_grades": MEMBERS,
    "grades.gradebook": STAFF,
    "grades.student_row": STAFF,
    "grades.student_grade": STAFF,
    "grades.export_csv": STAFF,
    "grades.export_xlsx": STAFF,
    "grades.download_all": STAFF,
    "grades.settings": INSTRUCTORS,
    "grades.make_ruling": INSTRUCTORS,
    "grades.lift_ruling": INSTRUCTORS,
    "grades.release_grade": INSTRUCTORS,
}
