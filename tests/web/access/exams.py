from gradeline_server import blobs
from gradeline_server.database import utc_now
from gradeline_server.exams.models import CollectedDraft

from tests.web.access import INSTRUCTORS, MEMBERS, STAFF

ALLOWED = {
    "exams.start": MEMBERS,
    "exams.clock": MEMBERS,
    "exams.overview": STAFF,
    "exams.download_draft": STAFF,
    "exams.save": INSTRUCTORS,
    "exams.add_time": INSTRUCTORS,
    "exams.undo_start": INSTRUCTORS,
    "exams.submit_draft": INSTRUCTORS,
}


def arguments(world):
    packed = blobs.pack_files({"Meter.java": b"class Meter {"})
    with world.database.write() as session:
        blobs.put(session, packed)
        session.add_all(
            CollectedDraft(
                assignment_id=world.assignment.id,
                user_id=user.id,
                ended_at=utc_now(),
                revision=1,
                files_digest=packed.digest,
                obstacle="No attempt was left.",
            )
            for user in world.users.values()
        )
    return {}
