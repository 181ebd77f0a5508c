from gradeline_server.database import utc_now
from gradeline_server.practice.models import PracticeRun

from tests.web.access import MEMBERS
from tests.web.support import result

ALLOWED = {f"practice.{name}": {"student"} for name in ("show", "state", "attachment")} | {
    f"practice.{name}": MEMBERS
    for name in ("index", "upload", "practise_draft", "model", "model_state")
}


def arguments(world):
    run = PracticeRun(
        assignment_id=world.assignment.id,
        user_id=world.users["student"].id,
        created_at=utc_now(),
        finished=True,
        result_json=result().model_dump_json(),
    )
    with world.database.write() as session:
        session.add(run)
    return {"practice_run": run}
