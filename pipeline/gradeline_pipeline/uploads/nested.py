"""Opens the archives that hold the student's work, and leaves libraries, data and backups shut."""

from collections import Counter

from gradeline_sdk import Files

from ..errors import RejectedUpload
from .archives import entries, is_archive, is_library, without_suffix
from .expected import Expected
from .limits import MAX_ARCHIVE_DEPTH, Allowance
from .paths import common_folder, name_of
from .root import rooted
from .tree import Tree, add, gather, kept


def open_archives(tree: Tree, expected: Expected, allowance: Allowance, depth: int = 0) -> Tree:
    """The tree, with the archives that are needed replaced by what they hold."""
    for libraries in (False, True):
        files = kept(tree)
        complete = _is_complete(files, expected)
        required = {name_of(path) for path in expected.required}
        archives = [
            path
            for path, content in files.items()
            if is_archive(path, content)
            and is_library(path) == libraries
            and name_of(path) not in required
            and (not complete or _was_chosen(path, depth))
        ]
        opened, failures = {}, []
        for path in archives:
            try:
                opened[path] = _open(path, files[path], expected, allowance, depth + 1)
            except RejectedUpload as failure:
                # It may hold the student's tests, and grading without them would be wrong.
                if not libraries:
                    raise
                failures.append(failure)
        tree = _merge(tree, _useful(files, opened, expected, complete), expected)
        if failures and not _is_complete(kept(tree), expected):
            raise failures[0]
    return tree


def _was_chosen(path: str, depth: int) -> bool:
    """Whether the student picked this very archive, and not a folder that happens to hold it."""
    return depth == 0 and "/" not in path and not is_library(path)


def _is_complete(files: Files, expected: Expected) -> bool:
    if not all(expected.copies(required, files) for required in expected.required):
        return False
    if expected.sources:
        return expected.has_code(files)
    return bool(expected.required) or not all(is_archive(*file) for file in files.items())


def _open(path: str, content: bytes, expected: Expected, allowance: Allowance, depth: int) -> Tree:
    if depth > MAX_ARCHIVE_DEPTH:
        raise RejectedUpload(
            f"{path} lies inside {MAX_ARCHIVE_DEPTH} other archives, which is too deep. "
            "Zip the folder that holds your files just once, and upload that."
        )
    allowance.give_back(len(content))
    tree = gather(entries(path, content, allowance), allowance, expected.ignored)
    return open_archives(tree, expected, allowance, depth)


def _useful(
    files: Files, opened: dict[str, Tree], expected: Expected, complete: bool
) -> dict[str, Tree]:
    """The opened archives that add work. One that repeats a complete project's is a backup."""
    # Where no plugin says what a source is, anything that the student chose to send is work.
    work = list if complete and not expected.sources else expected.work
    present = set(map(name_of, work(files)))
    useful = {}
    for path, tree in opened.items():
        names = set(map(name_of, work(kept(tree))))
        if names and not (complete and names & present):
            useful[path] = tree
    # With no work anywhere, what the archives hold is the upload, or explains its rejection.
    return useful if useful or complete or present else opened


def _merge(tree: Tree, opened: dict[str, Tree], expected: Expected) -> Tree:
    """A lone archive is unpacked where it lies, and each of several into a folder of its name."""
    merged = {path: content for path, content in tree.items() if path not in opened}
    stems = Counter(map(without_suffix, tree if opened else ()))
    for archive, inner in opened.items():
        inner, folder = rooted(inner, expected), common_folder([archive])
        if len(opened) > 1 or any(folder + path in merged for path in inner):
            stem = without_suffix(archive)
            folder = f"{archive if stems[stem] > 1 else stem}/"
        for path, content in inner.items():
            add(merged, folder + path, content)
    return merged
