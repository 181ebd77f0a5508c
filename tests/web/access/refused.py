from gradeline_server.refused.models import RefusedUpload

from tests.web.access import STAFF

ALLOWED = {"refused.index": STAFF, "refused.download": STAFF, "refused.take_in": STAFF}


def about(world, submission):
    refused = RefusedUpload(
        assignment_id=submission.assignment_id,
        user_id=submission.submitter_id,
        sent_at=submission.submitted_at,
        reason="Your upload has no file named Meter.java.",
        upload_digest=submission.upload_digest,
        files_digest=submission.files_digest,
    )
    with world.database.write() as session:
        session.add(refused)
    return {"refused_id": refused.id}
