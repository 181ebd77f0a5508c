import pytest
from gradeline_feedback import Report, report_for, score_visibility, to_json, visible_score
from gradeline_sdk import Attachment, Finding, Result, TestResult

from tests.feedback.support import (
    COVERAGE,
    LATE_STUDENT,
    OWN_TESTS,
    REFERENCE,
    STAFF,
    STUDENT,
    STYLE,
    graded,
    renderings,
    sample,
    step,
)


def failing(hint, **rest):
    return TestResult(**{"name": "secret", "status": "failed", "hint": hint, **rest})


def hints(*tests):
    report = report_for(graded(step(visibility="hints", tests=tests)), STUDENT)
    return [(test.hint, test.missing) for test in report.steps[0].tests]


def test_the_json_has_the_shape_of_the_contract():
    data = to_json(report_for(sample(), STUDENT))
    assert (data["status"], data["score"], data["max_score"]) == ("graded", 58.09, 100)
    assert data["factors"] == {"correctness": 0.75, "completeness": 0.9091, "validity": 0.8}
    reference = data["steps"][3]
    assert (reference["use"], reference["fraction"]) == ("java.reference-tests", 0.8)
    assert (reference["tests_passed"], reference["tests_counted"]) == (4, 5)
    assert [(t["name"], t["status"]) for t in reference["tests"]] == [("earning adds up", "failed")]
    assert data["steps"][4]["findings"][0]["message"] == STYLE.findings[0].message


def test_the_schema_names_exactly_the_keys_of_the_json():
    schema = Report.model_json_schema(mode="serialization")
    data = to_json(report_for(sample(), STAFF))
    assert list(data) == schema["required"] == list(schema["properties"])
    attachment = data["steps"][2]["attachments"][0]
    assert list(attachment) == list(schema["$defs"]["ShownAttachment"]["properties"])
    assert attachment == {"number": 1, "name": "coverage.xml", "size_bytes": 9}


def test_staff_see_hidden_tests_whole():
    for text in renderings(sample(), STAFF).values():
        assert "earns(73421)" in text


def test_hints_are_distinct_sorted_and_at_most_three():
    assert hints(*map(failing, "dbbbcae")) == [("a", ()), ("b", ()), ("c", ())]


def test_hints_that_name_a_missing_method_come_first():
    tests = [*map(failing, "abc"), failing("z", missing=["g()"]), failing("z", missing=["f()"])]
    assert hints(*tests) == [("z", ("f()", "g()")), ("a", ()), ("b", ())]


def test_only_failures_with_something_to_say_give_hints():
    tests = [failing("a", status="passed"), failing("b", status="skipped"), failing("")]
    assert hints(*tests, failing("c", status="timeout")) == [("c", ())]


@pytest.mark.parametrize(
    ("visibility", "reader", "shown"),
    [
        ("hints", STUDENT, True),
        ("after-due", STUDENT, False),
        ("after-due", LATE_STUDENT, True),
        ("hidden", LATE_STUDENT, False),
        ("hidden", STAFF, True),
    ],
)
def test_a_withheld_step_takes_its_factor_and_the_total_with_it(visibility, reader, shown):
    result = sample(OWN_TESTS, COVERAGE, REFERENCE.model_copy(update={"visibility": visibility}))
    report = report_for(result, reader)
    expected = (58.09, 0.8, 0.8) if shown else (None, None, None)
    assert (report.score, report.factors["validity"], report.steps[2].fraction) == expected
    assert report.factors["correctness"] == 0.75
    assert visible_score(result.score, score_visibility(result), reader) == report.score


def test_one_withheld_step_withholds_the_factor_that_it_shares():
    shared = {"factor": "validity", "fraction": 0.5}
    report = report_for(sample(step(**shared), step(**shared, visibility="hidden")), STUDENT)
    assert (report.steps[0].fraction, report.factors["validity"]) == (0.5, None)


def test_a_withheld_test_withholds_the_fraction_of_a_visible_step():
    tests = [failing("", name="open"), failing("", visibility="after-due")]
    result = graded(step(fraction=0, summary="0 of 2 passed", tests=tests))
    early, late = (report_for(result, reader).steps[0] for reader in (STUDENT, LATE_STUDENT))
    assert (early.fraction, early.summary, [t.name for t in early.tests]) == (None, "", ["open"])
    assert (late.fraction, late.summary, late.tests_counted) == (0, "0 of 2 passed", 2)


def test_a_free_remark_for_staff_withholds_no_score():
    remark = Finding(file="A.java", message="looks copied", visibility="hidden")
    report = report_for(graded(step(findings=[remark])), STUDENT)
    assert (report.score, report.steps[0].findings) == (50, ())


def test_parts_of_a_hidden_step_can_be_made_visible():
    hidden = step(
        visibility="hidden",
        tests=[failing(""), failing("", name="open", visibility="visible")],
        findings=[Finding(file="A.java", message="open", visibility="visible")],
        attachments=[
            Attachment(name="secret", content=b"secret"),
            Attachment(name="open", content=b"open", visibility="visible"),
        ],
    )
    report = report_for(graded(hidden), STUDENT)
    assert [test.name for test in report.steps[0].tests] == ["open"]
    assert [finding.message for finding in report.steps[0].findings] == ["open"]
    assert (report.attachment(1).content, report.attachment(2)) == (b"open", None)


def test_the_cause_of_a_grader_error_is_for_staff():
    result = Result(status="grader_error", message="Traceback 73421", steps=[OWN_TESTS])
    for text in renderings(result, STUDENT).values():
        assert "73421" not in text
        assert "startsEmpty" not in text
        assert "cost you an attempt" in text
    assert all("Traceback 73421" in text for text in renderings(result, STAFF).values())


def test_the_cause_of_a_rejection_is_for_everyone():
    result = Result(status="rejected", message="Wallet.java is missing.")
    assert all("Wallet.java is missing." in text for text in renderings(result, STUDENT).values())
    assert to_json(report_for(result, STUDENT))["score"] is None
