"""What Gradescope's and Autolab's files mean, with nothing run."""

import json
import tomllib

import pytest
from gradeline_feedback import Reader, report_for
from gradeline_pipeline import InvalidAssignment, read_assignment
from gradeline_pipeline.assignments.importing import import_assignment
from gradeline_plugins.autolab.grading import handed_in, read_scores
from gradeline_plugins.gradescope.grading import placed
from gradeline_plugins.gradescope.markup import plain
from gradeline_plugins.gradescope.results import UnreadableResults, read_results
from gradeline_sandbox.proxy import is_allowed
from gradeline_sdk import Result, StepResult
from gradeline_sdk.images.packages import ESSENTIAL, toolchain_for

NOW, LATE = Reader(staff=False), Reader(staff=False, after_due=True)
PUBLISHED, STAFF = Reader(staff=False, after_due=True, released=True), Reader(staff=True)


def outcome(results):
    return read_results(json.dumps(results).encode()).outcome(b"printed")


def report(results, reader):
    step = StepResult(**dict(outcome(results)), use="a.b", title="T", points=10)
    return report_for(Result(status="graded", score=step.earned_points, steps=(step,)), reader)


@pytest.mark.parametrize(
    ("results", "earned", "passed"),
    [
        ({"score": 7, "tests": [{"score": 1, "max_score": 2}]}, 7, [False]),
        ({"score": 0, "tests": [{"score": 2, "max_score": 2}]}, 0, [True]),
        (
            {"score": None, "tests": [{"score": "1.5"}, {"score": 3, "max_score": 0}]},
            4.5,
            [True] * 2,
        ),
        (
            {"tests": [{"score": -5}, {"score": 1, "max_score": 2, "status": "passed"}]},
            0,
            [False, True],
        ),
        (
            {"score": 1, "tests": [{"status": "failed", "number": 1.1, "name": "\ud800\0"}]},
            1,
            [False],
        ),
    ],
)
def test_scores_and_verdicts(results, earned, passed):
    found = outcome(results)
    assert found.earned_points == earned
    assert [test.status == "passed" for test in found.tests] == passed
    assert found.model_dump_json()


@pytest.mark.parametrize(
    "text",
    ["", "hi\n{}", "{}", "[]", '{"score": NaN}', '{"score": "x"}', '{"tests": 1}', "[" * 9999],
)
def test_what_holds_no_score_is_none(text):
    with pytest.raises(UnreadableResults):
        read_results(text.encode())


@pytest.mark.parametrize(
    ("word", "readers"),
    [
        ("visible", [NOW, LATE, PUBLISHED]),
        ("after_due_date", [LATE, PUBLISHED]),
        ("after_published", [PUBLISHED]),
        ("hidden", []),
        ("after-due", []),
    ],
)
def test_an_unseen_test_hides_itself_and_the_total(word, readers):
    tests = [{"name": "open", "score": 1, "visibility": "visible"}, {"name": "secret", "score": 73}]
    results = {"visibility": word, "stdout_visibility": word, "output": "remark", "tests": tests}
    for reader in (NOW, LATE, PUBLISHED, STAFF):
        shown, sees = report(results, reader), reader in (*readers, STAFF)
        text = shown.model_dump_json()
        assert [each in text for each in ("secret", "remark", "printed", "74")] == [sees] * 4
        assert "open" in text


def test_output_and_the_leaderboard_are_for_staff_by_default():
    results = {"score": 1, "leaderboard": [{"name": "Time", "value": 1.5}]}
    assert report(results, PUBLISHED).steps[0].printouts == ()
    assert [it.text for it in report(results, STAFF).steps[0].printouts] == ["printed", "Time: 1.5"]


def test_formats_become_plain_text():
    html = (
        "<h1>Hi</h1><script>x()</script><ul>\n<li>a &lt; b<li><a href='https://e.test'>c</a></ul>"
    )
    assert plain(html, "html") == "Hi\n- a < b\n- c (https://e.test)"
    assert plain("a List<String>\n  <b>b</b>", "simple_format") == "a List<String>\n  b"
    assert plain("<b>", "text") == "<b>"
    assert outcome({"tests": [{"output": "\x1b[31mred\x1b[0m"}]}).tests[0].message == "red"


@pytest.mark.parametrize(
    ("script", "own", "expected"),
    [
        ("cp /autograder/submission/a.py .", "a.py", "a.py"),
        ("cp /autograder/submission/hw/one/a.py .", "a.py", "hw/one/a.py"),
        ("cp /autograder/submission/hw/*.py .", "a.py", "hw/a.py"),
        ("cp -r /autograder/submission/* .", "b/a.py", "b/a.py"),
        ("cp /autograder/submission/../a.py .", "a.py", "a.py"),
    ],
)
def test_an_upload_gets_back_the_folders_that_the_autograder_names(script, own, expected):
    assert [*placed({own: b""}, {"run_autograder": script.encode()})] == [expected]


def test_autolab_s_last_line_and_hand_in():
    assert read_scores('{scores: {"Part a: b": "2.5", C: 1}, scoreboard: [1]}', {}) == {
        "Part a: b": 2.5,
        "C": 1,
    }
    for line in ("make: *** Error 1", '{"scores": {}}', '{"scores": {"Other": 1}}'):
        with pytest.raises(ValueError, match=r"last line|Other"):
            read_scores(line, {"C": 1})
    assert handed_in({"mine.c": b"1", "notes.txt": b"2"}, "hello.c") == b"1"
    assert handed_in({"a.c": b"1", "b.c": b"2"}, "hello.c") is None


def test_ubuntu_s_packages_are_met_by_a_toolchain():
    names = "python3.12 python3-pip openjdk-17-jdk-headless python3-yaml sudo jq odd"
    requests = [*(f"apt {name}" for name in names.split()), "pypi six==1.17.0"]
    toolchain = toolchain_for(requests, {"odd": ["even=2"]})
    assert {*toolchain.conda} - {*ESSENTIAL} == {"python=3.12", "pip", "openjdk=17", "jq", "even=2"}
    assert toolchain.pypi == ("pyyaml", "six==1.17.0")


def test_a_wildcard_allows_only_public_web_servers():
    assert is_allowed(["*"], "e.test", 443, "1.2.3.4")
    assert is_allowed(["Git.e.test"], "git.e.test", 443, "10.0.0.1")
    assert is_allowed(["*.e.test:8443"], "git.e.test", 8443, "1.2.3.4")
    assert not is_allowed([], "e.test", 443)
    assert not is_allowed(["*", "e.test"], "e.test", 5432)
    for private in ("127.0.0.1", "10.0.0.1", "::1", "::ffff:10.0.0.1", "fe80::1"):
        assert not is_allowed(["*"], "e.test", 80, private)


def imported(files):
    uploads = [(path, it.encode() if isinstance(it, str) else it) for path, it in files.items()]
    made = import_assignment(uploads, "hw")
    read_assignment(made.files)
    return made, tomllib.loads(made.files["assignment.toml"].decode()), " ".join(made.remarks)


def test_an_autograder_is_imported():
    made, settings, remarks = imported(
        {
            "hw/run_autograder": "#!/bin/sh\ngit pull\ncat /data/x submission_metadata.json",
            "hw/setup.sh": "apt-get install -y curl\n# wget it\nuseradd student",
            "hw/tests/test_a.py": "@weight(2)\n  @partial_credit(1.5)\n# @weight(9)",
            "hw/solution/a.py": "right",
        }
    )
    assert settings["steps"] == [
        {"use": "gradescope.autograder", "points": 3.5, "folders": ["/data"]}
    ]
    assert [path for path in made.files if path.endswith("/a.py")] == ["solution/a.py"]
    assert all(each in remarks for each in ("never has", "second user", "no real dates"))
    assert "--allow-network" not in remarks


LAB = """---
general: {display_name: Café, handin_filename: handin.tar, description: ~, max_submissions: 5}
problems:
- {name: Speed, max_score: 60.0, optional: false}
- {name: Style, max_score: 10}
- {name: Bonus, max_score: 5, optional: true}
autograder: !ruby/hash {autograde_timeout: 30, release_score: false}
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_lab_is_imported(encoding):
    lab = {"lab/autograde.tar": "Speed", "lab/autograde-Makefile": "all:\n\ttar xf autograde.tar"}
    lab["lab/lab.rb"] = "def assessmentInitialize\nend\n  def parseAutoresult(a)\nend"
    with pytest.raises(InvalidAssignment, match="what the hand-in is called"):
        imported(lab)
    _, settings, remarks = imported(
        lab | {"lab/lab.yml": LAB.replace("\n", "\r\n").encode(encoding)}
    )
    (step,) = settings.pop("steps")
    assert settings == {"title": "Café", "required_files": ["handin.tar"], "manual_points": 10}
    assert (step["points"], step["total_seconds"], step["visibility"]) == (60, 30, "after-release")
    assert "limit of 5 submissions" in remarks
    assert "not run: parseAutoresult." in remarks
