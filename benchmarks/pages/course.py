"""Fills a course with students, submissions and marks, by bulk inserts."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import count
from typing import Any

from gradeline_server import blobs
from gradeline_server.accounts.models import User
from gradeline_server.assignments.models import Assignment
from gradeline_server.courses import sections
from gradeline_server.courses.models import Member, Role
from gradeline_server.dashboard.facts import columns_of, facts_of
from gradeline_server.dashboard.models import ResultFacts
from gradeline_server.database import Base, utc_now
from gradeline_server.deadlines.policy import Policy, TimeRate
from gradeline_server.marking.models import Kind, Mark, Release, Sheet
from gradeline_server.regrading.comparison import Comparer, store_comparison
from gradeline_server.regrading.models import Outcome, Regrade, RegradeItem, State
from gradeline_server.submissions.models import StoredResult, Submission, Team, TeamMember
from gradeline_server.teams.models import Forming, TeamRule
from sqlalchemy import func, insert, select, update
from sqlalchemy.orm import Session

from .results import SOURCE, VARIANTS, results

SECTIONS = 20
IDLE_SHARE = 0.03
WORK_PERIOD = timedelta(days=10)
LATE_SHARE = 0.1
"""Of the teams, in each assignment."""
LATE_PERIOD, LATE_DAYS = timedelta(days=3), 5
POLICY = Policy(late_penalty=TimeRate(amount=10, percent=True), max_late_days=2)
FIRST_NAMES = ("Ada", "Björn", "Chen", "Dara", "Émile", "Farah", "Goran", "Hana", "Idris", "June")
LAST_NAMES = ("Abara", "Brandt", "Costa", "Dubois", "Eriksen", "Fujita", "García", "Haddad", "Ito")


class Generator:
    """Everything happens in the one write that it is given."""

    def __init__(self, session: Session, course_id: int, marker_id: int) -> None:
        self._session, self._course_id, self._marker_id = session, course_id, marker_id
        self._chance, self._now = random.Random(1), utc_now()
        self._rows: dict[type[Base], list[dict[str, Any]]] = defaultdict(list)
        self._ids: dict[type[Base], Iterator[int]] = {}
        self._results = results(self._chance)
        self._bodies = [blobs.pack(each.model_dump_json().encode()) for each in self._results]
        self._files = blobs.pack_files({"Meter.java": SOURCE.encode()})
        blobs.put(session, self._files, *self._bodies)
        self._facts: dict[int, list[dict[str, Any]]] = {}

    def students(self, number: int) -> list[int]:
        ids = []
        for n in range(number):
            name = f"{self._chance.choice(FIRST_NAMES)} {self._chance.choice(LAST_NAMES)}"
            id = self._new(User, username=f"s{n}", name=name, email=f"s{n}@example.edu")
            member = {"course_id": self._course_id, "user_id": id, "role": Role.STUDENT}
            self._rows[Member].append(member | {"student_id": f"{n:07}"})
            ids.append(id)
        self._flush()
        placed = {id: [f"Lab {id % SECTIONS + 1}"] for id in ids}
        sections.place(self._session, self._course_id, placed)
        return ids

    def work(
        self, assignment: Assignment, user_ids: Sequence[int], submissions: int, team_size: int = 1
    ) -> None:
        """Each team's last submission is graded by hand, and released."""
        active = [id for id in user_ids if self._chance.random() > IDLE_SHARE]
        if team_size > 1:
            self._chance.shuffle(active)
            rule = {"formed_by": Forming.STAFF, "max_size": team_size}
            self._session.merge(TeamRule(assignment_id=assignment.id, **rule))
        teams = [active[at : at + team_size] for at in range(0, len(active), team_size)]
        each, spare = divmod(submissions, len(teams))
        for at, team in enumerate(teams):
            self._team(assignment, team, each + (at < spare))
        self._flush()
        own = select(StoredResult.id).where(StoredResult.submission_id == Submission.id)
        ungraded = update(Submission).filter_by(assignment_id=assignment.id, current_result_id=None)
        self._session.connection().execute(ungraded.values(current_result_id=own.scalar_subquery()))

    def regrade(self, assignment: Assignment) -> Regrade:
        """A finished preview, in which nearly every score changes."""
        sent = self._session.scalars(
            select(Submission.id).filter_by(assignment_id=assignment.id)
        ).all()
        earlier = update(Regrade).filter_by(assignment_id=assignment.id)
        self._session.execute(
            earlier.values(state=State.DISCARDED, decider_id=self._marker_id, decided_at=self._now)
        )
        regrade = Regrade(
            assignment_id=assignment.id,
            version_id=assignment.current_version_id,
            state=State.PREVIEW,
            note="",
            starter_id=self._marker_id,
            started_at=self._now,
            submission_count=len(sent),
            tests={},
        )
        self._session.add(regrade)
        self._session.flush()
        for id in sent:
            result_id = self._result(assignment, id, self._chance.randrange(VARIANTS), self._now)
            item = {"regrade_id": regrade.id, "submission_id": id, "new_result_id": result_id}
            self._rows[RegradeItem].append(item | {"outcome": Outcome.READY})
        self._flush()
        store_comparison(
            self._session, regrade, Comparer(self._session, regrade, self._now).plain()
        )
        return regrade

    def _team(self, assignment: Assignment, user_ids: Sequence[int], attempts: int) -> None:
        chance, own = self._chance, {"assignment_id": assignment.id}
        team_id = self._new(Team, **own)
        self._rows[TeamMember] += (own | {"user_id": id, "team_id": team_id} for id in user_ids)
        end = assignment.due_at or self._now
        if chance.random() < LATE_SHARE:
            end = min(end + chance.random() * LATE_PERIOD, self._now)
        quality, progress = chance.random() * 0.7, chance.gauss(0.4, 0.3) / max(attempts, 1)
        ages = sorted((chance.random() ** 2 for _ in range(attempts)), reverse=True)
        for number, age in enumerate(ages, 1):
            at = end - age * WORK_PERIOD
            id = self._new(
                Submission,
                **own,
                team_id=team_id,
                submitter_id=user_ids[number % len(user_ids)],
                number=number,
                submitted_at=at,
                upload_digest=self._files.digest,
                files_digest=self._files.digest,
                graded_version_id=assignment.current_version_id,
            )
            variant = int((quality + progress * number) * VARIANTS)
            self._result(assignment, id, min(max(variant, 0), VARIANTS - 1), at)
            if number == attempts:
                times = dict.fromkeys(("changed_at", "finished_at", "released_at"), self._now)
                self._rows[Sheet].append(own | times | {"submission_id": id, "team_id": team_id})
                mark = {"submission_id": id, "kind": Kind.DEDUCTION, "text": "Name this better."}
                mark |= {"author_id": self._marker_id, "changed_at": self._now}
                self._rows[Mark].append(own | mark | {"points": -chance.randint(1, 8)})
                release = own | {"released_at": self._now, "mailed_about": []}
                self._rows[Release] += (release | {"user_id": id} for id in user_ids)

    def _result(
        self, assignment: Assignment, submission_id: int, variant: int, at: datetime
    ) -> int:
        if assignment.id not in self._facts:
            self._facts[assignment.id] = [
                columns_of(self._session, assignment.id, facts_of(each)) for each in self._results
            ]
        result = self._results[variant]
        id = self._new(
            StoredResult,
            submission_id=submission_id,
            version_id=assignment.current_version_id,
            status=result.status,
            score=result.score,
            max_score=result.max_score,
            provisional=result.provisional,
            factors=result.factors,
            score_visibility="visible",
            queued_at=at,
            started_at=at,
            finished_at=at,
            worker_name="generator",
            body_digest=self._bodies[variant].digest,
        )
        self._rows[ResultFacts].append(self._facts[assignment.id][variant] | {"result_id": id})
        return id

    def _new(self, model: Any, **columns: Any) -> int:
        if model not in self._ids:
            self._ids[model] = count((self._session.scalar(select(func.max(model.id))) or 0) + 1)
        columns["id"] = id = next(self._ids[model])
        self._rows[model].append(columns)
        return id

    def _flush(self) -> None:
        """Tables are filled in the order of their first rows, which is the order of their keys."""
        connection = self._session.connection()
        for model, rows in self._rows.items():
            connection.execute(insert(model), rows)
        if connection.dialect.name == "postgresql":
            for model, ids in self._ids.items():
                sequence = func.pg_get_serial_sequence(model.__tablename__, "id")
                connection.execute(select(func.setval(sequence, next(ids))))
        self._rows.clear()
        self._ids.clear()
