"""The rules of a hunt, on a bench whose tests are plain functions."""

import itertools
import random

import pytest
from gradeline_feedback import Reader, report_for
from gradeline_pipeline.score import factors
from gradeline_sdk import Result, Status, StepResult, Target, TestResult, Trial, WrittenTest
from gradeline_sdk.quality import hunting
from gradeline_sdk.quality.bench import OutOfTime
from gradeline_sdk.quality.model_tests import rationed
from gradeline_sdk.quality.vetting import vet

MUTANTS = [Target(0, index) for index in range(100)]
CONTROLS = [Target(0, 100)]


class FakeBench:
    """Each test is a function of the target, true if it fails. None reaches the last mutant."""

    def __init__(self, tests, most_runs=10**9):
        self.tests, self.runs_left = tests, most_runs

    def run(self, target, ids, *limits):
        self.runs_left -= 1
        if self.runs_left < 0:
            raise OutOfTime
        statuses = [Status.FAILED if self.tests[id](target) else Status.PASSED for id in ids]
        return Trial(statuses=statuses, reached=range(99))


def hunted(tests, most_runs=10**9):
    bench = FakeBench(tests, most_runs)
    written = [WrittenTest(id=id, name=id, group="", file=id, line=1, asserts=True) for id in tests]
    return hunting.hunt(bench, vet(bench, written).checks, MUTANTS, CONTROLS)


@pytest.fixture(autouse=True)
def seeded(monkeypatch):
    monkeypatch.setattr(hunting, "CHANCE", random.Random(1))


def honest(target):
    return target.mutant in range(10)


def test_a_steady_test_keeps_its_catches_beside_cheats():
    turns, clock = itertools.cycle([False, True]), itertools.count()
    cheats = {"turns": lambda _: next(turns), "clock": lambda _: next(clock) > 0}
    found = hunted({**cheats, "honest": honest})
    assert sorted(found.caught) == MUTANTS[:10]
    assert (found.missed, found.unreached) == (set(MUTANTS[10:99]), {MUTANTS[99]})
    assert {check.ids[0] for check in found.unsteady} == set(cheats)


@pytest.mark.parametrize("chance", [0.02, 0.2, 0.5])
def test_a_hundred_tests_that_fail_at_random_catch_next_to_nothing(chance):
    dice = random.Random(0)
    found = hunted({str(it): lambda _: dice.random() < chance for it in range(100)})
    assert len(found.caught) <= 2


def test_what_there_was_no_time_for_is_not_caught():
    found = hunted({"all": lambda target: target in MUTANTS}, most_runs=20)
    assert found.caught
    assert found.untried == set(MUTANTS) - found.caught.keys()


def step(fraction, tests, **more):
    return StepResult(
        use="a.b", title="", fraction=fraction, tests=tests, factor="validity", **more
    )


def test_many_easy_tests_dilute_no_reference_test():
    passed = TestResult(name="a", status="passed")
    steps = [step(0.5, (passed,) * 2), step(0.8, (passed,) * 1000, pooled=False)]
    assert factors(steps) == {"validity": 0.4}


def test_a_student_reads_only_a_few_verdicts_of_many():
    tests = tuple(TestResult(name=str(at), status=("passed", "failed")[at % 2]) for at in range(99))
    result = Result(status="graded", steps=(step(0.5, rationed(tests, 3)),))
    shown = report_for(result, Reader(staff=False)).steps[0]
    assert ([test.name for test in shown.tests], shown.tests_passed) == (["1", "3", "5"], 50)
