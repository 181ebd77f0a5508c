from gradeline_server import blobs
from gradeline_server.marking.models import Rendering

from tests.web.access import AUTHOR_AND_STAFF, INSTRUCTORS, STAFF
from tests.web.support import result

ALLOWED = {
    "marking.queue": STAFF,
    "marking.rubric": STAFF,
    "marking.sheet": STAFF,
    "marking.act": STAFF,
    "marking.poll": STAFF,
    "marking.following": STAFF,
    "marking.earlier": STAFF,
    "marking.masked_files": STAFF,
    "marking.share": INSTRUCTORS,
    "marking.set_blind": INSTRUCTORS,
    "marking.release_grades": INSTRUCTORS,
    "marking.withdraw": INSTRUCTORS,
    "marking.pages": AUTHOR_AND_STAFF,
    "marking.page": AUTHOR_AND_STAFF,
}


def arguments(world):
    submission, png = world.hand_in("student", result()), blobs.pack(b"\x89PNG")
    pages = [{"digest": png.digest, "width": 1, "height": 1, "text": ""}]
    documents = [{"path": "essay.pdf", "pages": pages}]
    rendering = Rendering(submission_id=submission.id, blind=False, documents=documents)
    with world.database.write() as session:
        blobs.put(session, png)
        session.add(rendering)
    return {"rendering": rendering, "document": 1, "leaf": 1}
