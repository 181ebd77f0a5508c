"""A grade and a total, as pure functions."""

import random
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from itertools import combinations

import pytest
from gradeline_server.dashboard.timeline import MAX_STRETCHES, edges_of
from gradeline_server.deadlines.counting import Attempt, Counted
from gradeline_server.deadlines.counting import Line as Priced
from gradeline_server.grades.forms import letters_in
from gradeline_server.grades.grade import Grade, Status, rounded, total_of
from gradeline_server.grades.grades import grade_from
from gradeline_server.grades.models import Ruling, RulingKind
from gradeline_server.grades.scheme import Category, Placement, Scheme
from gradeline_server.grades.totals import course_total
from gradeline_server.marking.arithmetic import ManualTotal, Subtotal, lines_of, sum_of
from gradeline_server.times import on_the_clock
from wtforms import ValidationError

NOW = datetime(2027, 3, 1, tzinfo=UTC)


def standing(score, adjustment=0, **facts):
    lines = (Priced("early" if adjustment > 0 else "late", "Timing", adjustment),)
    attempt = Attempt(7, 2, NOW, "graded", score, 100)
    return Counted(None, attempt, score, lines if adjustment else (), **facts)


def marked(deducted=0, credited=0, released=True):
    lines = lines_of(20, [Subtotal(None, None, deducted, credited)])
    return ManualTotal(20, tuple(lines), sum_of(lines), finished=True, released=released)


def ruling(kind, points=0, is_bonus=False):
    return {RulingKind(kind): Ruling(kind=kind, points=points, is_bonus=is_bonus, reason="why")}


def grade(counted, manual=None, rulings=None, released=True, staff=False):
    manual = manual or ManualTotal()
    return grade_from(counted, manual, rulings or {}, 100, released=released, staff=staff)


@pytest.mark.parametrize(
    ("counted", "manual", "rulings", "score"),
    [
        (standing(70), marked(5), None, 85),
        (standing(10, -25), marked(), None, 5),
        (standing(10, -50), marked(), None, 0),
        (standing(80, 5), marked(0, 3), None, 108),
        (standing(78), marked(), ruling("adjustment", 10), 100),
        (standing(78, 5), marked(), ruling("adjustment", 10), 105),
        (standing(78), marked(), ruling("adjustment", 10, is_bonus=True), 108),
        (standing(0.1), marked(19.8), ruling("adjustment", -0.3), 0),
        (standing(70, -10), marked(5), ruling("adjustment", 1) | ruling("override", 33.33), 33.33),
        (standing(70), None, ruling("override", 120), 100),
        (Counted(None), None, ruling("override", 40), 40),
        (Counted(None, score=0, missing=True), None, ruling("adjustment", 15), 15),
    ],
)
def test_the_lines_add_up_to_the_score(counted, manual, rulings, score):
    found = grade(counted, manual, rulings)
    assert found.score == rounded(total_of(found.lines)) == score


@pytest.mark.parametrize("counted", [standing(70), standing(70, withheld=True), Counted(None)])
def test_nothing_unreleased_changes_what_a_student_sees(counted):
    untouched = grade(counted, ManualTotal(20), released=False)
    decided = ruling("override", 5) | ruling("adjustment", -3)
    for manual in (ManualTotal(20, started=True), marked(5, released=False)):
        assert grade(counted, manual, decided, released=False) == untouched
        assert grade(counted, manual, decided, released=False, staff=True).unreleased


def test_a_withheld_score_shows_through_no_ruling():
    low, high = standing(10, -5, withheld=True), standing(90, withheld=True)
    adjusted, overridden = ruling("adjustment", 20), ruling("override", 50)
    assert grade(low, marked(), adjusted) == Grade(Status.WITHHELD, 100)
    for rulings in (overridden, overridden | adjusted, ruling("excuse")):
        assert grade(low, marked(), rulings) == grade(high, marked(3), rulings)
    assert grade(low, None, overridden).score == 50


def test_work_that_only_people_grade_has_no_score_until_they_have():
    assert grade(standing(0), ManualTotal(100)) == Grade(Status.RECEIVED, 100, submission_id=7)
    assert grade(standing(0), ManualTotal(20)).provisional


def graded(score, most=100, **facts):
    return Grade(Status.GRADED, most, score, **facts)


def test_a_total_weighs_drops_and_leaves_out():
    scheme = Scheme(
        categories=(
            Category(name="Labs", weight=30, drop_lowest=1),
            Category(name="Projects", weight=50),
            Category(name="Exam", weight=20),
        ),
        placements={id: Placement(category=0) for id in (1, 2, 3, 4)}
        | {5: Placement(category=1, weight=1), 6: Placement(category=1, weight=3)}
        | {7: Placement(category=2), 8: Placement(category=1, weight=0)},
        letters=letters_in("F 0\nB+: 78,75 %\n\nA 90"),
    )
    grades = {1: graded(8, 10), 2: graded(10, 10), 3: Grade(Status.MISSING, 10, 0)}
    grades |= {4: Grade(Status.EXCUSED, 10), 5: graded(96), 6: graded(32, 50)}
    grades |= {7: graded(10, provisional=True), 8: graded(0), 9: graded(0)}
    total = course_total(scheme, grades)
    assert [each.percent for each in total.subtotals] == [90, 72, None]
    assert (total.percent, total.letter, total.is_partial) == (78.75, "B+", True)
    assert (total.dropped_ids, total.left_out.keys()) == ({3}, {4, 7, 8, 9})
    assert course_total(Scheme(), {1: graded(1, 3), 2: graded(0, 797)}).percent == 0.13
    assert course_total(Scheme(), {1: Grade(Status.WITHHELD, 10)}).percent is None


def test_the_drops_are_those_that_help_most():
    chance = random.Random(1)
    for _ in range(200):
        maxima = chance.choices([1, 10, 50, 100], k=chance.randint(1, 6))
        pairs, drops = [(chance.randint(0, most), most) for most in maxima], chance.randint(0, 4)
        scheme = Scheme(
            categories=(Category(name="Labs", weight=1, drop_lowest=drops),),
            placements=dict.fromkeys(range(len(pairs)), Placement(category=0)),
        )
        [found] = course_total(scheme, {at: graded(*it) for at, it in enumerate(pairs)}).subtotals
        choices = combinations(pairs, max(len(pairs) - drops, 1))
        best = max(Fraction(*map(sum, zip(*kept, strict=True))) for kept in choices)
        assert found.earned / found.weight == best


@pytest.mark.parametrize("text", ["A 90", "A 90\nB 90\nF 0", "A ninety\nF 0", "A 90\nF -1", "90"])
def test_a_scale_with_a_gap_or_a_tie_is_refused(text):
    with pytest.raises(ValidationError):
        letters_in(text)


@pytest.mark.parametrize("hours", [0, 5, 22, 40, 300, 500, 9_000])
@pytest.mark.parametrize("day", ["2027-03-14T05:10Z", "2027-11-07T04:10Z"])
def test_the_timeline_covers_everything_across_a_change_of_the_clocks(day, hours):
    first, zone = datetime.fromisoformat(day), "America/New_York"
    last = first + timedelta(hours=hours)
    edges = edges_of(first, last, zone)
    assert edges[0] <= first < edges[1] and edges[-2] <= last < edges[-1]
    assert edges == sorted(set(edges)) and len(edges) <= MAX_STRETCHES + 1
    assert hours < 300 or {on_the_clock(each, zone).hour for each in edges} == {0}
