from gradeline_pipeline import read_assignment
from gradeline_server.assignments.services import add_version

from tests.web.access import MEMBERS
from tests.web.support import FOLDER

ALLOWED = {"assignments.image": MEMBERS}


def arguments(world):
    image = b'<svg xmlns="http://www.w3.org/2000/svg" width="900" height="9"/>'
    files = FOLDER | {"statement.md": b"![A meter](meter.svg)", "meter.svg": image}
    add_version(world.database, world.assignment.id, read_assignment(files), actor_id=None)
    return {"image": "meter.svg"}
