from gradeline_server.class_audit.models import AuditFinding, ClassAudit
from gradeline_server.database import utc_now

from tests.web.access import INSTRUCTORS

ALLOWED = dict.fromkeys(
    (f"class_audit.{name}" for name in ("add", "caught", "progress", "show", "start", "stop")),
    INSTRUCTORS,
)


def about(world, submission):
    key, version_id = {"assignment_id": world.assignment.id}, world.assignment.current_version.id
    candidate = {"name": "stopsAtZero", "source": "class MeterTest {}", "path": "", "hint": ""}
    with world.database.write() as session:
        audit = ClassAudit(**key, version_id=version_id, amended_version_id=version_id)
        audit.started_at = audit.finished_at = utc_now()
        audit.phase, audit.summary = "portray", {"submissions": 2, "passing": 1, "caught": 1}
        session.merge(audit)
        finding = AuditFinding(**key, number=1, submission_id=submission.id, candidate=candidate)
        finding.caught_ids = [submission.id]
        session.merge(finding)
    return {"finding_number": 1}
