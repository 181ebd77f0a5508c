"""The job that does one piece of an audit."""

import threading
from functools import lru_cache, partial

from gradeline_pipeline import Grader
from gradeline_pipeline.auditing.auditor import Auditor
from gradeline_pipeline.rehearsals.rehearser import Rehearser
from sqlalchemy import exists, select
from sqlalchemy.orm import Session

from ..assignments.folders import runnable_version
from ..checks.courtesy import Courtesy, SteppedAside, add_background
from ..database import Database, storable
from ..jobs.grading import MAX_FAILURE_CHARACTERS
from ..jobs.models import Job
from ..jobs.worker import Handler, Save
from .models import AuditPiece, ClassAudit, Phase
from .phases import Done, Phases
from .services import AUDIT, begin, end

SINGLE = (Phase.PLAN, Phase.CONCLUDE)
"""The phases that are one piece, which gathers the outcomes of the phase before."""


def handlers(database: Database, grader: Grader) -> dict[str, Handler]:
    return {AUDIT: Auditing(database, grader)}


class Auditing:
    def __init__(self, database: Database, grader: Grader) -> None:
        self._database, self._grader = database, grader
        self._assignment = lru_cache(maxsize=2)(partial(runnable_version, database))

    def run(self, job: Job, cancel: threading.Event) -> Save:
        with self._database.read() as session:
            piece = session.get_one(AuditPiece, job.subject_id)
            audit = session.get_one(ClassAudit, piece.assignment_id)
        rehearser = Rehearser(self._grader, cancel, Courtesy(self._database, cancel))
        auditor = Auditor(rehearser, self._assignment(audit.version_id))
        try:
            done = getattr(Phases(self._database, audit, auditor), piece.phase)(piece.order)
        except SteppedAside:
            return lambda session: add_background(session, AUDIT, [piece.id])
        return partial(_save, piece.id, done)

    def fail(self, job: Job, reason: str) -> Save:
        def save(session: Session) -> None:
            piece = session.get_one(AuditPiece, job.subject_id)
            audit = session.get_one(ClassAudit, piece.assignment_id)
            end(session, audit, storable(reason)[:MAX_FAILURE_CHARACTERS])

        return save


def _save(piece_id: int, done: Done, session: Session) -> None:
    piece = session.get_one(AuditPiece, piece_id)
    audit = session.get_one(ClassAudit, piece.assignment_id)
    piece.done, piece.outcome = True, done.outcome
    audit.summary = audit.summary | done.summary
    # A write that is tried again must not reuse the rows of the try before.
    for row in done.rows:
        session.merge(row)
    session.flush()
    own = AuditPiece.assignment_id == audit.assignment_id, AuditPiece.phase == piece.phase
    if session.scalar(select(exists().where(*own, ~AuditPiece.done))):
        return
    phases = list(Phase)
    for phase in phases[phases.index(Phase(piece.phase)) + 1 :]:
        if orders := [{}] if phase in SINGLE else done.orders:
            begin(session, audit, phase, orders)
            return
    end(session, audit)
