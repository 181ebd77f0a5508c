"""Where a module is, in whatever layout the project has.

A module's key is its side and its path. A place is a key without `.py`, or a folder.
"""

from collections.abc import Iterable

WORK, REFERENCE = "work/", "reference/"
FOLDER = "/work/"
HIDDEN = "<reference>/"
DOCTESTS = "__doctests__"
"""In a module that `beside` names, the docstrings of the file that it came from."""


def beside(path: str) -> str:
    """Where the tests that stand among a file's code go, to be run on other code."""
    return f"{place_of(path)}__tests.py"


def filename(key: str) -> str:
    """What its code is compiled as. A reference test's names no file."""
    return (HIDDEN if key.startswith(REFERENCE) else FOLDER) + key.partition("/")[2]


def place_of(key: str) -> str:
    return key[:-3] if key.lower().endswith(".py") else key


def parent(place: str) -> str:
    return place.rpartition("/")[0]


def last_name(place: str) -> str:
    return place.rpartition("/")[2].replace(".", "_")


def full_name(place: str) -> str:
    """A name for a place that no other place and no library has."""
    return "_" + place.replace(".", "_").replace("/", ".")


class Places:
    def __init__(self, keys: Iterable[str]) -> None:
        self.files = {place_of(key): key for key in keys}
        self.folders = {key[:at] for key in self.files for at, it in enumerate(key) if it == "/"}
        self._by_name: dict[str, list[str]] = {}
        for place in sorted(self.files.keys() | self.folders):
            if "/" in place:
                self._by_name.setdefault(last_name(place), []).append(place)

    def key(self, place: str) -> str | None:
        """The file that runs when it is imported."""
        return self.files.get(f"{place}/__init__") or self.files.get(place)

    def is_package(self, place: str) -> bool:
        return place in self.folders and self.key(place) != self.files.get(place, "")

    def child(self, folder: str, name: str) -> str | None:
        return next((it for it in self._by_name.get(name, ()) if parent(it) == folder), None)

    def find(self, name: str, side: str, near: str = "") -> str | None:
        """The best place of this name: beside the importer, outside packages, near the top."""

        def distance(place: str) -> tuple[int, ...]:
            in_package = f"{parent(place)}/__init__" in self.files
            is_near = parent(place) == near and not in_package
            is_bare = not self.key(place) and bool(self.child(place, name))
            return is_bare, not is_near, in_package, place.count("/")

        found = (place for place in self._by_name.get(name, ()) if place.startswith(side))
        return min(found, key=distance, default=None)
