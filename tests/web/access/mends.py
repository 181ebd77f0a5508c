from gradeline_server.database import utc_now
from gradeline_server.marking.models import Sheet
from gradeline_server.mends.models import Mend
from gradeline_server.mends.results import keeping
from gradeline_server.submissions.models import Submission

from tests.web.access import AUTHOR_AND_STAFF, STAFF
from tests.web.support import result

ALLOWED = {
    "mends.edit": STAFF,
    "mends.add": STAFF,
    "mends.use": STAFF,
    "mends.undo": STAFF,
    "mends.retry": STAFF,
    "mends.show": AUTHOR_AND_STAFF,
    "mends.attachment": AUTHOR_AND_STAFF,
}


def about(world, submission):
    now, author_id = utc_now(), world.users["ta"].id
    with world.database.write() as session:
        submission = session.get_one(Submission, submission.id)
        own = {"submission_id": submission.id}
        mend = Mend(**own, files_digest=submission.files_digest, author_id=author_id, made_at=now)
        session.add(mend)
        session.flush()
        keeping(mend.id, result())(session, submission.current_result)
        places = {"assignment_id": submission.assignment_id, "team_id": submission.team_id}
        session.add(Sheet(**own, **places, mend_id=mend.id, finished_at=now, released_at=now))
    return {"mend": mend}
