"""The plugin tutorial works, and its reference is complete."""

import json
import re
import subprocess
import sys
from pathlib import Path

import gradeline_sdk
import pytest
from gradeline_pipeline import Policy
from gradeline_pipeline.assignments.formats import (
    AssignmentKeys,
    RubricCategory,
    RubricItem,
    StepKeys,
)
from gradeline_pipeline.plugins.manifest import FilePatterns, Manifest, Packages
from gradeline_pipeline.testing import run_step
from gradeline_pipeline.uploads import limits
from gradeline_sdk import Context, GraderError, Hooks, Process

from tests.pipeline.support import plugin_files

DOCS = Path(__file__).parents[2] / "docs"
TUTORIAL = (DOCS / "developer/plugins.md").read_text()


def listing(name):
    """The code block after the line that ends by naming this file."""
    return re.search(rf"`{re.escape(name)}`:\n\n```\w+\n(.*?)```", TUTORIAL, re.DOTALL)[1]


def undocumented(names, page):
    spans = re.findall("`([^`\n]+)`", (DOCS / page).read_text())
    words = {word for span in spans for word in re.findall(r"\w+", span)}
    return {name for name in names if not name.startswith("_")} - words


def test_the_tutorial_works_as_written(tmp_path):
    plugin = tmp_path / "hw/plugins/tidy"
    plugin.mkdir(parents=True)
    for name in ("plugin.toml", "__init__.py", "test_plugin.py"):
        (plugin / name).write_text(listing(name))
    (tmp_path / "hw/assignment.toml").write_text(listing("assignment.toml"))
    (tmp_path / "essay.txt").write_text("short\n" + "x" * 73)
    assert len([line for line in listing("__init__.py").splitlines() if line]) <= 15
    subprocess.run([sys.executable, "-m", "pytest", "-q", plugin], cwd=tmp_path, check=True)
    grade = [Path(sys.executable).with_name("gradeline"), "grade", "hw", "essay.txt", "--json"]
    assert json.loads(subprocess.check_output(grade, cwd=tmp_path))["score"] == 9


def test_run_step_takes_folders_and_earlier_steps(tmp_path):
    plugin = plugin_files("""
        class Word(Frozen):
            text: str

        @step("demo.first", publishes=(Word,))
        def first(context, options):
            context.publish(Word(text=decode(context.assignment_file("reference/word"))))
            return Outcome(fraction=1)

        @step("demo.second", needs=(Word,))
        def second(context, options):
            return Outcome(fraction=1, summary=f"{context.find(Word).text} {list(context.files)}")
    """)
    (tmp_path / "reference").mkdir()
    (tmp_path / "reference/word").write_text("hello")
    result = run_step(
        "demo.second", tmp_path, plugin=plugin, after=["demo.first"], assignment=tmp_path
    )
    assert result.summary == "hello ['word']"
    with pytest.raises(GraderError, match="no file reference/word"):
        run_step("demo.first", tmp_path, plugin=plugin)


def test_every_hook_and_public_name_is_documented():
    names = [*gradeline_sdk.__all__, *vars(Hooks), *vars(Context), *vars(Process)]
    assert not undocumented(names, "developer/sdk.md")


@pytest.mark.parametrize(
    ("page", "models"),
    [
        ("developer/plugins.md", [Manifest, Packages, FilePatterns, Policy]),
        ("instructor/assignments.md", [AssignmentKeys, StepKeys, RubricCategory, RubricItem]),
    ],
)
def test_every_key_is_documented(page, models):
    assert not undocumented([key for model in models for key in model.model_fields], page)


def test_students_are_told_the_real_limits():
    stated = re.findall(r"\| ([\d,]+)(?: MB)? \|", (DOCS / "student/uploads.md").read_text())
    assert [int(number.replace(",", "")) for number in stated] == [
        limits.MAX_UPLOAD_BYTES // limits.MB,
        limits.MAX_UNPACKED_BYTES // limits.MB,
        limits.MAX_FILES,
        limits.MAX_ENTRIES,
        limits.MAX_FOLDER_DEPTH,
        limits.MAX_ARCHIVE_DEPTH,
    ]
