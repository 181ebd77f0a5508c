"""VPL's cases are read, matched and scored as VPL does it."""

import io
import tomllib

import pytest
from click.testing import CliRunner
from gradeline_cli.new import command as new
from gradeline_feedback import Reader, report_for, to_json
from gradeline_pipeline import InvalidAssignment, read_assignment, read_path, unpack_assignment
from gradeline_pipeline.assignments.importing import import_assignment
from gradeline_plugins.vpl.cases import read_cases
from gradeline_plugins.vpl.matching import accepts

from tests.pipeline.support import zipped
from tests.web.conftest import shared_app, world  # noqa: F401
from tests.web.support import text_of

CASES = """\
Case = two numbers
Input = 2
3
Output = 5
Grade reduction = 25%

CASE=negative
fail message = Mind the sign.
input=-4711 1
output=-4710
output="minus"
grade reduction=3

case = arguments
program arguments = 10 '2 0'
output = *"total 12"

case = nothing
expected exit code = 3
"""
PROGRAM = b"""\
import sys
words = [it.split()[0] for it in sys.argv[1:]] or sys.stdin.read().split()
print("total", sum(abs(int(it)) for it in words)) if words else sys.exit(3)
"""


@pytest.mark.parametrize(
    ("expected", "passing", "failing"),
    [
        (' "a b"\n', ["a b", "a b\n"], ["a b\n\n", "A b", " a b"]),
        ('"a\n"', ["a\n"], ["a", "a\n\n"]),
        ('*"end"', ["the end\n", "end"], ["end."]),
        ("/^b.c$/im", ["a\nBxC\n"], ["b\nc", "abxc"]),
        ("/a.b$/", ["a\nb"], ["a\nb\n"]),
        (r"/[[:digit:]\]+\d{,2}\.\w/", ["1\\dd.x"], ["11.", "1e.x"]),
        ("/[^a]/m", ["b"], ["a\na"]),
        ("/(a+)+$/", ["aa"], ["a" * 5000 + "b"]),
        ("3 2.5", ["x=3, y=2.50001"], ["3 2.501", "3.0 2.5", "1 3 2.5", "3 - 2.5"]),
        ("* 0.0 7", ["9 0.00001 7", "0 7"], ["7", "0.1 7"]),
        ("", ["no numbers"], ["1"]),
        ("Hello, wörld", ["Well: HELLO wörld!\n"], ["hello wörld again", "hello"]),
    ],
)
def test_matching(expected, passing, failing):
    assert [each for each in (*passing, *failing) if accepts(expected, each)] == passing


@pytest.mark.parametrize("save", [str.encode, lambda it: it.replace("\n", "\r\n").encode("utf-16")])
def test_values_run_to_the_next_tag_or_to_their_mark(save):
    text = "input=a\nx = 1\noutput=é\nvariation = 2\ncase=b\ninput end=EOF\ninput=case=1\ncEOF\n"
    first, second = read_cases(save(text))
    assert (first.input, first.outputs) == ("a\nx = 1\n", ["é\nvariation = 2\n"])
    assert (second.title, second.input) == ("b", "case=1\nc")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no case"),
        ("case=a\nouput=1", "Line 2 has a tag"),
        ("case=a\ninput=1", "neither an output"),
        ("case=a\noutput=/(/", "unclosed group"),
        ("case=a\ngrade reduction=much\noutput=1", "Line 2 should have a number"),
        ("case=a\nprogram to run=/bin/ls\noutput=1", "program to run"),
        ("case=a\noutput=1", "which language"),
    ],
)
def test_what_would_fail_everyone_is_refused(text, cause):
    with pytest.raises(InvalidAssignment, match=cause):
        import_assignment([("vpl_evaluate.cases", text.encode())], "lab")


def test_an_activity_is_imported_and_graded(tmp_path, grader):
    files = {"vpl_evaluate.cases": CASES, "requested_files/add.py": "", "vpl_run.sh": "make"}
    (tmp_path / "sum.zip").write_bytes(zipped({f"sum/{it}": data for it, data in files.items()}))
    call = ["--from", str(tmp_path / "sum.zip"), str(tmp_path / "adding-up")]
    assert "vpl_run.sh is left out" in CliRunner().invoke(new, call).output
    assert "not empty" in CliRunner().invoke(new, call).output
    assignment = read_assignment(unpack_assignment(read_path(tmp_path / "adding-up")))
    settings = tomllib.loads(assignment.files["assignment.toml"].decode())
    assert (settings["title"], settings["required_files"]) == ("Adding up", ["add.py"])

    result = grader.grade(assignment, {"add.py": PROGRAM})
    assert (result.score, result.max_score) == (7, 10)
    shown = str(to_json(report_for(result, Reader(staff=False))))
    assert "Mind the sign." in shown and "471" not in shown
    assert grader.grade(assignment, {"add.py": b"print(5)"}).score == 2
    assert grader.grade(assignment, {"add.py": b"print(5"}).score == 0


def test_the_same_upload_works_on_the_web(world):  # noqa: F811
    upload = io.BytesIO(zipped({"vpl_evaluate.cases": CASES, "add.py": PROGRAM}))
    url = f"{world.course_url}/assignments/new"
    page = world.browser("instructor").submit(url, {"files": (upload, "adding_up.zip")})
    assert "Adding up" in text_of(page) and "solution/ now has add.py" in text_of(page)
    assert "solution/" not in world.browser("student").read(page.request.path)
