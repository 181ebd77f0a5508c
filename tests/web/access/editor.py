from gradeline_server.editor import starts
from gradeline_server.editor.drafts import snapshot
from gradeline_server.editor.models import SavedChain
from gradeline_server.editor.trials import TRIAL, start_trial
from gradeline_server.jobs.models import Job
from sqlalchemy import delete, select

from tests.web.access import INSTRUCTORS, STAFF
from tests.web.support import result

ALLOWED = {"editor.compare": STAFF} | {
    f"editor.{name}": INSTRUCTORS
    for name in (
        *("start", "edit", "save_chain", "delete_chain", "restore"),
        *("chain", "store_chain", "check_plugins", "review", "merge", "discard", "download_draft"),
        *("files", "store_file", "download_file"),
        *("create_file", "upload_files", "rename_file", "delete_file"),
        *("trials", "try_draft", "try_submission", "trial_state", "trial_attachment"),
    )
}


def arguments(world):
    database, user_id = world.database, world.users["instructor"].id
    seen = snapshot(database, starts.draft_of(database, world.assignment.id, user_id).id)
    starts.save_chain(database, seen, "The usual")
    trial = start_trial(database, seen, "Meter.java", [("Meter.java", b"1")], actor_id=user_id)
    with database.write() as session:
        session.execute(delete(Job).filter_by(kind=TRIAL))
        session.merge(trial).result_json = result().model_dump_json()
        chain = session.scalar(select(SavedChain))
    return {"draft": seen.draft, "chain": chain, "trial": trial}
