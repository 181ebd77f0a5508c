"""The weeks before the demo: a lab, a project and an exam, which the real grader grades."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

from gradeline_pipeline import read_assignment, read_upload
from gradeline_sdk import Files
from sqlalchemy.orm import Session

from .. import blobs
from ..accounts.services import add_user, require_user
from ..assignments.folders import stored_folder
from ..assignments.models import Assignment
from ..assignments.services import add_assignment, add_version
from ..class_audit import services as class_audit
from ..courses import sections
from ..courses.models import Course, Role
from ..courses.services import add_member
from ..database import Database
from ..deadlines.extensions import set_accommodation, set_override
from ..deadlines.policy import Policy, TimeRate
from ..deadlines.schedule import Extras, Terms
from ..deadlines.services import set_terms
from ..exams import services as exams
from ..grades.scheme import Category, Letter, Placement, Scheme, save_scheme
from ..jobs import queue
from ..regrading import services as regrading
from ..similarity.services import request_run
from ..submissions.services import GRADE, add_submission
from ..teams.models import Forming
from ..teams.regrouping import regroup
from ..teams.settings import set_rule
from . import classroom, staff_work
from .classroom import EXAM, LAB, PROJECT, Upload
from .pacing import Pacer
from .services import read_mark

QUIET_SECONDS = 5
DAY, HOUR = timedelta(days=1), timedelta(hours=1)
DAYS_AGO = {LAB: 21, EXAM: 10, PROJECT: 5}
EXAM_TITLE = "Midterm exam: Give change"
WRONG_ANSWER = {"reference/short.out": b"Short by -75\n"}


def add_term(database: Database, quiet_seconds: float = QUIET_SECONDS) -> None:
    """Needs a running worker. Raises Refusal if someone's changes are in its way."""
    pacer = Pacer(database, quiet_seconds)
    pacer.run(Term(database, pacer).steps())


class Term:
    def __init__(self, database: Database, pacer: Pacer) -> None:
        self._database, self._pacer, self._ids = database, pacer, pacer.progress.ids
        with database.read() as session:
            self._course_id = read_mark(session)[0]
            self._instructor_id = require_user(session, Role.INSTRUCTOR).id

    def steps(self) -> list[Callable[[], None]]:
        lab = classroom.assignment_files(LAB, "Lab 1: A streak counter", by_hand=True)
        project = classroom.assignment_files(PROJECT, "Team project: A metro", by_hand=True)
        exam = classroom.assignment_files(EXAM, EXAM_TITLE, by_hand=False)
        answers = sorted(classroom.ANSWERS.glob("*.java"))
        return [
            self._enrol,
            partial(self._publish, LAB, lab, self._allow_late_work),
            *(partial(self._upload, LAB, each) for each in classroom.LAB_UPLOADS),
            partial(self._by_staff, LAB, staff_work.mend_a_copy),
            partial(self._by_staff, LAB, staff_work.grade_the_lab),
            partial(self._by_staff, LAB, staff_work.ask_for_regrades),
            partial(self._publish, EXAM, {**exam, **WRONG_ANSWER}, self._make_exam),
            *(partial(self._sit, it.stem, it.read_bytes(), n) for n, it in enumerate(answers)),
            partial(self._correct_the_exam, exam),
            self._preview_and_compare,
            partial(self._publish, PROJECT, project, self._form_teams),
            *(partial(self._upload, PROJECT, each) for each in classroom.PROJECT_UPLOADS),
            partial(self._by_staff, PROJECT, staff_work.begin_the_project),
            self._weigh,
            self._audit_the_lab,
        ]

    def _due_at(self, name: str) -> datetime:
        day = self._pacer.progress.begun_at - DAYS_AGO[name] * DAY
        return day.replace(hour=17, minute=0, second=0, microsecond=0)

    def _enrol(self) -> None:
        with self._pacer.step() as session:
            course = session.get_one(Course, self._course_id)
            students = [require_user(session, Role.STUDENT)]
            for username, name in classroom.CLASSMATES.items():
                students.append(
                    add_user(session, username, name, password_hash=None, actor_id=None)
                )
                add_member(session, course, students[-1], Role.STUDENT, actor_id=None)
            days = ("Monday", "Thursday")
            sections.place(session, course.id, {it.id: [days[it.id % 2]] for it in students})
            extras = Extras(time_percent=50)
            set_accommodation(
                session, course.id, require_user(session, "chloe"), extras, actor_id=None
            )

    def _publish(
        self, name: str, files: Files, set_up: Callable[[Session, Assignment], None]
    ) -> None:
        def then(session: Session, assignment: Assignment) -> None:
            set_up(session, assignment)
            self._ids[name] = assignment.id
            self._pacer.count_step(session)

        folder, due_at = read_assignment(files), self._due_at(name)
        add_assignment(
            self._database, self._course_id, folder, due_at, actor_id=self._instructor_id, then=then
        )

    def _allow_late_work(self, session: Session, lab: Assignment) -> None:
        due_at, actor_id = self._due_at(LAB), self._instructor_id
        policy = Policy(late_penalty=TimeRate(amount=10, percent=True))
        set_terms(session, lab.id, Terms(None, due_at, due_at + 3 * DAY), policy, actor_id=actor_id)
        extension = Terms(due_at=due_at + 2 * DAY)
        set_override(session, lab.id, require_user(session, "elena"), extension, actor_id=actor_id)

    def _make_exam(self, session: Session, exam: Assignment) -> None:
        due_at, actor_id = self._due_at(EXAM), self._instructor_id
        set_terms(session, exam.id, Terms(due_at - 3 * HOUR, due_at), actor_id=actor_id)
        exams.set_exam(
            session,
            exam,
            address_ranges=[],
            time_limit_minutes=60,
            editor_only=True,
            no_paste=False,
            actor_id=actor_id,
        )

    def _form_teams(self, session: Session, project: Assignment) -> None:
        set_rule(session, project, Forming.STAFF, 3, actor_id=self._instructor_id)
        teams = [[require_user(session, each).id for each in team] for team in classroom.TEAMS]
        regroup(session, project, teams, actor_id=self._instructor_id)

    def _upload(self, name: str, upload: Upload) -> None:
        at = self._due_at(name) - upload.hours_early * HOUR
        self._hand_in(name, upload.username, classroom.files_of(name, upload), at)

    def _sit(self, username: str, answer: bytes, order: int) -> None:
        started_at = self._due_at(EXAM) - 3 * HOUR + order * HOUR / 6
        self._hand_in(EXAM, username, {"Till.java": answer}, started_at + 0.75 * HOUR, started_at)

    def _hand_in(
        self,
        name: str,
        username: str,
        sent: Files,
        at: datetime,
        started_at: datetime | None = None,
    ) -> None:
        """Behind everyone's own uploads, unlike a real one."""
        with self._database.read() as session:
            assignment = session.get_one(Assignment, self._ids[name])
        folder = stored_folder(self._database, assignment.current_version)
        upload = blobs.pack_named(sent.items())
        files = blobs.pack_files(read_upload(list(sent.items()), folder))
        with self._pacer.step() as session:
            user_id = require_user(session, username).id
            if started_at:
                exams.start(session, assignment.id, user_id, started_at, "127.0.0.1")
            blobs.put(session, upload, files)
            submission = add_submission(
                session,
                assignment_id=assignment.id,
                user_id=user_id,
                upload_digest=upload.digest,
                files_digest=files.digest,
                arrived_at=at,
            )
            queue.add_bulk(session, GRADE, [submission.id])
            self._ids.setdefault("submission", submission.id)

    def _by_staff(self, name: str, deed: Callable[[Session, Assignment], None]) -> None:
        with self._pacer.step() as session:
            deed(session, session.get_one(Assignment, self._ids[name]))

    def _correct_the_exam(self, files: Files) -> None:
        folder, count = read_assignment(files), self._pacer.count_step
        add_version(
            self._database, self._ids[EXAM], folder, actor_id=self._instructor_id, first=count
        )

    def _preview_and_compare(self) -> None:
        with self._pacer.step() as session:
            exam = session.get_one(Assignment, self._ids[EXAM])
            note = "One expected output had a stray minus sign."
            regrade = regrading.start(session, exam.id, actor_id=self._instructor_id, note=note)
            self._ids["regrade"] = regrade.id
            request_run(session, exam, [], self._instructor_id)

    def _audit_the_lab(self) -> None:
        with self._pacer.step() as session:
            class_audit.start(session, self._ids[LAB], actor_id=self._instructor_id)

    def _weigh(self) -> None:
        weights = {"Labs": 40, "Exams": 35, "Projects": 25}
        letters = {"A": 90, "B": 80, "C": 70, "D": 60, "F": 0}
        with self._pacer.step() as session:
            examples = (id for id, _ in read_mark(session)[1].values())
            placements = dict.fromkeys(examples, Placement(category=0, weight=0))
            for index, name in enumerate((LAB, EXAM, PROJECT)):
                placements[self._ids[name]] = Placement(category=index)
            scheme = Scheme(
                categories=tuple(Category(name=name, weight=it) for name, it in weights.items()),
                placements=placements,
                letters=tuple(Letter(name=name, from_percent=it) for name, it in letters.items()),
            )
            save_scheme(session, self._course_id, scheme)
