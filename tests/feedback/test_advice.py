import pytest
from gradeline_feedback import report_for
from gradeline_feedback.advice import advice_for
from gradeline_sdk import TestResult

from tests.feedback.support import (
    BROKEN_COMPILE,
    COMPILE,
    COVERAGE,
    OWN_TESTS,
    REFERENCE,
    STUDENT,
    STYLE,
    sample,
    step,
)

LACKING = step(
    fraction=0.9,
    factor="validity",
    visibility="hints",
    tests=[TestResult(name="x", status="error", hint="h", missing=["int balance()"])],
)
PROVIDED_TEST = TestResult(name="given", status="passed", weight=0)
NO_TESTS = step(fraction=0, factor="correctness", tests=[PROVIDED_TEST])
WORSE_COVERAGE = COVERAGE.model_copy(update={"fraction": 0.5})
ENOUGH_COVERAGE = COVERAGE.model_copy(update={"fraction": 1})


@pytest.mark.parametrize(
    ("steps", "words", "line"),
    [
        ([OWN_TESTS, LACKING, BROKEN_COMPILE], "';' expected", 9),
        ([OWN_TESTS, LACKING], "Add int balance()", None),
        ([STYLE, WORSE_COVERAGE, REFERENCE, OWN_TESTS], "your test “startsEmpty”", 4),
        ([NO_TESTS, COVERAGE], "Write a test of your own", None),
        ([STYLE, COVERAGE, REFERENCE], "earning adds up", None),
        ([STYLE, WORSE_COVERAGE, REFERENCE], "Write a test that runs this line", 7),
        ([ENOUGH_COVERAGE, STYLE], "Start the name Cents", 3),
        ([step(title="Speed", fraction=0.5, points=5)], "Speed", None),
        ([step(title="Speed", fraction=0, points=5, ran=False)], "Speed", None),
    ],
)
def test_the_most_urgent_thing_comes_next(steps, words, line):
    advice = advice_for(report_for(sample(*steps), STUDENT))
    assert words in advice.headline
    assert (advice.line, advice.done) == (line, False)


def test_flawless_work_is_done():
    assert advice_for(report_for(sample(COMPILE, ENOUGH_COVERAGE), STUDENT)).done


def test_work_is_never_called_done_while_a_step_is_withheld():
    assert not advice_for(report_for(sample(COMPILE, step(visibility="hidden")), STUDENT)).done
