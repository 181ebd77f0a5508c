"""A small assignment to vary, and ways to read a result."""

from textwrap import dedent

from gradeline_pipeline import read_assignment, read_upload

LIFT = '''\
"""A lift in a building of ten floors."""


class Lift:
    def __init__(self):
        self.floor = 0

    def up(self, floors):
        if floors < 0:
            raise ValueError("negative")
        self.floor = min(self.floor + floors, 10)


def label(floor):
    return str(floor) if floor else "G"
'''
LIFT_TEST = """\
import pytest
from lift import Lift, label


def test_up():
    Lift().up(2)


def test_down():
    with pytest.raises(ValueError):
        Lift().up(-1)


def test_label():
    assert label(0) == "G"
"""
REFERENCE = '''\
import pytest
from lift import Lift, label

def test_roof():
    """it stops at the roof"""
    lift = Lift()
    lift.up(86421)
    assert lift.floor == 10

def test_label():
    assert label(0) == "G"

def test_negative():
    with pytest.raises(Exception):
        Lift().up(-2)
'''
MODEL = {"solution/lift.py": LIFT}
CHECKS = {"reference/checks.py": REFERENCE}
BOTH = {"lift.py": LIFT, "test_lift.py": LIFT_TEST}


def edited(text, old, new):
    assert old in text
    return text.replace(old, new)


def encoded(files):
    return {path: dedent(it).encode() if isinstance(it, str) else it for path, it in files.items()}


def grade(grader, files, steps, assignment=None):
    """`steps` maps each step, whole or after `python.`, to its options, as TOML."""
    chain = {it if "." in it else f"python.{it}": options for it, options in steps.items()}
    chain = {"python.compile": ""} | chain
    tables = (f'[[steps]]\nuse = "{name}"\n{options}\n' for name, options in chain.items())
    feeds = steps.keys() & {"student-tests", "reference-tests", "io.tests"}
    settings = f'title = "Lift"\n{"points = 100" if feeds else ""}\n{"".join(tables)}'
    folder = read_assignment(encoded({"assignment.toml": settings, **(assignment or {})}))
    return grader.grade(folder, read_upload(list(encoded(files).items()), folder), replenish=False)


def step(result, name):
    assert result.status == "graded", result.message
    return next(step for step in result.steps if step.use.endswith(name))


def own_tests(grader, files, options="", assignment=None):
    """The outcome of the student's tests, and the coverage of each file."""
    result = grade(grader, files, {"student-tests": options, "coverage": ""}, assignment)
    return step(result, "student-tests"), {it.file: it for it in step(result, "coverage").coverage}


def hidden_tests(grader, files, assignment=MODEL | CHECKS, options=""):
    return step(grade(grader, files, {"reference-tests": options}, assignment), "reference-tests")


def counts(coverage):
    return {metric: (it.covered, it.total) for metric, it in coverage.counters.items()}


def by_name(outcome):
    return {test.name: test for test in outcome.tests}


def verdicts(outcome):
    return {test.name: test.status for test in outcome.tests}


def not_passed(outcome):
    return {test.name: test for test in outcome.tests if test.status != "passed"}
