"""Runs one step on a folder without a server, for the tests of a plugin."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import tomlkit
from gradeline_sdk import GraderError, StepResult, under

from .assignments.folder import SETTINGS
from .assignments.reader import read_assignment, read_upload
from .grader import Grader
from .plugins.checking import LEFT_BY_TOOLS, check_plugin, unpack_plugin
from .plugins.uploaded import UploadedPlugin
from .uploads.tree import ENCLOSING_FOLDER, read_path, unpack_folder

Given = Path | Mapping[str, str | bytes]
"""A folder or an archive, or contents by path."""


def run_step(
    use: str,
    submission: Given,
    *,
    plugin: Given | None = None,
    options: Mapping[str, Any] | None = None,
    after: Sequence[str] = (),
    assignment: Given | None = None,
) -> StepResult:
    """Grades the submission with one step, in the sandbox. Raises GraderError for a fault.

    `plugin` is the step's plugin, unless that is installed. `after` names steps to run first,
    for what they publish. `assignment` holds the files that the step reads, such as `reference/`.
    """
    plugins = []
    if plugin is not None:
        code = unpack_plugin(_uploads(plugin))
        plugins.append(UploadedPlugin(check_plugin(code), code))
    steps = [*({"use": earlier} for earlier in after), {"use": use, **(options or {})}]
    settings = {"title": use, "steps": [{"points": 1, **step} for step in steps]}
    files = {**_files(assignment), SETTINGS: tomlkit.dumps(settings).encode()}
    chain = read_assignment(files, plugins)
    with Grader() as grader:
        result = grader.grade(chain, read_upload(_uploads(submission), chain), replenish=False)
    if result.status != "graded":
        raise GraderError(result.message)
    return result.steps[-1]


def _uploads(given: Given) -> list[tuple[str, bytes]]:
    if isinstance(given, Path):
        return read_path(given, LEFT_BY_TOOLS)
    return [
        (path, text.encode() if isinstance(text, str) else text) for path, text in given.items()
    ]


def _files(given: Given | None) -> dict[str, bytes]:
    files = unpack_folder(_uploads(given or {}))
    is_folder = isinstance(given, Path) and given.is_dir()
    return under(files, ENCLOSING_FOLDER) if is_folder else files
