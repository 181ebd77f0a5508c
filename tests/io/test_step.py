"""`io.tests`, on programs that bash runs."""

import json

import pytest
from gradeline_feedback import Reader, report_for, to_json

from tests.io.support import BASH, cases, fault, grade, last_step
from tests.java.support import by_name, verdicts

ECHO = cases(a=("1", "1"), b=("2", "2"), c=("3", "3"))
SECRET = cases(sample=("11", "x"), secret=("86421", "97532"))


@pytest.fixture
def run(grader):
    def run(code, assignment=ECHO, **options):
        files = {"main.sh": code} if isinstance(code, str) else code
        return grade(grader, [BASH, {"use": "io.tests", **options}], files, assignment, points=100)

    return run


def test_weights_feed_validity(run):
    result = run("echo 2", cases={"b": {"weight": 2}})
    assert (result.score, result.factors) == (50, {"validity": 0.5})
    assert last_step(result).summary == "1 of 3 tests passed."


def test_arguments_files_and_exit_status(run):
    assignment = {
        "data/shared.txt": "data",
        "reference/a.args": "'in put.txt' '$HOME'",
        "reference/a.files/in put.txt": "given",
        "reference/a.out": "$HOME",
        "reference/a.expected/out/[1].txt": "givendata",
    }
    program = 'mkdir out; cat "$1" shared.txt > "out/[1].txt"; echo "$2"; exit 3'
    assert run(program, assignment, exit_status=3).score == 100
    assert run(program, assignment, exit_status="any").score == 100
    assert "exit status 3, not 0" in last_step(run(program, assignment)).tests[0].message
    wrong = last_step(run(program.replace("shared.txt", ""), assignment, exit_status=3))
    assert "The file out/[1].txt is not as expected" in wrong.tests[0].message


def test_an_uploaded_copy_of_an_expected_file_does_not_count(run):
    assignment = {"reference/a.out": "", "reference/a.expected/out.txt": "7"}
    step = last_step(run({"main.sh": "echo 7 > Out.txt", "out.txt": "7"}, assignment))
    assert step.tests[0].message == "The program did not write the file out.txt. It wrote Out.txt."


@pytest.mark.parametrize(
    ("fault", "status", "words"),
    [
        ("kill -SEGV $$", "error", "SIGSEGV"),
        ("while :; do :; done", "timeout", "time limit"),
        ("yes", "error", "output limit"),
        ("head -c 900M /dev/zero | tail", "error", "memory limit"),
    ],
)
def test_a_crash_or_a_limit_fails_one_case_despite_right_output(run, fault, status, words):
    program = f"read n; echo $n; if [ $n = 2 ]; then {fault}; fi"
    seconds = 0.1 if status == "timeout" else 5
    step = last_step(run(program, test_seconds=seconds, memory_mb=32, exit_status="any"))
    assert verdicts(step) == {"a": "passed", "b": status, "c": "passed"}
    assert words in step.tests[1].message


def test_cases_past_the_total_budget_time_out(run):
    step = last_step(run("while :; do :; done", total_seconds=0.1))
    assert [test.status for test in step.tests] == ["timeout"] * 3
    assert "together used up" in step.tests[2].message


def test_many_cases_get_the_verdicts_that_they_would_one_by_one(run):
    many = cases(**{f"case{n:02}": (str(n), str(n)) for n in range(12)})
    # The one that computes needs more than a case that runs ahead of its turn is given.
    program = """read n; [ -e left ] && exit; touch left; case $n in
        7) while read -a s </proc/$$/stat; (( s[13] + s[14] < 30 )); do :; done ;;
        2|10) n=wrong ;;
        9) kill -SEGV $$ ;;
    esac; echo $n"""
    step = last_step(run(program, many, test_seconds=0.8))
    wrong = {2: "failed", 9: "error", 10: "failed"}
    assert [(it.name, it.status) for it in step.tests] == [
        (f"case{n:02}", wrong.get(n, "passed")) for n in range(12)
    ]
    looping = "read n; while [ $n = 0 ]; do :; done; echo $n"
    step = last_step(run(looping, many, total_seconds=0.3))
    assert [it.status for it in step.tests] == ["timeout"] * 12


def test_stopping_at_the_first_failure_fails_the_rest(run):
    step = last_step(run("tr 2 x", stop_at_first_failure=True))
    assert [(test.status, test.hint) for test in step.tests] == [
        ("passed", "a"),
        ("failed", "b"),
        ("failed", ""),
    ]


@pytest.mark.parametrize(
    ("visibility", "after_due", "shown", "score"),
    [
        ("visible", False, {"86421", "97532", "Try more"}, 0),
        ("hints", True, {"Try more"}, 0),
        ("after-due", False, set(), None),
        ("after-due", True, {"86421", "97532", "Try more"}, 0),
        ("hidden", True, set(), None),
    ],
)
def test_what_a_student_sees(run, visibility, after_due, shown, score):
    tables = {"sample": {"visibility": "visible"}, "secret": {"hint": "Try more"}}
    result = run("tee /dev/stderr", SECRET, visibility=visibility, cases=tables)
    report = to_json(report_for(result, Reader(staff=False, after_due=after_due)))
    text = json.dumps(report)
    assert {word for word in ("86421", "97532", "Try more") if word in text} == shown
    assert "+ x\\n- 11" in text
    assert report["score"] == score


def test_the_sandbox_holds_no_expected_output_and_no_other_case(run):
    assignment = SECRET | {"reference/secret.expected/y": "1", "solution/model.sh": "true"}
    program = "shopt -s globstar dotglob nullglob; echo /work/**/* /tmp/* /mnt/*; touch y /tmp/y"
    step = last_step(run(program, assignment))
    assert [test.output for test in step.tests] == ["/work/main.sh"] * 2


def test_of_several_programs_the_named_or_else_the_best_is_graded(run):
    files = {"a.sh": "echo 1", "deep/echo.sh": "cat"}
    assert "deep/echo.sh was graded" in last_step(run(files)).summary
    assert run(files, program="A").score == 33.33
    missing = last_step(run(files, program="other"))
    assert (missing.ran, len(missing.tests), missing.fraction) == (False, 3, 0)
    assert "no program called other" in missing.summary


def test_a_missing_program_costs_only_its_own_cases(grader):
    steps = [BASH, *({"use": "io.tests", "program": name} for name in ("one", "two"))]
    assert grade(grader, steps, {"one.sh": "cat"}, ECHO, points=100).score == 50


def test_the_model_supplies_what_a_case_lacks(run):
    model = {"solution/m.sh": "read n; echo $((n * 2)); echo $n > n.txt"}
    assignment = model | cases(a=("1",), b=("2",), c=("3", "9"))
    program = "read n; echo $((n * n)); echo $n > n.txt"
    step = last_step(run(program, assignment, expected="model", output_files=["n.txt"]))
    assert verdicts(step) == {"a": "failed", "b": "passed", "c": "passed"}


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ({}, "needs a solution/"),
        ({"solution/m.sh": "echo oops >&2; exit 1"}, "fails the case a"),
        ({"solution/m.sh": "cat", "solution/n.sh": "cat"}, "several programs"),
        ({"solution/m.txt": "cat"}, "has no program"),
    ],
)
def test_a_broken_model_is_no_score(run, model, words):
    assert words in fault(run("cat", model | cases(a=("1",)), expected="model"))


def test_a_missing_expected_output_is_no_score(run):
    assert "reference/a.out is missing" in fault(run("cat", cases(a=("1",))))


def test_the_checker_judges(run):
    checker = "(( $(<case/output) > $(<case/input) )) && echo pass || echo fail Too small.\r\n"
    assignment = {"reference/check.sh": checker, **cases(a=("1",), b=("5",))}
    step = last_step(run("echo 3", assignment, checker="./check.sh", checker_packages=[]))
    assert verdicts(step) == {"a": "passed", "b": "failed"}
    assert by_name(step)["b"].message.startswith("Too small.")


@pytest.mark.parametrize(
    ("checker", "words"),
    [("echo pass; exit 1", "exit status 1"), ("echo passable", "neither"), ("yes", "output limit")],
)
def test_a_checker_that_breaks_is_no_score(run, checker, words):
    assert words in fault(run("cat", checker=checker, checker_packages=[]))
