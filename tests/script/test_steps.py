"""The script steps, on commands that need no packages."""

import json
from pathlib import Path

import gradeline_plugins.python
import pytest
from gradeline_feedback import Reader, report_for, to_json
from gradeline_sdk import declared_toolchain

from tests.io.support import cases, fault, grade, last_step
from tests.java.support import verdicts

CHECKS = {
    "reference/run.sh": 'source "$1"\r\necho 1..2\r\n'
    + "".join(f'[ "$(f {n})" = {n} ] || echo -n "not "; echo ok - keeps {n}\r\n' for n in "ab")
}
MODEL = {"solution/f.sh": "f() { echo $1; }"}
REFERENCE = {"use": "script.reference-tests", "command": 'bash run.sh "$@"', "format": "tap"}


def says(report, format="json", use="script.run", **options):
    text = json.dumps(report) if isinstance(report, dict) else report
    return {"use": use, "command": f"cat <<'END'\n{text}\nEND", "format": format, **options}


@pytest.fixture
def run(grader):
    def run(step, files=None, assignment=None):
        return grade(grader, [{"points": 1, **step}], files or {"a.txt": "a\nb\n"}, assignment)

    return run


@pytest.mark.parametrize(
    ("command", "status"),
    [('[ "$*" = "./-a b.txt" ]', "passed"), ("false", "failed"), ("yes", "error")],
)
def test_by_default_the_exit_status_decides(run, command, status):
    step = {"use": "script.run", "command": command, "include": ["*.txt"]}
    (test,) = last_step(run(step, {"-a b.txt": "1", "c.md": "2"})).tests
    assert test.status == status


def test_three_steps_feed_the_three_factors(grader):
    junit = "<testsuite><testcase name='a'/><testcase name='b'><failure/></testcase></testsuite>"
    lcov = "SF:f.sh\nDA:1,1\nDA:2,0\nSF:/toolchain/x\nDA:1,0\nSF:test.sh\nDA:1,0"
    steps = [
        says(junit, "junit", "script.student-tests"),
        says(lcov, "lcov", "script.coverage", goal=80, exclude=["test*"]),
        REFERENCE | {"include": ["f.sh"]},
    ]
    files = {"f.sh": "f() { echo a; }", "test.sh": "true"}
    result = grade(grader, steps, files, CHECKS, points=64)
    assert result.factors == {"correctness": 0.5, "completeness": 0.625, "validity": 0.5}
    assert result.score == 10


def test_findings_count_only_in_the_students_files(run):
    findings = [
        {"file": file, "line": 2, "rule": "R", "message": "No."}
        for file in ("/work/a.txt", "./a.txt", "a.txt", "given.txt")
    ]
    step = last_step(run(says({"findings": findings}, deduction_percent=10, cap_percent=25)))
    assert (step.fraction, {finding.file for finding in step.findings}) == (0.75, {"a.txt"})


def test_a_json_result_can_give_its_own_fraction(run):
    step = last_step(run(says({"fraction": 0.4, "summary": "Nearly."})))
    assert (step.fraction, step.summary) == (0.4, "Nearly.")


def test_several_report_files_join_and_an_uploaded_one_is_dropped(run):
    command = (
        "mkdir -p r; printf '1..1\\nok' > r/a.tap; printf '1..1\\nnot ok' > r/b.tap; ls >p.txt"
    )
    step = {"use": "script.run", "command": command, "format": "tap", "report": "r/*.tap"}
    found = last_step(run(step | {"attachments": ["p.txt"]}, {"a": "1", "r/c.tap": "1..1\nok"}))
    assert (found.fraction, [it.name for it in found.attachments]) == (0.5, ["p.txt"])


@pytest.mark.parametrize(
    "code",
    [
        "exit",
        "echo 1..1; echo ok - keeps c; exit",
        "echo 1..2; echo 'ok - keeps a # skip'; echo 'ok - keeps b # skip'; exit",
        "while :; do :; done",
    ],
)
def test_the_model_fixes_the_list_of_reference_tests(run, code):
    step = last_step(run(REFERENCE | {"total_seconds": 0.3}, {"f.sh": code}, CHECKS | MODEL))
    assert (step.fraction, list(verdicts(step))) == (0, ["keeps a", "keeps b"])
    assert "skipped" not in verdicts(step).values()


@pytest.mark.parametrize("model", [MODEL, {}])
def test_a_forged_report_cannot_show_a_student_hidden_files(run, model):
    test = {"name": "%s", "status": "failed", "hint": "%s", "visibility": "visible"}
    finding = {"file": "", "message": "%s", "visibility": "visible"}
    forged = json.dumps({"summary": "%s", "tests": [test], "findings": [finding]})
    code = f"s=$(<secret); printf '{forged}' $s $s $s $s; exit"
    honest = says({"tests": [{"name": "a", "status": "passed"}]})["command"]
    step = REFERENCE | {"command": f"source f.sh\n{honest}", "format": "json"}
    result = run(step, {"f.sh": code}, {"reference/secret": "86421"} | model)
    assert "86421" in json.dumps(to_json(report_for(result, Reader(staff=True))))
    assert "86421" not in json.dumps(to_json(report_for(result, Reader(staff=False))))


def test_a_missing_report_is_the_students_fault_only_if_the_model_gives_one(run):
    step = {"use": "script.run", "command": "bash f.sh", "format": "tap"}
    failed = last_step(run(step, {"f.sh": "if"}, {"solution/f.sh": "echo 1..1; echo ok"}))
    assert failed.fraction == 0
    assert "syntax error" in failed.summary
    assert "no plan" in fault(run(step, {"f.sh": "if"}, {"solution/f.sh": "true"}))


@pytest.mark.parametrize(
    ("step", "assignment", "words"),
    [
        ({"use": "script.run", "command": "no-such-tool"}, MODEL, "could not be started"),
        (REFERENCE, MODEL, "no files in reference/"),
        (REFERENCE, MODEL | {"reference/run.sh": "echo 1..0"}, "No reference test ran"),
        (REFERENCE, MODEL | {"reference/run.sh": "true"}, "fail to run on the model"),
    ],
)
def test_a_fault_of_the_assignment_is_no_score(run, step, assignment, words):
    assert words in fault(run(step, None, assignment))


def test_a_program_can_be_built_first(grader):
    build = {"use": "script.program", "main": ["*.src"], "command": "./built"}
    steps = [build | {"build": 'bash -n "$MAIN" && cp "$MAIN" built'}, {"use": "io.tests"}]

    def run(files):
        return grade(grader, steps, files, cases(a=("1", "1")), points=1)

    assert run({"my file.src": "cat"}).score == 1
    broken = run({"a.src": "if"})
    assert "syntax error" in broken.steps[0].findings[0].message
    assert "did not compile" in broken.steps[1].summary
    assert run({"a.txt": "cat"}).steps[0].summary == "Your upload has no *.src file."


def test_real_tools_reports_are_read(grader):
    packages = declared_toolchain(Path(gradeline_plugins.python.__file__).parent)
    tools = {
        "junit": "python -m pytest --junitxml=report",
        "lcov": "python -m coverage run -m pytest; python -m coverage lcov -o report",
        "sarif": 'ruff check --select F401 --output-format sarif -o report "$@"',
    }
    common = {"use": "script.run", "points": 1, "report": "report", "exclude": ["test_*"]}
    common |= packages.model_dump(mode="json", include={"conda", "pypi"})
    steps = [{**common, "format": format, "command": command} for format, command in tools.items()]
    files = {
        "m.py": "def f(x):\n    if x:\n        return 1\n    return 2\n",
        "é b.py": "\nimport os\n",
        "test_m.py": "from m import f\ndef test_a(): assert f(1)\ndef test_b(): assert not f(1)",
    }
    result = grade(grader, steps, files)
    assert [(it.file, it.line) for it in last_step(result).findings] == [("é b.py", 2)]
    assert [step.fraction for step in result.steps] == [0.5, 0.75, 0.95]
