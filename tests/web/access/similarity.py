from gradeline_server.database import utc_now
from gradeline_server.similarity.models import SimilarityRun, SimilarPair

from tests.web.access import INSTRUCTORS, STAFF
from tests.web.support import result

ALLOWED = {
    "similarity.clusters": STAFF,
    "similarity.compare": INSTRUCTORS,
    "similarity.left_out": STAFF,
    "similarity.pair": STAFF,
    "similarity.pairs": STAFF,
    "similarity.state": STAFF,
}


def arguments(world):
    a, b = (world.hand_in(name, result()) for name in ("student", "classmate"))
    ids, run = {"a_id": a.id, "b_id": b.id}, {"assignment_id": world.assignment.id}
    place = {"path": "Meter.java", "first_line": 1, "last_line": 1}
    passages = [{"a": place, "b": place, "tokens": 2}]
    with world.database.write() as session:
        session.add(SimilarityRun(**run, earlier_ids=[], compared_at=utc_now(), submissions=2))
        session.add(SimilarPair(**run, **ids, rank=1, similarity=1, passages=passages))
    return ids
