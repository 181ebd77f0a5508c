from gradeline_server.rosters import services

from tests.web.access import INSTRUCTORS

ALLOWED = {
    "rosters.upload": INSTRUCTORS,
    "rosters.preview": INSTRUCTORS,
    "rosters.confirm": INSTRUCTORS,
    "rosters.import_roster": INSTRUCTORS,
    "rosters.invitations": INSTRUCTORS,
    "rosters.invite_one": INSTRUCTORS,
    "rosters.invite_everyone": INSTRUCTORS,
}


def arguments(world):
    roster = services.read([], "Username,ID,Section\nstudent,007,Lab 1\nnew,008,Lab 2\nta,,")
    with world.database.write() as session:
        return {"pending": services.keep(session, world.course.id, roster.model_dump_json())}
