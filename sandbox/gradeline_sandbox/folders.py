"""Immutable folders in the cache, named by their content."""

import os
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path

from gradeline_sdk import Files, Folder, GraderError, digest

from .cache import FIXED_MTIME, area, write_durably
from .pruning import hold, prune_if_due
from .workdir import parts


def store(files: Files) -> Folder:
    folder = Folder(digest=digest(files))
    if exists(folder):
        return folder
    prune_if_due()
    draft = Path(tempfile.mkdtemp(prefix="draft-", dir=area("folders")))
    try:
        for name, content in files.items():
            file = draft.joinpath(*parts(name))
            file.parent.mkdir(parents=True, exist_ok=True)
            write_durably(file, content)
        for entry in [draft, *draft.rglob("*")]:
            entry.chmod(0o755)
            os.utime(entry, (FIXED_MTIME, FIXED_MTIME))
        draft.rename(_place(folder))
    except OSError as error:
        shutil.rmtree(draft)
        if not exists(folder):
            raise GraderError(f"Files could not be stored in the cache. {error}") from error
    return folder


def exists(folder: Folder) -> bool:
    """Asking counts as a use, so the answer stays true for a while."""
    with ExitStack() as stack:
        return hold(_place(folder), stack)


def path(folder: Folder, holding: ExitStack) -> Path:
    """The folder stays until `holding` closes."""
    if not hold(_place(folder), holding):
        raise GraderError(f"The folder {folder.digest[:12]} is not in this machine's cache.")
    return _place(folder)


def _place(folder: Folder) -> Path:
    return area("folders") / folder.digest
