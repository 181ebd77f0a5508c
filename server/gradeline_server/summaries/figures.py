"""How a class stands in one assignment, in plain text. It names no student."""

from collections import Counter
from datetime import datetime
from statistics import fmean, median

from gradeline_feedback import format_points, plural
from sqlalchemy import select
from sqlalchemy.orm import Session

from ..assignments.models import Assignment
from ..courses.models import Member, Role
from ..dashboard.facts import labels_of
from ..dashboard.latest import tally
from ..dashboard.models import ResultFacts
from ..database import fetch
from ..deadlines.counting import counted
from ..grades.grades import Status, grades_from
from ..id_sets import among
from ..submissions.models import Submission

TESTS_LISTED = 5


def summary_of(session: Session, assignment: Assignment, now: datetime) -> str:
    enrolled = select(Member.user_id).filter_by(course_id=assignment.course_id, role=Role.STUDENT)
    user_ids = [id for (id,) in fetch(session, enrolled)]
    standings = counted(session, [assignment], user_ids, now, staff=True)
    grades = grades_from(session, [assignment], standings, staff=True)
    expected = {key: it for key, it in standings.items() if not grades[key].excused}
    sent = [key for key, it in expected.items() if it.submissions]
    absent = [it for it in expected.values() if not it.submissions]
    statuses = Counter(grades[key].status for key in sent)
    counts = {
        "Submitted nothing": len(absent),
        "Of those, can still submit": sum(not it.schedule.has_closed(now) for it in absent),
        "Late": sum(it.late for it in expected.values()),
        "Excused": len(standings) - len(expected),
        "Still in the queue": sum(bool(it.ungraded) for it in expected.values()),
        "Have only an unusable upload": statuses[Status.REJECTED] + statuses[Status.MISSING],
        "Met a grader error, which needs your attention": statuses[Status.GRADER_ERROR],
        "Wait for grading by hand": statuses[Status.RECEIVED]
        + sum(grades[key].provisional for key in sent),
    }
    lines = [f"Submitted: {len(sent)} of {plural(len(expected), 'student')}"]
    lines += (f"{label}: {number}" for label, number in counts.items() if number)
    if scores := [grades[key].score or 0 for key in sent if grades[key].status is Status.GRADED]:
        figures = zip(
            ("median", "mean", "lowest", "highest"),
            (median(scores), fmean(scores), min(scores), max(scores)),
            strict=True,
        )
        most = format_points(assignment.current_version.max_score)
        listed = ", ".join(f"{name} {format_points(round(it, 2))}" for name, it in figures)
        lines += ["", f"Scores so far, out of {most}: {listed}"]
    counting = {it.submission_id for it in expected.values() if it.submission_id}
    return "\n".join(lines + _hardest_tests(session, counting))


def _hardest_tests(session: Session, submission_ids: set[int]) -> list[str]:
    failed = select(ResultFacts.failed).join(
        Submission, Submission.current_result_id == ResultFacts.result_id
    )
    commonest = tally(
        each for (each,) in fetch(session, failed.where(among(Submission.id, submission_ids)))
    )
    top = commonest.most_common(TESTS_LISTED)
    labels = labels_of(session, [id for id, _ in top])
    listed = [f"  {number} of {len(submission_ids)}: {labels[id]}" for id, number in top]
    return ["", "The tests that most submissions fail:", *listed] if listed else []
