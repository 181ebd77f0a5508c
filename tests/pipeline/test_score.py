"""The score's arithmetic."""

from fractions import Fraction
from math import floor

import pytest
from gradeline_pipeline.score import factors, max_score, score
from gradeline_sdk import Factor, StepResult, TestResult, share_passed
from hypothesis import given, settings
from hypothesis import strategies as st

QUICK = settings(max_examples=100, derandomize=True, deadline=None, database=None)
RATIOS = st.integers(1, 400).flatmap(lambda n: st.integers(0, n).map(lambda k: Fraction(k, n)))


def result(fraction, factor=None, **rest):
    return StepResult(use="a.b", title="A", fraction=float(fraction), factor=factor, **rest)


def suite(passed=(), failed=(), skipped=()):
    weights = {"passed": passed, "failed": failed, "skipped": skipped}
    tests = tuple(
        TestResult(name="t", status=status, weight=weight)
        for status in weights
        for weight in weights[status]
    )
    return result(share_passed(tests), Factor.VALIDITY, tests=tests)


STEPS = st.lists(
    st.builds(result, RATIOS, st.sampled_from([None, *Factor]))
    | st.builds(result, RATIOS, points=st.integers(0, 50))
    | st.builds(suite, *[st.lists(st.integers(0, 5), max_size=3)] * 3),
    max_size=6,
)


def test_the_product_plus_steps_with_points():
    steps = [*map(result, (3 / 4, 10 / 11, 4 / 5), Factor), result(1, points=10), result(0)]
    assert score(90, steps) == 59.09
    assert factors(steps) == {"correctness": 0.75, "completeness": 10 / 11, "validity": 0.8}


def test_a_factor_that_no_step_feeds_is_left_out():
    steps = [result(0.5, Factor.VALIDITY), result(0.1, Factor.CORRECTNESS, points=10)]
    assert (score(90, steps), factors(steps)) == (46, {"validity": 0.5})
    assert (score(None, []), factors([])) == (0, {})


def test_test_steps_pool_by_weight_and_others_multiply():
    pooled = [suite(passed=[1], failed=[1], skipped=[9]), suite(passed=[6]), suite(skipped=[1])]
    assert factors(pooled) == {"validity": 7 / 8}
    assert factors([*pooled, result(0.5, Factor.VALIDITY)]) == {"validity": 7 / 16}
    assert factors([suite(skipped=[1])]) == {"validity": 0}


def test_a_step_that_did_not_run_has_nothing():
    assert score(None, [result(1, points=5, ran=False)]) == 0
    assert score(100, [suite(passed=[1]), result(0, Factor.VALIDITY, ran=False)]) == 0


@pytest.mark.parametrize(
    ("points", "fraction", "rounded"),
    [
        (1, 0.125, 0.13),
        (1, 0.285, 0.29),
        (2.675, 1, 2.68),
        (1.005, 1, 1.01),
        (10, 1 - 0.0005 * 7, 9.97),
    ],
)
def test_a_tie_rounds_up(points, fraction, rounded):
    assert score(None, [result(fraction, points=points)]) == rounded


def test_rounding_happens_once():
    assert score(None, [result(1 / 3, points=1)] * 3) == 1
    assert max_score(0.1, [0.2, None], 5) == 5.3


@QUICK
@given(st.integers(0, 1000), st.tuples(RATIOS, RATIOS, RATIOS))
def test_floats_give_what_exact_arithmetic_gives(points, ratios):
    exact = points * ratios[0] * ratios[1] * ratios[2]
    assert (
        score(points, list(map(result, ratios, Factor)))
        == floor(exact * 100 + Fraction(1, 2)) / 100
    )


@QUICK
@given(STEPS, st.randoms())
def test_the_score_is_in_range_and_ignores_order(steps, random):
    found = score(90, steps)
    assert 0 <= found <= max_score(90, [step.points for step in steps], 0)
    assert score(90, random.sample(steps, len(steps))) == found


@QUICK
@given(STEPS.filter(bool))
def test_doing_better_never_costs(steps):
    assert score(90, [steps[0].model_copy(update={"fraction": 1}), *steps[1:]]) >= score(90, steps)


@QUICK
@given(*[st.lists(st.integers(1, 9), min_size=1, max_size=5)] * 3)
def test_splitting_a_suite_changes_nothing(passed, failed, more):
    split = [suite(passed, failed), suite(passed=more)]
    assert score(100, split) == score(100, [suite(passed + more, failed)])
