"""An assignment's jars: those in lib/, those that lib/libraries.txt names, and `student`."""

from fnmatch import fnmatchcase

from gradeline_sdk import JARS, Command, Context, Files, Limits, Toolchain, decode

from .web_cat.support import library

LISTED = "libraries.txt"
BUILT_IN = ("junit.jar", "junit-*", "hamcrest*", "opentest4j*", "apiguardian-*", "jspecify*")
"""A library's own copy of these would clash with the plugin's."""
MAX_KEPT = 8

_fetched: dict[tuple[str, ...], Files] = {}


def libraries(context: Context) -> Files:
    files = context.assignment_files("lib")
    lists = (decode(content) for path, content in files.items() if path.lower() == LISTED)
    lines = (line.partition("#")[0].strip() for text in lists for line in text.splitlines())
    own = {path: files[path] for path in sorted(files) if path.lower().endswith(".jar")}
    return {**library(context), **_from_maven(context, tuple(filter(None, lines))), **own}


def _from_maven(context: Context, coordinates: tuple[str, ...]) -> Files:
    if not coordinates:
        return {}
    if (jars := _fetched.get(coordinates)) is None:
        copying = Command(
            argv=("sh", "-c", f"cp {JARS}/*.jar ."),
            toolchain=Toolchain(maven=coordinates),
            limits=Limits(disk_mb=256),
        )
        found = context.run(copying, collect=["*.jar"]).files
        wanted = (it for it in sorted(found) if not any(fnmatchcase(it, each) for each in BUILT_IN))
        jars = {name: found[name] for name in wanted}
        if len(_fetched) >= MAX_KEPT:
            _fetched.clear()
        _fetched[coordinates] = jars
    return jars
