"""Grades small assignments that are written out in a test."""

import tomlkit
from gradeline_pipeline import read_assignment, read_upload

from tests.java.support import encoded

BASH = {"use": "script.program", "main": ["*.sh"], "command": 'bash "$MAIN"'}
JAVA = {"use": "java.compile"}


def grade(grader, steps, files, assignment=None, **settings):
    toml = tomlkit.dumps({"title": "A test", **settings, "steps": steps})
    folder = read_assignment(encoded({"assignment.toml": toml, **(assignment or {})}))
    return grader.grade(folder, read_upload(list(encoded(files).items()), folder), replenish=False)


def last_step(result):
    assert result.status == "graded", result.message
    return result.steps[-1]


def fault(result):
    assert (result.status, result.score) == ("grader_error", None)
    return result.message


def cases(**pairs):
    """The files of cases, from each one's input and output."""
    return {
        f"reference/{name}.{kind}": text
        for name, pair in pairs.items()
        for kind, text in zip(("in", "out"), pair, strict=False)
    }
