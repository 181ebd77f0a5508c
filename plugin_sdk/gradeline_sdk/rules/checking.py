"""Checks one rule against a survey."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import NamedTuple

from ..files import matches
from ..results import Finding
from .calls import Calls
from .options import Requirement, Rule
from .survey import Construct, Kind, Survey

FINDINGS_FOR_EACH_RULE = 20


class Item(NamedTuple):
    """One thing that a rule names."""

    kind: Kind
    pattern: str
    allowed: tuple[str, ...]

    def name_in(self, construct: Construct) -> str | None:
        """The construct's name that this item fits."""
        if construct.kind != self.kind:
            return None
        fits = _is_within if self.kind == "import" else _ends_with
        if any(fits(name, pattern) for name in construct.names for pattern in self.allowed):
            return None
        names = construct.names if "*" in self.pattern else construct.names + construct.implied
        return next((name for name in names if fits(name, self.pattern)), None)

    def describe(self, name: str) -> str:
        match self.kind:
            case "loop":
                return "a loop" if name == "*" else f"a `{name}` loop"
            case "recursion":
                return "recursion"
            case "method":
                return f"a call of `{name}`"
            case "definition":
                return f"a definition of `{name}`"
        return f"the {'class' if self.kind == 'class' else 'package or module'} `{name}`"


class Checker:
    def __init__(self, survey: Survey, rules: tuple[Rule, ...]) -> None:
        self._survey, self._calls = survey, Calls(survey)
        recursions = self._calls.recursions() if any(rule.recursion for rule in rules) else ()
        self._constructs = (*survey.constructs, *recursions)

    def findings(self, rule: Rule) -> list[Finding]:
        """Empty if the rule is kept. A rule about code that isn't there is not kept."""
        files = [path for path in self._survey.files if matches(path, [rule.in_file or "*"])]
        if not files:
            what = f"`{rule.in_file}`" if rule.in_file else "Your code"
            message = f"{what} is missing or doesn't compile, so a rule could not be checked."
            return [_finding(rule, rule.in_file or "", None, message)]
        file, line = files[0], None
        scope = [construct for construct in self._constructs if construct.file in files]
        if rule.in_method:
            named = [
                routine
                for routine in self._survey.routines
                if routine.file in files and _ends_with(routine.name, rule.in_method)
            ]
            if not named:
                message = f"The assignment asks for `{rule.in_method}`, and your code lacks it."
                return [_finding(rule, file, None, message)]
            file, line = named[0].file, named[0].line
            ids = {routine.id for routine in named}
            ids = self._calls.reached(ids) if rule.helpers else ids
            scope = [construct for construct in self._constructs if construct.inside in ids]
        if isinstance(rule, Requirement):
            return [_finding(rule, file, line, message) for message in _lacking(rule, scope)]
        return list(dict.fromkeys(_forbidden(rule, scope)))[:FINDINGS_FOR_EACH_RULE]


def _ends_with(name: str, pattern: str) -> bool:
    pattern = pattern.removesuffix("()")
    return fnmatchcase(name, pattern) or fnmatchcase(name, f"*.{pattern}")


def _is_within(name: str, package: str) -> bool:
    return fnmatchcase(f"{name}.", f"{package.removesuffix('.*')}.*")


def _items(rule: Rule) -> list[Item]:
    named: dict[Kind, tuple[str, ...]] = {
        "class": rule.classes,
        "method": rule.methods,
        "import": rule.imports,
        "loop": ("*",) if rule.loops is True else rule.loops or (),
        "recursion": ("*",) if rule.recursion else (),
        "definition": rule.definitions if isinstance(rule, Requirement) else (),
    }
    return [Item(kind, it, rule.allow) for kind, patterns in named.items() for it in patterns]


def _where(rule: Rule) -> str:
    if rule.in_method:
        return f" in `{rule.in_method}`" + (" or in what it calls" if rule.helpers else "")
    return f" in `{rule.in_file}`" if rule.in_file else ""


def _lacking(rule: Rule, scope: list[Construct]) -> Iterator[str]:
    for item in _items(rule):
        if not any(map(item.name_in, scope)):
            yield f"The assignment asks for {item.describe(item.pattern)}{_where(rule)}."


def _forbidden(rule: Rule, scope: list[Construct]) -> Iterator[Finding]:
    items = _items(rule)
    lines: set[tuple[str, int]] = set()
    for construct in sorted(scope, key=lambda it: (it.file, it.line)):
        for item in items:
            place = (construct.file, construct.line)
            if not construct.own and place not in lines and (name := item.name_in(construct)):
                lines.add(place)
                message = f"The assignment doesn't allow {item.describe(name)}{_where(rule)}."
                if name not in construct.names and (used := _shown(construct)) != name:
                    message += f" That includes `{used}`."
                yield _finding(rule, *place, message)


def _shown(construct: Construct) -> str:
    return (*construct.names, *construct.implied)[0]


def _finding(rule: Rule, file: str, line: int | None, message: str) -> Finding:
    return Finding(
        file=file,
        line=line,
        severity="error",
        rule="Required" if isinstance(rule, Requirement) else "Forbidden",
        message=message,
        explanation=rule.hint,
    )
