"""The tests that a file's text declares, which are known even if it doesn't compile."""

import re
from urllib.parse import quote

from gradeline_sdk import Frozen

from .text import Text
from .tree import stem

TEST = re.compile(
    r"\b(?:(?P<gtest>TEST|TEST_[FP]|TYPED_TEST(?:_P)?)\s*\(\s*(?P<suite>\w+)\s*,\s*(?P<name>\w+)"
    r"|(?:CATCH_)?(?:TEMPLATE_(?:PRODUCT_|LIST_)?)?(?:TEST_CASE|(?P<story>SCENARIO))"
    r"(?:_METHOD|_PERSISTENT_FIXTURE)?(?:_SIG)?\s*\()[^{;]*"
)
_STRINGS = re.compile(r'" *"(?:\s*" *")*')
_COMMENTS_ABOVE = re.compile(r"(?:^[ \t]*//.*\n)*\Z", re.MULTILINE)


class Declared(Frozen):
    file: str
    first_line: int
    last_line: int
    """Of the macro that declares it."""
    group: str
    name: str
    hint: str = ""
    weight: float = 1
    disabled: bool = False

    @property
    def id(self) -> str:
        return "/".join(quote(part, safe="") for part in (self.file, self.group, self.name))


def declared_tests(path: str, text: Text) -> list[Declared]:
    tests = []
    for found in TEST.finditer(text.code):
        line = text.line_at(found.start())
        if found["gtest"]:
            group, name = found["suite"], found["name"]
            disabled = group.startswith("DISABLED_") or name.startswith("DISABLED_")
        else:
            strings = _STRINGS.finditer(text.code, *found.span())
            name, tags, *_ = *(_literal(text.written[slice(*it.span())]) for it in strings), "", ""
            name = f"Scenario: {name}" if found["story"] else name or f"The test at line {line}"
            group, disabled = stem(path), "[." in tags or "[!hide]" in tags
        before = text.written[max(found.start() - 2000, 0) : found.start()].rstrip(" \t")
        comments = "".join(_COMMENTS_ABOVE.findall(before))
        weight = re.search(r"(?i)//+\s*weight:\s*(\d{1,9}(?:\.\d+)?)", comments)
        tests.append(
            Declared(
                file=path,
                first_line=line,
                last_line=text.line_at(found.end()),
                group=group,
                name=name,
                hint=" ".join(re.findall(r"(?i)//+\s*hint:\s*(.*\S)", comments)) or name,
                weight=float(weight[1]) if weight else 1,
                disabled=disabled,
            )
        )
    return tests


def shared_suites(text: Text) -> list[str]:
    """GoogleTest's fixtures that set something up once for all their tests."""
    sharing: list[str] = []
    for item in text.items:
        words = {member.name for member in item.members}
        inherits = any(re.search(rf"\b{name}\b", item.head) for name in sharing)
        if item.members and (inherits or words & {"SetUpTestSuite", "SetUpTestCase"}):
            sharing.append(item.name)
    return sharing


def _literal(source: str) -> str:
    joined = "".join(re.findall(r'"((?:\\.|[^"\\])*)"', source))
    return re.sub(r'\\(["\\])', r"\1", joined)
