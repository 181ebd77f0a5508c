from tests.web.access import AUTHOR_AND_STAFF, INSTRUCTORS, MEMBERS, STAFF
from tests.web.support import result

ALLOWED = {
    "submissions.submit_for": INSTRUCTORS,
    "submissions.create_submission_for": INSTRUCTORS,
    "submissions.upload": MEMBERS,
    "submissions.own_history": MEMBERS,
    "submissions.create_submission": MEMBERS,
    "submissions.list_submissions": MEMBERS,
    "submissions.show": AUTHOR_AND_STAFF,
    "submissions.state": AUTHOR_AND_STAFF,
    "submissions.download_files": AUTHOR_AND_STAFF,
    "submissions.attachment": AUTHOR_AND_STAFF,
    "submissions.get_submission": AUTHOR_AND_STAFF,
    "submissions.scores": STAFF,
    "submissions.student_history": STAFF,
    "submissions.regrade": STAFF,
    "submissions.regrade_errors": STAFF,
}


def arguments(world):
    return {"submission": world.hand_in("student", result()), "number": 1}
