"""Reads the little of Java source that is needed without compiling it."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from gradeline_sdk import Files, decode, matches

SOURCES = ("*.java",)
NAME = r"[\w$]+"
NOT_CODE = re.compile(
    r'//[^\n]*|/\*.*?(?:\*/|\Z)|"""(?:\\.|[^\\])*?(?:"""|\Z)|"(?:\\.|[^"\\\n])*"?|\'(?:\\.|[^\'\\\n])*\'?',
    re.DOTALL,
)
PACKAGE = re.compile(r"\bpackage\s+([\w$.]+)\s*;")
IMPORT = re.compile(r"\bimport\s+(static\s+)?([\w$.]+?)(\.\*)?\s*;")
TEST_MARK = re.compile(
    r"@(?:[\w.]+\.)?(?:(?P<test>Test|ParameterizedTest|RepeatedTest|TestFactory)"
    r"|(?P<off>Disabled|Ignore))\b"
    rf"|(?:\bvoid|>)\s+(?P<method>{NAME})\s*\(|\b(?P<type>class)\s+\w"
)


def is_source(path: str) -> bool:
    return matches(PurePosixPath(path).name, SOURCES)


def sources_of(files: Files) -> dict[str, str]:
    """Shallow files come first, so that of two copies of a class the buried one is the extra."""
    paths = sorted(filter(is_source, files), key=lambda path: (path.count("/"), path))
    return {path: decode(files[path]) for path in paths}


def stem(path: str) -> str:
    return PurePosixPath(path).stem


def blank(text: str) -> str:
    """Spaces in place of the text, so that every offset and line number stays."""
    return "\n".join(" " * len(line) for line in text.split("\n"))


def masked(text: str) -> str:
    """The code, with comments and literals blanked."""
    return NOT_CODE.sub(lambda found: blank(found[0]), text)


def package_of(code: str) -> str:
    found = PACKAGE.search(code)
    return found[1] if found else ""


def qualified(package: str, name: str) -> str:
    return f"{package}.{name}" if package else name


def top_level(binary_name: str) -> str:
    package, _, name = binary_name.rpartition(".")
    return qualified(package, name[0] + name[1:].partition("$")[0])


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def uses_junit(text: str) -> bool:
    return bool(
        re.search(r"\borg\.junit\b|\bjunit\.framework\b|@Test\b|\bTestCase\b", masked(text))
    )


def declared_tests(text: str) -> Iterator[tuple[int, str]]:
    """The offset and name of each enabled test method, however broken the code around it."""
    code = masked(text)
    by_name = bool(re.search(r"\bextends\s+[\w.]*TestCase\b", code))
    marked = off = class_off = False
    for found in TEST_MARK.finditer(code):
        marked, off = marked or bool(found["test"]), off or bool(found["off"])
        if name := found["method"]:
            if (marked or (by_name and name.startswith("test"))) and not (off or class_off):
                yield found.start("method"), name
            marked = off = False
        elif found["type"]:
            class_off, off = off, False
