"""Makes an assignment of another grader's files, through the plugins' importers."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

import tomlkit
from gradeline_sdk import CannotImport, Files, Foreign, Importer, under

from ..errors import InvalidAssignment, RejectedUpload
from ..plugins.installed import installed_importers
from ..uploads.archives import is_archive, without_suffix
from ..uploads.paths import common_folder, name_of
from ..uploads.tree import Uploads, unpack_folder
from .folder import SETTINGS, unpack_assignment

IMPORT_REMARKS = "import-remarks.txt"
"""One on each line. The file stays in the assignment until the instructor deletes it."""


@dataclass(frozen=True)
class Conversion:
    kind: str
    files: Files
    remarks: list[str]


def unpack_or_import(uploads: Uploads) -> Files:
    """An assignment's files, be the upload an assignment or something to import."""
    try:
        return unpack_assignment(uploads)
    except InvalidAssignment:
        files = _unpacked(uploads)
        if SETTINGS in map(name_of, files) or not _importer_for(files):
            raise
    path, content = uploads[0]
    # A folder or an archive has the assignment's name, and a loose file doesn't.
    name = path.partition("/")[0] if "/" in path or is_archive(path, content) else ""
    return import_assignment(uploads, without_suffix(name)).files


def import_assignment(uploads: Uploads, name: str, prefix: str | None = None) -> Conversion:
    """Raises InvalidAssignment."""
    files = _unpacked(uploads)
    if SETTINGS in files:
        raise InvalidAssignment(f"It has an {SETTINGS}, so it is an assignment already.")
    if not (importer := _importer_for(files)):
        kinds = "; ".join(each.kind for each in installed_importers())
        raise InvalidAssignment(f"It is none of the kinds that can be imported: {kinds}.")
    try:
        imported = importer.convert(Foreign(files=files, prefix=prefix))
    except CannotImport as error:
        raise InvalidAssignment(f"{importer.kind}: {error}") from None
    made = {**imported.files}
    made[SETTINGS] = tomlkit.dumps({"title": title_from(name), **imported.settings}).encode()
    if remarks := [" ".join(each.split()) for each in imported.remarks]:
        made[IMPORT_REMARKS] = "".join(f"{each}\n" for each in remarks).encode()
    return Conversion(importer.kind, made, remarks)


def title_from(name: str) -> str:
    title = re.sub(r"[\s_-]+", " ", PurePosixPath(name).name).strip() or "Assignment"
    return title[0].upper() + title[1:100]


def _unpacked(uploads: Uploads) -> Files:
    try:
        files = unpack_folder(uploads)
    except RejectedUpload as error:
        raise InvalidAssignment(str(error)) from None
    return under(files, folder) if (folder := common_folder(files)) else files


def _importer_for(files: Files) -> Importer | None:
    specific_first = sorted(installed_importers(), key=lambda each: each.general)
    return next((each for each in specific_first if each.recognises(files)), None)
