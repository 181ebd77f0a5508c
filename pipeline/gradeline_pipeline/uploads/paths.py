"""Safe, uniform paths from the names in uploads and archives."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable
from fnmatch import translate

from ..errors import RejectedUpload
from .limits import MAX_FOLDER_DEPTH

MAX_NAME_BYTES = 255
MAX_PATH_BYTES = 1000

JUNK = (
    *(".git", ".gitkeep", ".hg", ".svn", ".idea", ".vscode", ".vs", ".history", ".metadata"),
    *("__MACOSX", "._*", ".DS_Store", "Icon\r", ".Trash*", ".Spotlight-V100", ".fseventsd"),
    *("Thumbs.db", "desktop.ini", "$RECYCLE.BIN", "*:Zone.Identifier", "~$*"),
    *("*~", ".*.sw[op]", "#*#", ".#*", ".~lock.*"),
)
"""Names of what operating systems, editors and version control leave, in any language."""

_JUNK = re.compile("|".join(map(translate, JUNK)), re.IGNORECASE)
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def is_junk(path: str) -> bool:
    return any(map(_JUNK.match, path.split("/")))


def printable(name: str) -> str:
    """A name that is safe and short enough to quote in a message."""
    return _UNPRINTABLE.sub("?", name.encode(errors="replace").decode())[:200]


def relative_path(name: str) -> str:
    """The name with forward slashes and composed accents. It may not lead outside."""
    name = name.encode(errors="replace").decode()
    # Ignored files are not held to the limits, but absurd names take long even to ignore.
    if len(name) > 2 * MAX_PATH_BYTES or len(re.findall(r"[/\\]", name)) > 2 * MAX_FOLDER_DEPTH:
        check_path(name.replace("\\", "/"))
    path = posixpath.normpath(unicodedata.normalize("NFC", name).replace("\\", "/"))
    if _ABSOLUTE.match(path) or path.partition("/")[0] == "..":
        raise RejectedUpload(
            f"The path {printable(name)} leads outside your upload. Put all your files in one "
            "folder, zip that folder, and upload the zip."
        )
    return path


def check_path(path: str) -> None:
    """Refuses a path that can't be written to disk, or shown."""
    parts = path.encode().split(b"/")
    if len(parts) > MAX_FOLDER_DEPTH + 1:
        problem = f"is more than {MAX_FOLDER_DEPTH} folders deep. Move it up"
    elif max(map(len, parts)) > MAX_NAME_BYTES or len(path.encode()) > MAX_PATH_BYTES:
        problem = "has too long a name. Shorten it"
    elif path == "." or _UNPRINTABLE.search(path):
        problem = "has no name, or invisible characters in its name. Rename it"
    else:
        return
    raise RejectedUpload(f"The file {printable(path)} {problem}, and upload again.")


def folders_of(path: str) -> list[str]:
    """The folders that hold a path, outermost first, each with its closing slash."""
    return [path[: slash.end()] for slash in re.finditer("/", path)]


def common_folder(paths: Iterable[str]) -> str:
    """The deepest folder that holds all the paths, with its closing slash, or nothing."""
    shared = posixpath.commonprefix(list(paths))
    return shared[: shared.rfind("/") + 1]


def name_of(path: str) -> str:
    """The file's name, for comparing in any letter case."""
    return path.rpartition("/")[2].lower()


def shared_ending(first: str, second: str) -> int:
    """How many names at the end of two paths agree, in any letter case."""
    pairs = zip(first.lower().split("/")[::-1], second.lower().split("/")[::-1], strict=False)
    agree = [ours == theirs for ours, theirs in pairs]
    return [*agree, False].index(False)
