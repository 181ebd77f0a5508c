from gradeline_server.submissions.models import Submission

from tests.web.access import STAFF

ALLOWED = {"replay.bundle": STAFF, "replay.index": STAFF}


def about(world, submission):
    with world.database.read() as session:
        return {"result_id": session.get_one(Submission, submission.id).current_result_id}
