"""Reads what `similarity` compares."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import TypeAlias

import click
from gradeline_feedback import printable
from gradeline_pipeline import RejectedUpload, installed_plugins, read_path
from gradeline_pipeline.assignments.folder import SETTINGS
from gradeline_pipeline.uploads.expected import Expected
from gradeline_pipeline.uploads.paths import is_junk, name_of
from gradeline_pipeline.uploads.submission import read_submission
from gradeline_pipeline.uploads.tree import Uploads, folder_with, unpack_folder
from gradeline_sdk import Files, under

Submissions: TypeAlias = Mapping[str, Callable[[], Uploads]]
"""By name, a function that reads each. It may raise RejectedUpload."""


@cache
def _expected() -> Expected:
    patterns = [plugin.manifest.files for plugin in installed_plugins()]
    return Expected(
        sources=tuple(pattern for each in patterns for pattern in each.sources),
        ignored=tuple(pattern for each in patterns for pattern in each.ignored),
    )


def on_disk(path: Path) -> Callable[[], Uploads]:
    return partial(read_path, path, _expected().ignored)


def children_of(folder: Path, others: Collection[Path] = ()) -> Submissions:
    """Without hidden files, and without the `others`, which the call names for another purpose."""
    skipped = {path.resolve() for path in others}
    try:
        children = sorted(folder.iterdir())
    except OSError as error:
        raise click.UsageError(printable(f"{folder} can't be read: {error.strerror}.")) from error
    return {
        path.name: on_disk(path)
        for path in children
        if not (
            path.name.startswith(".")
            or is_junk(path.name)
            or Path(os.path.realpath(path)) in skipped
        )
    }


def students_of(download: Path) -> tuple[Submissions, list[list[str]]]:
    """Each student's latest work in an LMS's download, and the groups that share theirs."""
    from .grade_class import open_download

    works = {work.author.label: work for work in open_download(download, None).works}
    sharing = defaultdict(list)
    for name, work in works.items():
        sharing[work.label].append(name)
    readers = {name: partial(work.uploads, _expected().ignored) for name, work in works.items()}
    return readers, [names for names in sharing.values() if len(names) > 1]


def read_all(submissions: Submissions, warn: Callable[[str], None]) -> Iterator[tuple[str, Files]]:
    for name, read in submissions.items():
        try:
            yield name, _files_of(read())
        except RejectedUpload as error:
            warn(f"{name}: Left out. {error}")


def _files_of(uploads: Uploads) -> Files:
    if not any(content for _, content in uploads):
        return {}
    try:
        return read_submission(uploads, _expected())
    except RejectedUpload:
        # It may be in a language that no plugin knows.
        return read_submission(uploads, replace(_expected(), sources=()))


def read_base(paths: Sequence[Path]) -> Files:
    base: dict[str, bytes] = {}
    for number, path in enumerate(paths):
        try:
            files: Files = unpack_folder(on_disk(path)(), _expected().ignored)
            parts = [files]
            if SETTINGS in map(name_of, files):
                files = folder_with(SETTINGS, files)
                parts = [under(files, "starter"), under(files, "provided")]
        except RejectedUpload as error:
            raise click.BadParameter(printable(f"{path}: {error}"), param_hint="--base") from error
        for index, part in enumerate(parts):
            base |= {f"{number}/{index}/{name}": content for name, content in part.items()}
    return base
