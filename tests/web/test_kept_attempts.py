"""Attempts are kept between readings, which must never make a grade stale."""

from contextlib import suppress
from datetime import timedelta
from itertools import pairwise

from gradeline_server.accounts.services import add_user
from gradeline_server.assignments.models import Assignment
from gradeline_server.database import utc_now
from gradeline_server.deadlines import attempts
from gradeline_server.deadlines.counting import counted
from gradeline_server.deadlines.policy import Policy, TimeRate
from gradeline_server.rows import copy_of
from gradeline_server.submissions.models import Submission, Team, TeamMember
from gradeline_server.submissions.services import add_submission, regrade_submission
from sqlalchemy import delete, update

from tests.web.support import counted_queries, result

NOW = utc_now()


def standing(world, session):
    assignment, user_id = (
        session.get_one(Assignment, world.assignment.id),
        world.users["student"].id,
    )
    return counted(session, [assignment], [user_id], NOW)[assignment.id, user_id]


def read(world):
    with world.database.read() as session:
        return standing(world, session)


def test_every_change_to_a_submission_or_a_rule_shows_at_once(world):
    first = world.hand_in(graded_as=result(80))
    second = world.hand_in(graded_as=result(60))
    assert read(world).attempt is read(world).attempt
    hour, late = timedelta(hours=1), Policy(late_penalty=TimeRate(amount=5)).model_dump_json()
    changes = [
        (Submission, first.id, {"chosen_at": NOW}),
        (Submission, first.id, {"submitted_at": NOW - hour}),
        (Submission, first.id, {"entered_by_id": world.users["ta"].id}),
        (Submission, first.id, {"number": 3}),
        (Submission, second.id, {"no_credit": True}),
        (Assignment, world.assignment.id, {"due_at": NOW - 2 * hour, "closes_at": NOW + hour}),
        (Assignment, world.assignment.id, {"policy_json": late}),
        (Submission, first.id, {"current_result_id": None}),
    ]
    for model, id, values in changes:
        before = read(world)
        with world.database.write() as session:
            session.execute(update(model).filter_by(id=id).values(values))
        after = read(world)
        attempts._shelves.clear()
        assert before != after == read(world), values


def test_a_submission_that_moves_or_goes_shows_in_both_teams(world, monkeypatch):
    monkeypatch.setattr(attempts, "MAX_KEPT", 2)
    own, other = world.hand_in(), world.hand_in("classmate")
    user_ids = [own.submitter_id, other.submitter_id]

    def counts_after(statement):
        with world.database.write() as session:
            session.execute(statement)
        with world.database.read() as session:
            found = counted(session, [world.assignment], user_ids, NOW)
        return [found[world.assignment.id, each].submissions for each in user_ids]

    moving = update(Submission).filter_by(id=other.id)
    assert counts_after(moving.values(number=7)) == [1, 1]
    assert counts_after(moving.values(team_id=own.team_id)) == [2, 0]
    world.hand_in()
    assert counts_after(moving.values(number=5)) == [3, 0], "more than can be kept"
    assert counts_after(delete(Submission).filter_by(id=own.id)) == [2, 0]


def test_a_write_that_is_undone_leaves_nothing_behind(world):
    sent = world.hand_in(graded_as=result(80))
    with suppress(InterruptedError), world.database.write() as session:
        submission = session.get_one(Submission, sent.id)
        session.add(other := copy_of(submission.current_result, score=1))
        session.flush()
        submission.current_result_id = other.id
        assert standing(world, session).score == 1
        raise InterruptedError
    with world.database.write() as session:
        regrade_submission(session, sent.id)
    world.grade_next(result(90))
    assert read(world).score == 90


def test_late_days_follow_a_chain_of_teams_in_a_constant_number_of_queries(world):
    """Each has one day. A team pays while any member has theirs, which depends on the last team."""
    policy = Policy(late_penalty=TimeRate(amount=5)).model_dump_json()
    world.hand_in(graded_as=result(80))
    with world.database.write() as session:
        own = session.get_one(Assignment, world.assignment.id)
        own.due_at, own.closes_at = NOW - timedelta(hours=1), NOW + timedelta(hours=1)
        own.policy_json, own.course.late_days = policy, 1
    with counted_queries(world) as alone:
        assert read(world).late_days == 1
    with world.database.write() as session:
        own = session.get_one(Assignment, world.assignment.id)
        others = [add_user(session, name, password_hash=None, actor_id=None) for name in "abc"]
        stored = session.query(Submission).one().current_result
        for weeks, pair in enumerate(pairwise([world.users["student"], *others]), 1):
            due_at = own.due_at - timedelta(weeks=weeks)
            session.add(earlier := copy_of(own, due_at=due_at))
            session.flush()
            session.add(team := Team(assignment_id=earlier.id))
            session.flush()
            keys = {"assignment_id": earlier.id, "team_id": team.id}
            session.add_all(TeamMember(**keys, user_id=user.id) for user in pair)
            add_submission(
                session,
                assignment_id=earlier.id,
                user_id=pair[0].id,
                upload_digest="",
                files_digest="",
                arrived_at=due_at + timedelta(hours=1),
            ).current_result_id = stored.id
    with counted_queries(world) as chained:
        assert read(world).adjustment == -5
    assert len(chained) == len(alone)
