"""A short run of the comparison of idle and busy verdicts."""

from gradeline_sdk import Result

from benchmarks.steadiness import MIX, compare, differences


def test_no_kind_of_submission_gets_other_verdicts_with_every_core_busy(grader):
    count = len(set(MIX))
    assert set(MIX[:count]) == set(MIX)
    assert compare(grader, count) == []


def test_a_difference_is_reported():
    idle, busy = ([Result(status="graded", score=score)] for score in (100, 90))
    assert differences(idle, busy) == ["Submission 0, score: 100.0 idle, 90.0 busy"]
