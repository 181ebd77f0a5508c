"""Grades changed copies of the small examples."""

from pathlib import Path

import tomlkit
from gradeline_feedback import Reader, report_for, to_html, to_json
from gradeline_pipeline import read_assignment, read_upload
from gradeline_server.demo.examples import read_example

from tests.java.support import encoded

EXAMPLES = Path(__file__).parents[2] / "examples"


def example(name, files=None, steps=None):
    """With some other files, and some of its steps by number, or others as tables."""
    own = dict(read_example(EXAMPLES / name).files) | encoded(files or {})
    if steps:
        settings = tomlkit.parse(own["assignment.toml"]).unwrap()
        settings["steps"] = [settings["steps"][it] if isinstance(it, int) else it for it in steps]
        own["assignment.toml"] = tomlkit.dumps(settings).encode()
    return read_assignment(own)


def graded(grader, assignment, files):
    upload = read_upload(list(encoded(files).items()), assignment)
    result = grader.grade(assignment, upload, replenish=False)
    assert result.status == "graded", result.message
    return result


def errors(result):
    return [it for step in result.steps for it in step.findings if it.severity == "error"]


def seen_by_student(result):
    report = report_for(result, Reader(staff=False))
    return f"{to_json(report)} {to_html(report)}"
