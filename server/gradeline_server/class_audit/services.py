"""Starting an audit, following it, and making one of its tests a reference test."""

from collections.abc import Sequence
from typing import Any

from gradeline_pipeline.auditing.auditor import Candidate, with_test
from gradeline_pipeline.checking import Status
from gradeline_pipeline.checking.assertions import expected_in
from gradeline_pipeline.checking.hints import given_away
from pydantic import BaseModel, Field
from sqlalchemy import delete, exists, func, select
from sqlalchemy.orm import Session

from ..assignments.folders import course_folder, stored_folder
from ..assignments.models import Assignment
from ..assignments.services import add_version, log
from ..checks.courtesy import add_background
from ..database import Database, utc_now
from ..jobs.models import Job
from ..plugins.pins import stored_pins
from ..refusal import Refusal
from ..regrading import services as regrading
from ..regrading.models import Regrade
from ..submissions.models import Submission
from .models import AuditFinding, AuditPiece, AuditSubject, ClassAudit, Phase

AUDIT = "class-audit"
"""The kind of job whose subject is a piece."""
MAX_HINT_CHARACTERS = 300
DOING = {
    Phase.SURVEY: "Step 1 of 3: reading the submissions",
    Phase.CROSS: "Step 2 of 3: running the tests on classmates' code",
    Phase.PORTRAY: "Step 3 of 3: trying the tests that caught something as reference tests",
}


class Summary(BaseModel):
    submissions: int = 0
    passing: int = 0
    tests: int = 0
    distinct_tests: int = 0
    valid_tests: int = 0
    caught: int = 0
    incomplete: int = 0
    """Submissions whose tests or code broke a tool, or ran out of time."""
    obstacle: str | None = None
    often_failed: dict[str, tuple[int, int]] = Field(default_factory=dict)


def start(session: Session, assignment_id: int, *, actor_id: int) -> None:
    assignment = session.get_one(Assignment, assignment_id)
    audit = session.get(ClassAudit, assignment_id)
    if audit and not audit.finished_at:
        raise Refusal("An audit is already under way.")
    if not session.scalar(select(exists().where(Submission.assignment_id == assignment_id))):
        raise Refusal("Nobody has submitted yet, so there is nothing to audit with.")
    session.execute(delete(AuditFinding).filter_by(assignment_id=assignment_id))
    audit = audit or ClassAudit(assignment_id=assignment_id)
    audit.version_id = audit.amended_version_id = assignment.current_version.id
    audit.started_at, audit.finished_at, audit.error, audit.summary = utc_now(), None, None, {}
    begin(session, audit, Phase.CHOOSE, [{}])
    log(session, assignment, "assignment", "asked for an audit of the reference tests", actor_id)


def begin(
    session: Session, audit: ClassAudit, phase: Phase, orders: Sequence[dict[str, Any]]
) -> None:
    audit.phase = phase
    pieces = [AuditPiece(assignment_id=audit.assignment_id, phase=phase, order=it) for it in orders]
    session.add_all([audit, *pieces])
    session.flush()
    add_background(session, AUDIT, [piece.id for piece in pieces])


def end(session: Session, audit: ClassAudit, error: str | None = None) -> None:
    """A piece that is running loses its job, and so stores nothing."""
    own = {"assignment_id": audit.assignment_id}
    jobs = delete(Job).where(
        Job.kind == AUDIT, Job.subject_id.in_(select(AuditPiece.id).filter_by(**own))
    )
    session.execute(jobs, execution_options={"synchronize_session": False})
    for table in (AuditPiece, AuditSubject):
        session.execute(delete(table).filter_by(**own))
    audit.finished_at, audit.error = utc_now(), error


def stop(session: Session, assignment_id: int) -> None:
    audit = session.get(ClassAudit, assignment_id)
    if audit and not audit.finished_at:
        end(session, audit)
        session.execute(delete(AuditFinding).filter_by(assignment_id=assignment_id))
        session.delete(audit)


def progress_of(session: Session, audit: ClassAudit) -> str:
    if (doing := DOING.get(Phase(audit.phase))) is None:
        return "Working out what to do next."
    pieces = select(AuditPiece.done, func.count()).filter_by(
        assignment_id=audit.assignment_id, phase=audit.phase
    )
    counts = dict(session.execute(pieces.group_by(AuditPiece.done)).all())
    return f"{doing}, {100 * counts.get(True, 0) // max(sum(counts.values()), 1)}%."


def add_test(
    database: Database, assignment: Assignment, finding: AuditFinding, hint: str, *, actor_id: int
) -> Regrade:
    """Publishes a version with the test, and starts a regrade's preview."""
    candidate, hint = Candidate.model_validate(finding.candidate), " ".join(hint.split())
    version, key = assignment.current_version, (assignment.id, finding.number)

    def still_fits(session: Session) -> None:
        latest = session.get(AuditFinding, key)
        if latest and latest.added:
            raise Refusal("This test has already been added.")
        current_id = session.get_one(Assignment, assignment.id).current_version_id
        audit = session.get(ClassAudit, assignment.id)
        is_current = audit and audit.amended_version_id == current_id == version.id
        if not (is_current and latest and latest.candidate == finding.candidate):
            raise Refusal("The assignment has changed since this audit. Audit it again first.")

    def mark(session: Session, published: Assignment) -> None:
        session.get_one(AuditFinding, key).added = True
        session.get_one(ClassAudit, assignment.id).amended_version_id = published.current_version.id

    with database.read() as session:
        still_fits(session)
        pins = stored_pins(session, version.id)
    current = stored_folder(database, version)
    _check(candidate, hint, current.statement)
    files = with_test(current, candidate, hint)
    folder = course_folder(database, assignment.course_id, files, pins, actor_id=actor_id)
    add_version(database, assignment.id, folder, actor_id=actor_id, first=still_fits, then=mark)
    with database.write() as session:
        return regrading.start(session, assignment.id, actor_id=actor_id)


def _check(candidate: Candidate, hint: str, statement: str) -> None:
    if not candidate.path:
        raise Refusal("This test doesn't work apart from its author's other files.")
    if not 0 < len(hint) <= MAX_HINT_CHARACTERS:
        raise Refusal(f"Write a hint of at most {MAX_HINT_CHARACTERS} characters.")
    for value, status in given_away(hint, expected_in(candidate.source), statement):
        if status is Status.FAILED:
            raise Refusal(f"The hint gives away “{value}”, which the test expects. Reword it.")
