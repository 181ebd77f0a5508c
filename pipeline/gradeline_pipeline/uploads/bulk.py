"""Many people's uploads in one zip or folder, each read only when it is wanted."""

import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import IO

from ..errors import RejectedUpload
from .archives import Entry, listed_in_zip
from .limits import Allowance
from .paths import is_junk
from .tree import gather

MAX_BULK_ENTRIES = 500_000


def list_bulk(source: Path | IO[bytes]) -> list[Entry]:
    """Its files, without junk. A zip stays open for as long as its entries are kept."""
    allowance = Allowance()
    allowance.entries_left = MAX_BULK_ENTRIES
    try:
        if isinstance(source, Path) and source.is_dir():
            listed = list(_in_folder(source, allowance))
        else:
            listed = list(listed_in_zip("This file", zipfile.ZipFile(source), allowance))
    except RejectedUpload:
        raise RejectedUpload(f"It has more than {MAX_BULK_ENTRIES:,} files.") from None
    except OSError as error:
        raise RejectedUpload(f"It can't be read: {error.strerror}.") from error
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise RejectedUpload("It is not a zip, or was cut short. Download it again.") from error
    named = (Entry(each.name.replace("\\", "/"), each.size, each.read) for each in listed)
    return [each for each in named if not is_junk(each.name)]


def read_entries(entries: Iterable[Entry], ignored: Sequence[str] = ()) -> list[tuple[str, bytes]]:
    """One person's files, under the limits of one upload."""
    try:
        tree = gather(entries, Allowance(), ignored)
    except OSError as error:
        raise RejectedUpload(f"A file can't be read: {error.strerror}.") from error
    return [(name, content or b"") for name, content in sorted(tree.items())]


def _in_folder(folder: Path, allowance: Allowance) -> Iterator[Entry]:
    for path in sorted(folder.rglob("*")):
        allowance.take_entries(1)
        if path.is_symlink() or not path.is_dir():
            read = path.read_bytes if path.is_file() and not path.is_symlink() else None
            yield Entry(path.relative_to(folder).as_posix(), path.lstat().st_size, read)
