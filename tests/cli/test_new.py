"""`gradeline new` makes things that work as they are."""

import re
import subprocess
import sys

import pytest
from click.testing import CliRunner
from gradeline_cli.main import main
from gradeline_pipeline import read_assignment, read_path, unpack_assignment
from gradeline_pipeline.plugins.installed import installed_plugins

PREFIXES = [prefix for p in installed_plugins() for prefix in p.manifest.offered_prefixes]


def new(*arguments):
    return CliRunner().invoke(main, ["new", *map(str, arguments)])


def read(folder):
    return read_assignment(unpack_assignment(read_path(folder)))


def test_a_new_plugin_passes_its_own_test(tmp_path):
    assert "my-checks.notes" in new("plugin", tmp_path / "My Checks").output
    subprocess.run([sys.executable, "-m", "pytest", "-q", "My Checks"], cwd=tmp_path, check=True)


def test_a_new_assignment_collects_files(tmp_path):
    folder = tmp_path / 'the "big" essay'
    assert new("assignment", folder).exit_code == 0
    assignment = read(folder)
    assert (assignment.title, assignment.max_score, assignment.steps) == (
        'The "big" essay',
        100,
        (),
    )
    assert (folder / "solution").is_dir()


@pytest.mark.parametrize("prefix", PREFIXES)
def test_a_new_assignment_lists_a_plugins_steps(tmp_path, prefix):
    assert new("assignment", tmp_path, "--plugin", prefix).exit_code == 0
    assert read(tmp_path).max_score == 100
    assert f'use = "{prefix}.' in (tmp_path / "assignment.toml").read_text()


def test_the_commented_steps_and_defaults_are_valid_when_switched_on(tmp_path):
    new("assignment", tmp_path, "--plugin", "java")
    before = [step.use for step in read(tmp_path).steps]
    assert before == ["java.compile", "java.student-tests", "java.coverage", "java.reference-tests"]
    settings = tmp_path / "assignment.toml"
    # From java.rules on, steps mean nothing until they are given rules or files.
    usable = settings.read_text().partition('# [[steps]]\n# use = "java.rules"')[0]
    settings.write_text(re.sub(r"(?m)^# (?=\[\[|\w+ = \S)", "", usable))
    assert "java.style" in [step.use for step in read(tmp_path).steps]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["plugin", "java"], "belongs to the installed plugin"),
        (["plugin", "101"], "named after its folder"),
        (["assignment", "hw", "--plugin", "Jave"], "Did you mean `java`?"),
        (["assignment", "."], "statement.md exists already"),
    ],
)
def test_a_wrong_call_writes_nothing(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "statement.md").write_text("mine")
    result = new(*arguments)
    assert (result.exit_code, message in result.output) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
