"""Assignments as instructors write and save them."""

import subprocess
import sys
from typing import Literal

import pytest
from gradeline_pipeline import (
    InvalidAssignment,
    PluginDescription,
    UploadedPlugin,
    read_assignment,
    unpack_assignment,
)
from gradeline_sdk import Factor, Frozen, Options, Visibility, step
from gradeline_sdk.remote.steps import offer
from pydantic import Field

from tests.pipeline.support import LocalPlugin, encoded, settings, zipped


class Program(Frozen):
    pass


class Case(Options):
    name: str = Field(pattern="^[a-z]+$")
    weight: int = 1


class TestsOptions(Options):
    __test__ = False
    test_seconds: float = Field(default=2, gt=0)
    metric: Literal["line", "branch"] = "line"
    visibility: Visibility = Visibility.HINTS
    cases: tuple[Case, ...] = ()
    first: Case | None = None
    include: tuple[str, ...] = ()
    weights: dict[str, float] = Field(default_factory=dict)


@step("demo.compile", publishes=(Program,))
def compiling(context, options):
    """Compile"""


@step("demo.tests", factor=Factor.VALIDITY, needs=(Program,))
def running(context, options: TestsOptions):
    """Tests"""


LOCAL = LocalPlugin(compiling, running)
DESCRIPTION = PluginDescription(
    digest="", manifest=LOCAL.manifest, toolchain=LOCAL.toolchain, offer=offer([compiling, running])
)
STORED = UploadedPlugin(PluginDescription.model_validate_json(DESCRIPTION.model_dump_json()))
CLEAN = settings("demo.compile", "demo.tests", top="points = 90").replace("Test", "Café “crème”")


def read(text=CLEAN, files=None, plugin=LOCAL):
    return read_assignment(encoded({"assignment.toml": text, **(files or {})}), [plugin])


def problem(*arguments, **named):
    with pytest.raises(InvalidAssignment) as caught:
        read(*arguments, **named)
    return str(caught.value)


@pytest.mark.parametrize("plugin", [LOCAL, STORED], ids=["installed", "uploaded"])
def test_every_part_is_read(plugin):
    text = settings(
        "demo.compile\nrequired = true",
        'demo.tests\ncases = [{name = "a"}]\nweights = {a = 1}',
        'demo.tests\npoints = 7.5\ntitle = "Extra"\nvisibility = "after-due"',
        top='points = 90\nmanual_points = 10\nrequired_files = ["A.code"]',
    )
    rubric = '[[categories]]\ntitle = "Design"\ncap = 5\nitems = [{title = "Long", points = -1}]'
    files = {
        "statement.md": "# Hi\r\n",
        "rubric.toml": rubric,
        "starter/A.code": "start",
        "provided/P.code": "given",
        "data/in.txt": "1",
        "solution/hw/a.CODE": "model",
        "solution/hw/P.code": "a copy",
    }
    found = read(text, files, plugin)
    assert (found.points, found.manual_points, found.max_score) == (90, 10, 107.5)
    assert (found.statement, found.starter) == ("# Hi\n", {"A.code": b"start"})
    assert found.rubric.categories[0].items[0].points == -1
    assert [(s.title, s.required, s.factor, s.visibility) for s in found.steps] == [
        ("Compile", True, None, "visible"),
        ("Tests", False, "validity", "hints"),
        ("Extra", False, None, "after-due"),
    ]
    assert dict(found.project(found.solution)) == {
        "concealed": (),
        "own": {"A.code": b"model"},
        "provided": {"P.code": b"given"},
        "data": {"in.txt": b"1"},
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_any_encoding_and_line_end(encoding, line_end):
    assert read(CLEAN.replace("\n", line_end).encode(encoding)).title == "Café “crème”"


def test_letter_case_junk_and_packing_change_nothing():
    clean = read(files={"reference/T.code": "x", "lib/a.jar": b"PK\5\6"})
    odd = {"Assignment.TOML": CLEAN, "Reference/T.code": "x", "LIB/a.jar": b"PK\5\6", ".git/a": "x"}
    enclosed = {f"HW 1/{path}": content for path, content in odd.items()}
    for uploads in ({"a.zip": zipped(odd)}, {"a.zip": zipped(enclosed)}, enclosed):
        assert unpack_assignment(list(encoded(uploads).items())) == clean.files
    assert read_assignment(encoded(odd), [LOCAL]).digest == clean.digest


@pytest.mark.parametrize("plugin", [LOCAL, STORED], ids=["installed", "uploaded"])
@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("test_second = 1", "unknown key `test_second`. Did you mean `test_seconds`?"),
        ("Test-Seconds = 1", "unknown key `Test-Seconds`. Did you mean `test_seconds`?"),
        ("pionts = 1", "unknown key `pionts`. Did you mean `points`?"),
        ("zzz = 1", "unknown key `zzz`. The choices are: cases, first, include, metric, points,"),
        ('test_seconds = "2"', '`test_seconds` should be a number, without quotes, but is "2".'),
        ("test_seconds = true", "`test_seconds` should be a number"),
        ("test_seconds = 0", "`test_seconds` should be greater than 0, but is 0."),
        ("test_seconds = nan", "`test_seconds` should be"),
        ('metric = "lines"', '`metric` can\'t be "lines". Did you mean `line`?'),
        (
            'visibility = "after_due"',
            '`visibility` can\'t be "after_due". Did you mean `after-due`?',
        ),
        ('include = "*.code"', "`include` should be a list in square brackets"),
        ('cases = [{name = "a"}, {}]', "the key `cases[2].name` is missing."),
        ('cases = [{name = "A"}]', "`cases[1].name` should match pattern"),
        ('first = {name = "a", wieght = 2}', "unknown key `first.wieght`. Did you mean `weight`?"),
        ('weights = {a = "x"}', "`weights.a` should be a number"),
        ('required_files = ["A.code"]', "`required_files` belongs above the first [[steps]]."),
    ],
)
def test_a_wrong_option_is_named_with_its_fix(plugin, keys, message):
    assert f"assignment.toml, step 2 (demo.tests): {message}" in problem(
        CLEAN + keys, plugin=plugin
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "assignment.toml: the key `title` is missing."),
        (
            'title = "A"\nrequired_file = []',
            "unknown key `required_file`. Did you mean `required_files`?",
        ),
        ('title = "A"\n[[step]]', "unknown key `step`. Did you mean `steps`?"),
        ('title = "A"\n[steps]\nuse = "demo.compile"', "[[steps]], with double brackets"),
        ('title = "A"\n[[steps]]\nuses = "x"', "step 1: unknown key `uses`. Did you mean `use`?"),
        ("\ntitle = “A”", "assignment.toml, line 2 has curly quotes"),
        ('title = "A”', "line 1 has curly quotes"),
        ('title\u00a0= "“A”"', "line 1 has an invisible character"),
        ('title = "src\\Meter"', "line 1 has a backslash"),
        (r'title = "a\u0000b"', "`title` should be one line of visible text"),
        ("title = A", "line 1 is not valid TOML: Invalid value: title = A"),
        ('title = "A"\npoints = 7,5', "line 2 is not valid TOML"),
        ("{\\rtf1\\ansi title}", "assignment.toml is not plain text"),
        (zipped({"word/document.xml": "x"}), "assignment.toml is not plain text"),
        (settings("demo.compil"), "unknown step `demo.compil`. Did you mean `demo.compile`?"),
        (settings("Demo.compile"), "Did you mean `demo.compile`?"),
        (settings("demo.compile\npoints = -1"), "`points` should be greater than or equal to 0"),
        (settings('demo.compile\nrequired = "yes"'), "`required` should be true or false"),
        (
            settings("demo.tests", "demo.compile"),
            "publishes Program. Put `demo.compile` before it.",
        ),
        (settings("demo.compile", "demo.tests"), "`points` is missing. demo.tests feeds validity"),
        (settings("demo.compile", top="points = 5"), "no step feeds a factor"),
        (settings(top='required_files = ["../A"]'), "not a path inside a project"),
        (settings(top='required_files = ["*.code"]'), "Name each file in full"),
    ],
)
def test_a_wrong_setting_is_named_with_its_fix(text, message):
    assert message in problem(text)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        (
            {"rubric.toml": '[[categories]]\ntitle = "A"\ncaps = 1'},
            "rubric.toml: unknown key `categories[1].caps`. Did you mean `cap`?",
        ),
        (
            {"solutions/A.code": "x"},
            "solutions: no part of an assignment has this name. Did you mean `solution`?",
        ),
        ({"statement.md.txt": "x"}, "Did you mean `statement.md`?"),
        ({"solution/B.code": "x"}, "solution/ would be rejected as an upload"),
        ({"provided/A.code": "x"}, "provided/ would replace it"),
        ({"data/a": "x", "Data/a": "y"}, "Data/a and data/a differ only in letter case"),
    ],
)
def test_a_wrong_part_is_named(files, message):
    assert message in problem('required_files = ["A.code"]\n' + CLEAN, files)


def test_all_wrong_steps_are_listed_at_once():
    assert len(problem(settings("demo.compile\na = 1\nb = 1", "demo.x")).splitlines()) == 3


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"hw/assignment.toml.txt": "x"}, "no assignment.toml. Rename assignment.toml.txt"),
        ({"a/assignment.toml": "x", "b/assignment.toml": "x"}, "both a/assignment.toml and b/"),
        ({"../assignment.toml": "x"}, "leads outside"),
    ],
)
def test_a_zip_must_hold_one_assignment(files, message):
    with pytest.raises(InvalidAssignment, match=message):
        unpack_assignment([("a.zip", zipped(files))])


def test_reading_imports_no_unused_plugin_and_no_sandbox():
    program = """
import sys
from gradeline_pipeline import read_assignment, read_upload
read_upload([("a.txt", b"x")], read_assignment({"assignment.toml": b'title = "A"'}))
print([n for n in sys.modules if n.startswith(("gradeline_plugins.", "gradeline_sandbox"))])
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\n"
