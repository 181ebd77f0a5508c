from gradeline_server.database import utc_now
from gradeline_server.regrade_requests.models import RegradeRequest, State

from tests.web.access import INSTRUCTORS, STAFF

ALLOWED = {
    "regrade_requests.own": {"student"},
    "regrade_requests.withdraw": {"student"},
    "regrade_requests.queue": STAFF,
    "regrade_requests.answer": STAFF,
    "regrade_requests.set_window": INSTRUCTORS,
}


def about(world, submission):
    asked = RegradeRequest(
        submission_id=submission.id,
        assignment_id=submission.assignment_id,
        item_key="step-java.reference-tests-1",
        item_label="Reference tests",
        text="They pass for me.",
        asker_id=submission.submitter_id,
        asked_at=utc_now(),
        state=State.OPEN,
    )
    with world.database.write() as session:
        session.add(asked)
    return {"regrade_request": asked}
