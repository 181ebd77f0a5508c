"""Reads an assignment's files, and uploads to it."""

from collections.abc import Sequence

from gradeline_sdk import Files, Programs, decode, digest, under

from ..errors import InvalidAssignment, InvalidPlugin, RejectedUpload
from ..plugins.catalog import Catalog
from ..plugins.checking import Progress, folder_plugins
from ..plugins.plugin import Plugin
from ..policy import Policy
from ..settings import SettingsError, parse_toml, validate
from ..uploads.expected import Expected
from ..uploads.paths import check_path, is_junk, name_of, relative_path
from ..uploads.submission import read_submission
from ..uploads.tree import Uploads, folder_with
from .assignment import Assignment, ChainStep
from .folder import RUBRIC, SETTINGS, STATEMENT, misspelled_parts, properly_named
from .formats import AssignmentKeys, Rubric
from .steps import read_steps


def read_assignment(
    files: Files,
    plugins: Sequence[Plugin] = (),
    policy: Policy | None = None,
    progress: Progress = None,
    *,
    may_check: bool = True,
) -> Assignment:
    """Checks an assignment's folder. Raises InvalidAssignment.

    It can use the installed plugins, `plugins`, and those in its own `plugins/` folder. The last
    are checked in a sandbox, under the `policy`, unless they are among `plugins` too. Without
    `may_check` they are refused instead, so that no sandbox is ever started.
    """
    try:
        files = properly_named(folder_with(SETTINGS, files))
        own = folder_plugins(files, plugins, policy, progress, may_check)
        return _read(files, Catalog(own, plugins))
    except (SettingsError, InvalidPlugin, RejectedUpload) as error:
        raise InvalidAssignment(str(error)) from None


def read_upload(uploads: Uploads, assignment: Assignment) -> Files:
    """A submission's files, relative to its project's root. Raises RejectedUpload."""
    return read_submission(uploads, assignment.expected)


def read_manual_grading(files: Files) -> tuple[float, Rubric]:
    """The `manual_points` and rubric of files that were accepted before. It needs no plugin."""
    keys = validate(AssignmentKeys, parse_toml(files[SETTINGS], SETTINGS), SETTINGS)
    return keys.manual_points, _rubric(files)


def _rubric(files: Files) -> Rubric:
    return validate(Rubric, parse_toml(files[RUBRIC], RUBRIC) if RUBRIC in files else {}, RUBRIC)


def _read(files: Files, catalog: Catalog) -> Assignment:
    settings = parse_toml(files[SETTINGS], SETTINGS)
    keys = validate(AssignmentKeys, settings, SETTINGS)
    if problems := misspelled_parts(files, str(keys.steps)):
        raise SettingsError("\n".join(problems))
    steps = read_steps(keys.steps, catalog)
    _check_points(keys.points, steps)
    if keys.model_runs:
        _check_model_runs(files, steps)
    expected = _expected(keys.required_files, steps, under(files, "provided"))
    return Assignment(
        title=keys.title,
        statement=decode(files[STATEMENT]) if STATEMENT in files else "",
        points=keys.points,
        manual_points=keys.manual_points,
        terminal=keys.terminal,
        model_runs=keys.model_runs,
        rubric=_rubric(files),
        steps=steps,
        expected=expected,
        solution=_solution(files, expected),
        files=files,
        digest=digest(files),
    )


def _check_points(points: float | None, steps: Sequence[ChainStep]) -> None:
    feeding = next((step for step in steps if step.factor), None)
    if feeding and points is None:
        raise SettingsError(
            f"{SETTINGS}: `points` is missing. {feeding.use} feeds {feeding.factor}, so the "
            "assignment itself needs points: what the product of the factors is worth."
        )
    if points is not None and not feeding:
        raise SettingsError(
            f"{SETTINGS}: `points` is what the product of the factors is worth, but no step feeds "
            "a factor. Give the points to a step, or call them `manual_points`."
        )


def _check_model_runs(files: Files, steps: Sequence[ChainStep]) -> None:
    if not under(files, "solution"):
        raise SettingsError(f"{SETTINGS}: `model_runs` needs a model solution, in solution/.")
    if not any(Programs.__name__ in step.description.publishes for step in steps):
        raise SettingsError(
            f"{SETTINGS}: `model_runs` needs a step that finds the program, such as a compile step."
        )


def _expected(required: Sequence[str], steps: Sequence[ChainStep], provided: Files) -> Expected:
    patterns = [step.plugin.manifest.files for step in steps]
    return Expected(
        required=tuple(
            {path.lower(): path for path in (_required(n, provided) for n in required)}.values()
        ),
        provided=provided,
        sources=tuple(dict.fromkeys(pattern for each in patterns for pattern in each.sources)),
        ignored=tuple(dict.fromkeys(pattern for each in patterns for pattern in each.ignored)),
        roots=tuple(dict.fromkeys(pattern for each in patterns for pattern in each.roots)),
    )


def _required(name: str, provided: Files) -> str:
    where = f"{SETTINGS}: `required_files` has {name!r}"
    try:
        check_path(path := relative_path(name.strip()))
    except RejectedUpload:
        raise SettingsError(f"{where}, which is not a path inside a project.") from None
    if "*" in path or name.endswith("/") or is_junk(path):
        raise SettingsError(f"{where}, which no upload can have. Name each file in full.")
    if name_of(path) in map(name_of, provided):
        raise SettingsError(f"{where}, but provided/ would replace it. Move that to starter/.")
    return path


def _solution(files: Files, expected: Expected) -> Files | None:
    uploads = [file for file in files.items() if file[0].startswith("solution/")]
    try:
        return read_submission(uploads, expected) if uploads else None
    except RejectedUpload as error:
        raise SettingsError(f"solution/ would be rejected as an upload: {error}") from None
