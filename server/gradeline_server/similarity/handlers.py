"""The job that compares an assignment's submissions."""

import os
import pickle
import subprocess
import sys
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import chain
from tempfile import TemporaryFile
from typing import Any

from gradeline_pipeline import Grader, installed_tokenisers
from gradeline_sdk import Files, under
from gradeline_similarity.sources import candidates
from sqlalchemy import delete, func, insert, select, tuple_, update
from sqlalchemy.orm import Session

from .. import blobs
from ..assignments.models import Assignment, AssignmentVersion
from ..courses.models import Member, Role
from ..database import Database, utc_now
from ..deadlines.counting import counted
from ..jobs.models import Job
from ..jobs.worker import Handler, Save
from ..submissions.models import Submission, TeamMember
from .models import ComparedSubmission, SimilarityRun, SimilarPair
from .services import COMPARE

CANCEL_CHECK_SECONDS = 0.2


def handlers(database: Database, grader: Grader) -> dict[str, Handler]:
    return {COMPARE: Comparing(database)}


@dataclass(frozen=True)
class Comparing:
    database: Database

    def run(self, job: Job, cancel: threading.Event) -> Save:
        now, run_key = utc_now(), {"assignment_id": job.subject_id}
        with self.database.read() as session:
            ids = [job.subject_id, *session.get_one(SimilarityRun, job.subject_id).earlier_ids]
            assignment, *others = (session.get_one(Assignment, id) for id in ids)
            others = [each for each in others if not each.course.deleted_at]
            authors = [counting_submissions(session, each, now) for each in (assignment, *others)]
            base = _handed_out(session, ids)
            former_teams = _former_teams(session, assignment)
        current = {*authors[0].values()}
        earlier = {id for each in authors[1:] for id in each.values()}
        of_author = defaultdict(list)
        for user_id, submission_id in chain.from_iterable(each.items() for each in authors):
            of_author[user_id].append(str(submission_id))
        apart = [[*map(str, earlier)], *of_author.values()]
        apart += ([str(authors[0][id]) for id in it if id in authors[0]] for it in former_teams)
        files = self._files([*sorted(current), *sorted(earlier)])
        submissions, pairs = _compared(chain([base, apart], files), cancel)

        def save(session: Session) -> None:
            for table, rows in ((ComparedSubmission, submissions), (SimilarPair, pairs)):
                session.execute(delete(table).filter_by(**run_key))
                if rows:
                    session.execute(insert(table), [row | run_key for row in rows])
            run = session.get_one(SimilarityRun, job.subject_id)
            run.compared_at = now
            run.submissions, run.earlier_submissions = len(current), len(earlier)

        return save

    def fail(self, job: Job, reason: str) -> Save:
        def save(session: Session) -> None:
            run = update(SimilarityRun).filter_by(assignment_id=job.subject_id)
            session.execute(run.values(error=reason.encode(errors="replace").decode()))

        return save

    def _files(self, submission_ids: Sequence[int]) -> Iterator[tuple[str, Files]]:
        for id in submission_ids:
            with self.database.read() as session:
                digest = session.scalars(select(Submission.files_digest).filter_by(id=id)).one()
                files = blobs.get_files(session, digest)
            yield str(id), candidates(files, installed_tokenisers())


def counting_submissions(session: Session, assignment: Assignment, now: datetime) -> dict[int, int]:
    """The submission that counts, by student. Teammates have the same one."""
    students = select(Member.user_id).filter_by(course_id=assignment.course_id, role=Role.STUDENT)
    standings = counted(session, [assignment], session.scalars(students).all(), now)
    return {user: it.submission_id for (_, user), it in standings.items() if it.submission_id}


def _former_teams(session: Session, assignment: Assignment) -> set[frozenset[int]]:
    """Groups of students who have copies of one submission, from a team that was split."""
    identity = (Submission.submitter_id, Submission.submitted_at, Submission.files_digest)
    here = Submission.assignment_id == assignment.id
    copied = select(*identity).where(here).group_by(*identity).having(func.count() > 1)
    holders = select(TeamMember.user_id, *identity).where(
        here, TeamMember.team_id == Submission.team_id, tuple_(*identity).in_(copied)
    )
    groups = defaultdict(set)
    for user_id, *key in session.execute(holders):
        groups[tuple(key)].add(user_id)
    return set(map(frozenset, groups.values()))


def _handed_out(session: Session, assignment_ids: Sequence[int]) -> Files:
    """Of every version, as a student may have begun from any."""
    versions = select(AssignmentVersion.files_digest).distinct()
    versions = versions.where(AssignmentVersion.assignment_id.in_(assignment_ids))
    given: set[tuple[str, bytes]] = set()
    for digest in session.scalars(versions).all():
        files = blobs.get_files(session, digest)
        given.update(under(files, "starter").items(), under(files, "provided").items())
    return {f"{number}/{path}": content for number, (path, content) in enumerate(given)}


def _compared(messages: Iterable[object], cancel: threading.Event) -> Any:
    with TemporaryFile() as sent:
        for message in messages:
            if cancel.is_set():
                raise InterruptedError
            pickle.dump(message, sent)
        sent.seek(0)
        with subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.comparing"],
            stdin=sent,
            stdout=subprocess.PIPE,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        ) as child:
            while not cancel.is_set():
                with suppress(subprocess.TimeoutExpired):
                    output, _ = child.communicate(timeout=CANCEL_CHECK_SECONDS)
                    if child.returncode:
                        raise ChildProcessError(f"It ended with status {child.returncode}.")
                    return pickle.loads(output)
            child.kill()
    raise InterruptedError
