"""The pure rules: worked examples, and what must hold for every input."""

from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from gradeline_server.deadlines.allowance import Allowance
from gradeline_server.deadlines.choosing import Attempt, candidates, choose
from gradeline_server.deadlines.clock import begun_since, later, whole_until
from gradeline_server.deadlines.energy import charges_at
from gradeline_server.deadlines.late_days import Work, spend
from gradeline_server.deadlines.policy import Counting, Energy, Policy, Rate, TimeRate
from gradeline_server.deadlines.pricing import Tariff
from gradeline_server.deadlines.schedule import Extras, Terms, most_generous, resolve
from hypothesis import given, settings
from hypothesis import strategies as st

ZONE = "America/New_York"
DAY, HOUR, MINUTE, TICK = (timedelta(**{it: 1}) for it in ("days", "hours", "minutes", "seconds"))


def at(text):
    return datetime.fromisoformat(text).replace(tzinfo=ZoneInfo(ZONE)).astimezone(UTC)


DUE = at("2030-11-02T23:59")
"""The clocks go back two hours later."""


def tariff(due=DUE, days_open=10, **rules):
    policy = Policy(**rules)
    terms = Terms(None, due, due + days_open * DAY if days_open else None, policy.attempts)
    return Tariff(policy, resolve(terms, grace=policy.grace, zone=ZONE), ZONE)


def attempts(*pairs):
    """From pairs of a time after `DUE`, and a score or a status."""
    return [
        Attempt(n, n, DUE + after, "graded", outcome, 100)
        if isinstance(outcome, int)
        else Attempt(n, n, DUE + after, outcome)
        for n, (after, outcome) in enumerate(pairs, 1)
    ]


def counting(sent, rules, late_days=0):
    return choose(candidates(sent, rules, late_days), rules.policy.counting)


def net(candidate):
    return candidate.price.applied_to(candidate.attempt.score)


examples = settings(max_examples=60, deadline=None, derandomize=True, database=None)
offsets = st.integers(-6 * 24 * 60, 9 * 24 * 60).map(lambda minutes: minutes * MINUTE)
moments = offsets.map(lambda offset: DUE + offset)
units = st.sampled_from(["minute", "hour", "day"])
RATE = {
    "amount": st.sampled_from([0.1, 2.5, 10, 100]),
    "percent": st.booleans(),
    "every": st.integers(1, 3),
    "cap": st.none() | st.integers(1, 50),
}
rule_sets = st.fixed_dictionaries(
    {
        "early_bonus": st.none() | st.builds(TimeRate, unit=units, **RATE),
        "late_penalty": st.builds(TimeRate, unit=units, **RATE),
        "excess_penalty": st.none() | st.builds(Rate, **RATE),
        "attempts": st.integers(1, 4),
        "grace_minutes": st.sampled_from([0, 15]),
        "max_late_days": st.none() | st.integers(0, 2),
    }
)
outcomes = st.integers(0, 100) | st.sampled_from([None, "grader_error", "rejected"])
histories = st.lists(st.tuples(offsets, outcomes), max_size=6).map(
    lambda pairs: attempts(*sorted(pairs, key=lambda pair: pair[0]))
)
maybe = st.none() | moments
terms = st.builds(Terms, maybe, maybe, maybe, st.none() | st.integers(1, 5), st.just(False))
extras = st.builds(Extras, *[st.integers(0, 3)] * 4)


@pytest.mark.parametrize(
    ("moment", "points"),
    [
        (DUE - 9 * DAY, 5),
        (DUE - 2 * DAY, 4),
        (DUE - 2 * DAY + TICK, 2),
        (DUE - DAY + TICK, 0),
        (DUE + 15 * MINUTE, 0),
        (DUE + 15 * MINUTE + TICK, -4.5),
        (at("2030-11-03T23:59"), -4.5),
        (at("2030-11-04T00:14:01"), -9),
        (DUE + 9 * DAY, -11.25),
    ],
)
def test_a_bonus_takes_whole_units_and_a_penalty_begun_ones(moment, points):
    rules = tariff(
        early_bonus=TimeRate(amount=2, cap=5),
        late_penalty=TimeRate(amount=10, percent=True, cap=25),
        grace_minutes=15,
    )
    assert rules.price(moment, 1, 45).applied_to(0) == points


def test_late_days_come_before_the_penalty_and_excess_is_per_attempt():
    rules = tariff(
        late_penalty=TimeRate(amount=1, unit="hour"),
        max_late_days=2,
        attempts=3,
        excess_penalty=Rate(amount=5, every=2),
    )
    price = rules.price(at("2030-11-05T02:30"), 6, 100, late_days_left=5)
    assert price.late_days == 2
    assert [line[1:] for line in price.lines] == [
        ("Still late by 3 hours after using 2 late days", -3),
        ("3 attempts over the 3 allowed", -10),
    ]


def test_each_way_of_counting():
    sent = attempts((-DAY, 80), (-HOUR, 70), (HOUR, 85), (HOUR, "grader_error"), (HOUR, None))
    penalty = {"late_penalty": TimeRate(amount=10)}
    assert counting(sent, tariff(**penalty)).attempt.id == 1
    assert counting(sent, tariff(**penalty), late_days=1).attempt.id == 3
    assert net(counting(sent, tariff(counting="last", **penalty))) == 75
    assert counting(sent, tariff(counting="chosen", **penalty)).attempt.id == 1
    sent[1], sent[2] = sent[1]._replace(chosen_at=DUE), sent[2]._replace(chosen_at=DUE - DAY)
    assert counting(sent, tariff(counting="chosen")).attempt.id == 2
    assert counting(attempts((-DAY, 80), (HOUR, 80)), tariff(), late_days=1).attempt.id == 1
    unmarked = [it._replace(provisional=True) for it in attempts((-DAY, 0), (HOUR, 0))]
    assert counting(unmarked, tariff(**penalty)).attempt.id == 2


def test_only_a_close_that_was_set_strikes_work_out():
    sent = attempts((3 * DAY, 80))
    assert net(counting(sent, tariff(days_open=0))) == 80
    assert counting(sent, tariff(days_open=2)) is None
    assert net(counting([sent[0]._replace(entered_by_id=1)], tariff(days_open=2))) == 80


def test_which_override_wins():
    base = Terms(DUE - 7 * DAY, at("2030-11-01T23:59"), at("2030-11-02T23:59"), 3)
    labs = [Terms(due_at=DUE, attempts=2), Terms(due_at=DUE - 2 * DAY, attempts=5)]
    in_labs = resolve(base, labs, zone=ZONE)
    assert (in_labs.due_at, in_labs.closes_at, in_labs.attempts) == (DUE, at("2030-11-03T23:59"), 5)
    own = resolve(base, labs, Terms(due_at=DUE - DAY, attempts=1), Extras(0, 2, 1), zone=ZONE)
    assert (own.opens_at, own.due_at, own.attempts) == (base.opens_at, at("2030-11-03T23:59"), 2)
    assert resolve(base, own=Terms(due_at=DUE - 3 * DAY, extends=True)) == resolve(base)


@examples
@given(moments, moments, units, st.sampled_from([ZONE, "UTC", "Australia/Lord_Howe"]))
def test_units_are_counted_by_the_clocks(start, moment, unit, zone):
    def moved(count):
        if unit == "day":
            return later(start, count * DAY, zone)
        return start + count * (HOUR if unit == "hour" else MINUTE)

    begun, whole = begun_since(start, moment, unit, zone), whole_until(start, moment, unit, zone)
    assert moved(begun - 1) < moment <= moved(begun) if moment > start else begun == 0
    assert moved(-whole - 1) < moment <= moved(-whole) if moment <= start else whole == 0


@examples
@given(rule_sets, moments, moments, st.integers(1, 9), st.integers(0, 4))
def test_later_is_never_cheaper_and_late_days_never_hurt(rules, one, other, attempt, days):
    def points(moment, attempt, days):
        price = tariff(**rules).price(moment, attempt, 37.5, days)
        limit = rules["max_late_days"]
        assert 0 <= price.late_days <= (days if limit is None else min(days, limit))
        return price.applied_to(0)

    early, late = sorted([one, other])
    assert points(early, attempt, days) >= points(late, attempt, days)
    assert points(late, attempt, days) >= points(late, attempt + 1, days)
    assert points(late, attempt, days + 1) >= points(late, attempt, days)


@examples
@given(rule_sets, histories, offsets.map(abs), st.integers(0, 3))
def test_the_best_is_the_best_and_an_extension_never_lowers_it(rules, sent, extension, days):
    def score(due):
        best = counting(sent, tariff(due, 3, **rules), days)
        every = candidates(sent, tariff(due, 3, **rules), days)
        assert all(max(0, net(best)) >= net(each) for each in every)
        return max(0, net(best)) if best else 0

    assert score(DUE + extension) >= score(DUE)


@examples
@given(rule_sets, histories, st.sampled_from(Counting), st.integers(0, 6))
def test_grader_errors_and_runs_for_no_credit_change_nothing(rules, sent, way, place):
    rules = tariff(counting=way, energy=Energy(charges=2), **rules)
    noise = [
        Attempt(98, 98, DUE, "grader_error"),
        Attempt(99, 99, DUE, "graded", 100, 100, no_credit=True, chosen_at=DUE),
    ]
    noisy = sent[:place] + noise + sent[place:]
    assert counting(noisy, rules, 2) == counting(sent, rules, 2)
    with_noise, without = (Allowance(rules, rules.schedule, each, DUE) for each in (noisy, sent))
    assert (with_noise.attempts_left, with_noise.charges) == (
        without.attempts_left,
        without.charges,
    )


@examples
@given(terms, st.lists(terms, max_size=2), terms, extras)
def test_schedules_are_in_order_and_favours_take_nothing_away(base, sections, own, extra):
    def schedule(*arguments):
        found = resolve(base, sections, *arguments, grace=5 * MINUTE, zone=ZONE)
        assert (found.due_at is None) == (found.closes_at is None)
        assert not found.due_at or found.due_at + 5 * MINUTE <= found.closes_at
        return found

    assert schedule(own, extra).takes_nothing_from(schedule(own))
    assert schedule(own._replace(extends=True)).takes_nothing_from(schedule())
    members = [schedule(), schedule(own), schedule(Terms(), extra)]
    assert all(map(most_generous(members).takes_nothing_from, members))
    assert most_generous(members) == most_generous(members[::-1])


@examples
@given(
    st.lists(st.tuples(st.sampled_from([[1], [2], [1, 2]]), rule_sets, histories), max_size=3),
    st.integers(0, 3),
)
def test_nobody_spends_more_late_days_than_they_have(work, budget):
    works = [Work(n, team, sent, tariff(**rules)) for n, (team, rules, sent) in enumerate(work)]
    spending = spend(works, lambda user_id: budget * user_id)
    for user_id in (1, 2):
        assert sum(it.spent.get(user_id, 0) for it in spending.values()) <= budget * user_id
    for each in works:
        best = counting(each.attempts, each.tariff, spending[each.team_id].available)
        assert max(spending[each.team_id].spent.values()) == (best.price.late_days if best else 0)


@examples
@given(st.lists(st.integers(0, 90), max_size=12), st.integers(1, 3))
def test_energy_agrees_with_a_count_made_minute_by_minute(waits, capacity):
    energy = Energy(charges=capacity, recharge_minutes=60)
    now, spent, left, recharged_minutes = DUE, [], capacity, 0
    for wait in waits:
        for _ in range(wait):
            recharged_minutes += left < capacity
            if recharged_minutes == 60:
                left, recharged_minutes = left + 1, 0
        now += wait * MINUTE
        next_at = now + (60 - recharged_minutes) * MINUTE if left < capacity else None
        assert charges_at(now, spent, energy) == (left, next_at)
        if left:
            spent, left = [*spent, now], left - 1
