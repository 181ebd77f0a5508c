"""What the benchmarks' figures rest on."""

from collections import Counter
from dataclasses import replace

import click
import pytest

from benchmarks.figures import Figure, p95
from benchmarks.languages import all_workloads
from benchmarks.verdicts import Verdicts, check_agreement

AGREED = Verdicts(
    tests=Counter([("StreakTest", "starts", "passed")]),
    coverage={("Streak.java", "line"): (3, 4)},
    findings={("Streak.java", 7)},
)


@pytest.mark.parametrize(
    "change",
    [
        {"tests": Counter([("StreakTest", "starts", "failed")])},
        {"tests": AGREED.tests + AGREED.tests},
        {"coverage": {("Streak.java", "line"): (4, 4)}},
        {"coverage": {}},
        {"findings": set()},
    ],
)
def test_a_disagreement_stops_the_run(change):
    check_agreement(AGREED, AGREED)
    with pytest.raises(click.ClickException, match="disagree"):
        check_agreement(replace(AGREED, **change), AGREED)


def test_submissions_share_no_source_file():
    for workload in all_workloads().values():
        first, third = workload.submission(1), workload.submission(3)
        assert {path for path in first if first[path] == third[path]} <= {"pom.xml"}


def test_a_ratio_above_one_always_favours_gradeline():
    assert Figure("latency", "ms", 100, 800).cells()[-1] == "8.00×"
    assert Figure("rate", "a minute", 300, 50, more_is_better=True).cells()[-1] == "6.00×"


def test_p95_is_the_nearest_rank():
    assert (p95(range(100, 0, -1)), p95(range(1, 21)), p95([7])) == (95, 19, 7)
