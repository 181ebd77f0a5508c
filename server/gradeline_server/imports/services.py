"""Hands imported work in, and gives its grades and reports back in the LMS's forms."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from functools import partial
from pathlib import PurePath

from gradeline_feedback import report_for, to_page
from gradeline_lms import Author, Filled, Gradebook, Lms, feedback_file
from sqlalchemy import select
from sqlalchemy.orm import Session

from .. import blobs
from ..assignments.services import log
from ..database import Database
from ..deadlines.readers import student_reader
from ..deadlines.schedules import schedules_of
from ..grades.grades import grades_of
from ..jobs import queue
from ..submissions.models import Submission
from ..submissions.services import GRADE, add_submission, latest_of, load_result
from .models import ImportedWork, LmsImport
from .reading import refusing

WORKS_PER_WRITE = 50


def works_of(session: Session, made: LmsImport) -> Sequence[ImportedWork]:
    query = select(ImportedWork).filter_by(import_id=made.id)
    return session.scalars(query.order_by(ImportedWork.id)).all()


def hand_in(
    database: Database, made: LmsImport, owners: Mapping[int, int], actor_id: int, now: datetime
) -> int:
    """`owners` has a student for each work's id. Doing it again hands in nothing twice.

    The work counts as on time, since lateness is the LMS's to judge.
    """
    assignment, ids, count = made.assignment, list(owners), 0
    with database.read() as session:
        schedules = schedules_of(session, [assignment], list(owners.values()))
    for start in range(0, len(ids), WORKS_PER_WRITE):
        with database.write() as session:
            batch = ImportedWork.id.in_(ids[start : start + WORKS_PER_WRITE])
            waiting = select(ImportedWork).filter_by(import_id=made.id, submission_id=None)
            new_ids = []
            for work in session.scalars(waiting.where(batch)).all():
                assert work.upload_digest and work.files_digest
                work.user_id = user_id = owners[work.id]
                submission = latest_of(session, assignment.id, user_id)
                same = submission and submission.files_digest == work.files_digest
                if not (submission and same) or submission.no_credit:
                    submission = add_submission(
                        session,
                        assignment_id=assignment.id,
                        user_id=user_id,
                        upload_digest=work.upload_digest,
                        files_digest=work.files_digest,
                        arrived_at=min(now, schedules[assignment.id, user_id].due_at or now),
                        entered_by_id=actor_id,
                    )
                    new_ids.append(submission.id)
                work.submission_id = submission.id
            queue.add_bulk(session, GRADE, new_ids)
            if new_ids:
                change = f"imported {len(new_ids)} submissions from {made.lms}"
                log(session, assignment, "grade", change, actor_id)
        count += len(new_ids)
    return count


def filled_gradebook(
    session: Session, made: LmsImport, column: str | None, now: datetime
) -> tuple[str, Filled]:
    """Its file's name, and its content. A grade that is still provisional is left out."""
    assert made.gradebook_digest
    [(name, content)] = blobs.get_named(session, made.gradebook_digest)
    assignment, works = made.assignment, works_of(session, made)
    user_ids = [work.user_id for work in works if work.user_id]
    grades = grades_of(session, [assignment], user_ids, now, staff=True)
    scores = {}
    for work in works:
        grade = grades.get((assignment.id, work.user_id or 0))
        scores[_author(work)] = grade.score if grade and not grade.provisional else None
    version = assignment.current_version
    with refusing():
        gradebook = Gradebook(content, Lms(made.lms))
        filled = gradebook.fill(gradebook.column(version.title, column), scores, version.max_score)
    return f"{PurePath(name).stem}-graded{PurePath(name).suffix}", filled


def feedback_files(
    database: Database, made: LmsImport, now: datetime
) -> Iterator[tuple[str, datetime, bytes]]:
    from gradeline_feedback.terminal import to_text

    with database.read() as session:
        works = [work for work in works_of(session, made) if work.submission_id]
    for work in works:
        with database.read() as session:
            stored = session.get_one(Submission, work.submission_id).current_result
            if stored is None or stored.status != "graded":
                continue
            assert work.user_id
            reader = student_reader(session, made.assignment, work.user_id, now)
            report = report_for(load_result(session, stored), reader)
        forms = partial(to_page, report, report.title), partial(to_text, report, "")
        if file := feedback_file(Lms(made.lms), _author(work), work.reply_paths, *forms):
            yield file[0], stored.finished_at, file[1]


def _author(work: ImportedWork) -> Author:
    return Author(work.name, work.lms_id, work.email)
