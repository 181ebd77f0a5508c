"""Finds an assignment's folder in an upload, and gives its parts their proper names."""

from difflib import get_close_matches

from gradeline_sdk import Files

from ..errors import InvalidAssignment, RejectedUpload
from ..uploads.paths import is_junk
from ..uploads.tree import Uploads, folder_with, unpack_folder

SETTINGS, STATEMENT, RUBRIC = "assignment.toml", "statement.md", "rubric.toml"
FOLDERS = ("starter", "provided", "reference", "solution", "lib", "data", "plugins")
PARTS = (SETTINGS, STATEMENT, RUBRIC, *FOLDERS)


def unpack_assignment(uploads: Uploads) -> Files:
    """The files of an assignment that came loose or zipped, in any enclosing folders."""
    try:
        return properly_named(folder_with(SETTINGS, unpack_folder(uploads)))
    except RejectedUpload as error:
        raise InvalidAssignment(str(error)) from None


def proper_path(path: str) -> str:
    """The path, with `Reference/` or `Assignment.TOML` in small letters."""
    part, slash, rest = path.partition("/")
    return (part.lower() if part.lower() in PARTS else part) + slash + rest


def properly_named(files: Files) -> Files:
    spelled: dict[str, str] = {}
    for path in sorted(files):
        if not is_junk(path) and (other := spelled.setdefault(proper_path(path), path)) != path:
            raise InvalidAssignment(f"{other} and {path} differ only in letter case. Keep one.")
    return {proper: files[path] for proper, path in spelled.items()}


def misspelled_parts(files: Files, settings: str) -> list[str]:
    """A part that is silently left out would change grades, so a near miss is an error."""
    present = {path.partition("/")[0]: "/" in path for path in files}
    problems = []
    for name, is_folder in present.items():
        absent = [part for part in PARTS if part not in present and (part in FOLDERS) == is_folder]
        near = get_close_matches(name.lower(), absent, n=1, cutoff=0.84)
        if near and name not in PARTS and name not in settings:
            problems.append(
                f"{name}: no part of an assignment has this name. Did you mean `{near[0]}`?"
            )
    return problems
