"""Gathers entries into a tree of files, without junk and without clashes."""

import os
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import TypeAlias

from gradeline_sdk import Files, matches

from ..errors import RejectedUpload
from .archives import Entry, entries, is_archive
from .limits import Allowance, check_upload_size
from .paths import check_path, common_folder, folders_of, is_junk, name_of, printable, relative_path

ENCLOSING_FOLDER = "upload"
"""Holds what is read from a folder, which is then treated just as a zip of it would be."""

Uploads: TypeAlias = Sequence[tuple[str, bytes]]
"""Each uploaded file's name, which may have folders, and its content."""

Tree: TypeAlias = dict[str, bytes | None]
"""An ignored file has no content. Its name may still mark a root, or explain a rejection."""


def kept(tree: Tree) -> dict[str, bytes]:
    return {path: content for path, content in sorted(tree.items()) if content is not None}


def gather(listed: Iterable[Entry], allowance: Allowance, ignored: Sequence[str] = ()) -> Tree:
    """Counts every file before it reads any, so that too much is refused at once."""
    is_ignored = cache(lambda path: matches(path, ignored))
    tree: Tree = {}
    wanted = []
    for entry in listed:
        path = relative_path(entry.name)
        if is_junk(path):
            continue
        if is_ignored(path.rpartition("/")[0]) or is_ignored(path):
            tree[path] = None
            continue
        check_path(path)
        if entry.read is None:
            raise RejectedUpload(
                f"{path} is a link or a special file, not an ordinary file. Put a copy of the "
                "real file in its place, or leave it out, and upload again."
            )
        allowance.take_file(entry.size, path)
        wanted.append((path, entry.read))
    for path, read in wanted:
        add(tree, path, read())
    return tree


def gather_uploads(uploads: Uploads, allowance: Allowance, ignored: Sequence[str] = ()) -> Tree:
    check_upload_size(sum(len(content) for _, content in uploads))
    allowance.expect_entries(len(uploads))
    listed = (Entry(name, len(content), content.__bytes__) for name, content in uploads)
    return gather(listed, allowance, ignored)


def add(tree: Tree, path: str, content: bytes | None) -> None:
    if tree.get(path) is None:
        tree[path] = content
    elif content not in (None, tree[path]):
        raise RejectedUpload(
            f"Your upload has two different files named {path}. Keep one, and upload again."
        )


def check_folders(files: Files) -> None:
    """Refuses a name that stands for both a file and a folder."""
    for path in files:
        check_path(path)
        for folder in folders_of(path):
            if folder[:-1] in files:
                raise RejectedUpload(
                    f"In your upload, {folder[:-1]} is both a file and a folder. "
                    "Rename one of them, and upload again."
                )


def unpack_folder(uploads: Uploads, ignored: Sequence[str] = ()) -> dict[str, bytes]:
    """The files of a folder that came loose or as one archive. Archives in it stay closed."""
    allowance = Allowance()
    files = kept(gather_uploads(uploads, allowance, ignored))
    if len(files) == 1 and is_archive(*(only := next(iter(files.items())))):
        allowance.give_back(len(only[1]))
        files = kept(gather(entries(*only, allowance), allowance, ignored))
    check_folders(files)
    return files


def folder_with(name: str, files: Files) -> Files:
    """The files of the outermost folder that has a file of this name."""
    found = sorted((path.count("/"), path) for path in files if name_of(path) == name)
    if not found:
        names = {name_of(path): path for path in files}
        near = get_close_matches(name, names, n=1, cutoff=0.8)
        advice = (
            f" Rename {names[near[0]].removeprefix(common_folder(files))} to that." if near else ""
        )
        raise RejectedUpload(f"There is no {name}.{advice}")
    (depth, first), *others = found
    folder = common_folder([first])
    for other_depth, other in others:
        if other_depth == depth or not other.startswith(folder):
            raise RejectedUpload(f"There are both {first} and {other}. Give one at a time.")
    return {path[len(folder) :]: data for path, data in files.items() if path.startswith(folder)}


def read_path(path: Path, ignored: Sequence[str] = ()) -> list[tuple[str, bytes]]:
    """A file or a folder on disk, as if it had been uploaded. A link in a folder is refused."""
    try:
        if not path.is_dir():
            check_upload_size(path.stat().st_size)
            return [(path.name, path.read_bytes())]
        tree = gather(_walk(path, "", Allowance(), ignored), Allowance(), ignored)
    except OSError as error:
        name = printable(str(error.filename or path))
        raise RejectedUpload(f"{name} can't be read: {error.strerror}.") from error
    return [
        (f"{ENCLOSING_FOLDER}/{name}", content or b"") for name, content in sorted(tree.items())
    ]


def _walk(
    folder: Path, prefix: str, allowance: Allowance, ignored: Sequence[str]
) -> Iterator[Entry]:
    for item in list(os.scandir(folder)):
        allowance.take_entries(1)
        name = prefix + item.name
        if not item.is_dir(follow_symlinks=False):
            read = Path(item).read_bytes if item.is_file(follow_symlinks=False) else None
            yield Entry(name, item.stat(follow_symlinks=False).st_size, read)
        elif matches(name, ignored):
            yield Entry(name, 0, None)
        elif not is_junk(item.name):
            check_path(relative_path(name))
            yield from _walk(Path(item), f"{name}/", allowance, ignored)
