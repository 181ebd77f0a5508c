from gradeline_server.regrading.models import RegradeItem
from gradeline_server.regrading.services import start
from sqlalchemy import select

from tests.grades.support import work
from tests.web.access import INSTRUCTORS
from tests.web.support import result

VIEWS = "index start show progress apply refresh discard undo new_report attachment"
ALLOWED = {f"regrading.{view}": INSTRUCTORS for view in VIEWS.split()}


def arguments(world):
    world.hand_in("student", result())
    with world.database.write() as session:
        regrade = start(session, world.assignment.id, actor_id=world.users["instructor"].id)
        item = session.scalar(select(RegradeItem).filter_by(regrade_id=regrade.id))
    work(world, lambda upload: result(70))
    return {"regrade": regrade, "regrade_item": item}
