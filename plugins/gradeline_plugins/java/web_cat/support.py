"""Supplies our own `student` package to the code that uses it, and to no other."""

import re
from base64 import b64decode, b64encode
from functools import cache
from pathlib import Path, PurePosixPath

from gradeline_sdk import Command, Context, Files, Frozen, Limits

from ..class_files import ClassBytes, class_constant, text_constant

JAR = "gradeline-student.jar"
SOURCES = Path(__file__).parent / "library"
NAMES = rb"(?:TestCase|TestableRandom|IOHelper|testingsupport)\b"
USE = re.compile(rb"student\s*\.\s*(?:" + NAMES + rb"|(\*))")

_built: dict[str, bytes] = {}


def is_original(path: str) -> bool:
    """Whether it is Web-CAT's own jar, by its name."""
    return bool(re.fullmatch(r"(?i)student([-_ (.\d)]*)\.jar", PurePosixPath(path).name))


def uses_library(files: Files) -> bool:
    return any(
        _mentions(content) if path.lower().endswith(".java") else is_original(path)
        for path, content in files.items()
    )


def _mentions(source: bytes) -> bool:
    """A wildcard alone may well mean a package of the author's own."""
    source = source.replace(b"\0", b"")  # UTF-16
    return any(not use[1] or re.search(NAMES, source) for use in USE.finditer(source))


class _LibraryUse(Frozen):
    is_used: bool


def assignment_uses_library(context: Context) -> bool:
    """Cached, so that a regrade sees that a step depends on this and not on every file."""
    return context.cached(
        "", _LibraryUse, lambda: _LibraryUse(is_used=uses_library(context.assignment_files()))
    ).is_used


def library(context: Context) -> Files:
    """It goes first on the class path, where it hides what the original jar has of the same."""
    if not (assignment_uses_library(context) or uses_library(context.files)):
        return {}
    if not _built:
        folder = context.build(
            Command(argv=("bash", "build.sh"), limits=Limits(memory_mb=1024)), _sources()
        )
        copying = Command(argv=("cp", "/mnt/built/library.jar", JAR), mounts={"built": folder})
        _built[JAR] = context.run(copying, collect=[JAR]).files[JAR]
    return _built


def with_exits_caught(code: str) -> str:
    """The class, in base 64, with its calls of `System.exit` going to Exits.java."""
    if b"\0\4exit" not in (content := b64decode(code)):
        return code
    parsed = ClassBytes(content)
    for at, owner, name in parsed.method_references():
        if (owner, name) == ("java/lang/System", "exit"):
            parsed.put(at, parsed.next_constant + 1)
            added = text_constant("student/Exits"), class_constant(parsed.next_constant)
            return b64encode(parsed.extended(*added)).decode()
    return code


@cache
def _sources() -> Files:
    paths = (path for path in SOURCES.rglob("*") if path.is_file())
    return {path.relative_to(SOURCES).as_posix(): path.read_bytes() for path in paths}
