"""The work of each phase of an audit. None of it changes the database."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from gradeline_pipeline.auditing import planning
from gradeline_pipeline.auditing.auditor import Auditor, obstacle
from gradeline_pipeline.auditing.planning import Entry, Written
from gradeline_sdk import Files, GraderError, Subject
from gradeline_sdk.examining.crossing import Crossing
from sqlalchemy import select

from .. import blobs
from ..assignments.models import Assignment
from ..database import Base, Database, utc_now
from ..marking.blind import mask_of
from ..similarity.handlers import counting_submissions
from ..submissions.models import Submission
from ..submissions.services import load_result
from .models import AuditFinding, AuditPiece, AuditSubject, ClassAudit, Phase

SURVEYED_PER_PIECE = 10
SUSPECTS_PER_PIECE = 200
MOST_FINDINGS = 100

log = logging.getLogger(__name__)
Order = dict[str, Any]


@dataclass
class Done:
    outcome: Any = None
    rows: list[Base] = field(default_factory=list)
    summary: dict[str, Any] = field(default_factory=dict)
    orders: list[Order] | None = None
    """For the next phase. Without them, that has one piece, which needs no order."""


@dataclass(frozen=True)
class Phases:
    database: Database
    audit: ClassAudit
    auditor: Auditor

    def choose(self, order: Order) -> Done:
        with self.database.read() as session:
            assignment = session.get_one(Assignment, self.audit.assignment_id)
            ids = sorted({*counting_submissions(session, assignment, utc_now()).values()})
        summary = {"submissions": len(ids), "obstacle": obstacle(self.auditor.assignment)}
        return Done(summary=summary, orders=[{"ids": it} for it in _parts(ids, SURVEYED_PER_PIECE)])

    def survey(self, order: Order) -> Done:
        done, usable = Done(outcome={}), (self.audit.version_id, "graded")
        for id in order["ids"]:
            with self.database.read() as session:
                stored = session.get_one(Submission, id).current_result
                result = None
                if stored and (stored.version_id, stored.status) == usable:
                    result = load_result(session, stored)
            try:
                entry, subject = self.auditor.survey(self._files(id), result)
            except GraderError as error:
                log.warning("A submission is left out of an audit: %s", error)
                continue
            done.outcome[str(id)] = entry.model_dump(mode="json")
            if subject:
                # A trial's working folder has the model's files, and those of the tests' author.
                code = subject.model_copy(update={"files": {}}).model_dump_json()
                done.rows.append(AuditSubject(**self._key, submission_id=id, subject_json=code))
        return done

    def plan(self, order: Order) -> Done:
        entries = self._entries()
        plan = planning.plan(entries)
        summary = {
            "passing": sum(it.passes for it in entries.values()),
            "tests": sum(len(it.tests) for it in entries.values()),
            "distinct_tests": sum(map(len, plan.suites.values())),
            "often_failed": planning.often_failed(entries),
        }
        orders = [
            {"submission": id, "tests": tests, "suspects": suspects}
            for id, tests in plan.suites.items()
            for suspects in _parts(list(plan.suspects), SUSPECTS_PER_PIECE)
        ]
        return Done(summary=summary, orders=orders)

    def cross(self, order: Order) -> Done:
        code = select(AuditSubject.submission_id, AuditSubject.subject_json).filter_by(**self._key)
        with self.database.read() as session:
            rows = session.execute(code.where(AuditSubject.submission_id.in_(order["suspects"])))
            by_id = dict(rows.all())
        subjects = [Subject.model_validate_json(by_id[id]) for id in order["suspects"]]
        try:
            found = self.auditor.cross(self._files(order["submission"]), order["tests"], subjects)
        except GraderError as error:
            log.warning("A submission's tests are left out of an audit: %s", error)
            found = Crossing(complete=False)
        return Done(outcome=found.model_dump(mode="json"))

    def conclude(self, order: Order) -> Done:
        entries = self._entries()
        alike = planning.plan(entries).suspects
        caught: dict[Written, set[int]] = defaultdict(set)
        valid: set[Written] = set()
        incomplete = set()
        for piece in self._pieces(Phase.CROSS):
            found, author = Crossing.model_validate(piece.outcome), piece.order["submission"]
            valid |= {Written(author, id) for id in found.valid}
            incomplete |= set() if found.complete else {author}
            for id, indexes in found.failing.items():
                for index in indexes:
                    caught[Written(author, id)].update(alike[piece.order["suspects"][index]])
        sizes = {Written(id, it.id): it.size for id in entries for it in entries[id].tests}
        shown = planning.fewest(caught, sizes)[:MOST_FINDINGS]
        summary = {
            "valid_tests": len(valid),
            "caught": len(set().union(*caught.values())),
            "incomplete": len(incomplete) + self.audit.summary["submissions"] - len(entries),
        }
        orders = [
            {"number": number, **test._asdict(), "caught": sorted(caught[test])}
            for number, test in enumerate(shown, 1)
        ]
        return Done(summary=summary, orders=orders)

    def portray(self, order: Order) -> Done:
        author, caught = order["submission"], order["caught"]
        with self.database.read() as session:
            mask = mask_of(session, session.get_one(Submission, author))
        candidate = self.auditor.candidate(
            self._files(author), order["id"], self._files(caught[0]), mask.text
        )
        finding = AuditFinding(
            **self._key,
            number=order["number"],
            submission_id=author,
            candidate=candidate.model_dump(),
            caught_ids=caught,
        )
        return Done(rows=[finding])

    @property
    def _key(self) -> dict[str, int]:
        return {"assignment_id": self.audit.assignment_id}

    def _files(self, submission_id: int) -> Files:
        with self.database.read() as session:
            return blobs.get_files(session, session.get_one(Submission, submission_id).files_digest)

    def _pieces(self, phase: Phase) -> Sequence[AuditPiece]:
        with self.database.read() as session:
            return session.scalars(select(AuditPiece).filter_by(**self._key, phase=phase)).all()

    def _entries(self) -> dict[int, Entry]:
        outcomes = (piece.outcome for piece in self._pieces(Phase.SURVEY))
        return {int(id): Entry.model_validate(it) for each in outcomes for id, it in each.items()}


def _parts(ids: list[int], most: int) -> Iterator[list[int]]:
    return (ids[at : at + most] for at in range(0, len(ids), most))
