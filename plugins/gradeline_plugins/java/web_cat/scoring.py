"""Gives reference tests the weights and hints that Web-CAT would."""

import math
import re
from base64 import b64decode
from collections import defaultdict
from collections.abc import Collection, Mapping
from functools import lru_cache

from gradeline_sdk import SuiteRun, TestResult, Verdict

from ..class_files import Annotations, ClassBytes
from ..compiler import ClassFile
from .messages import hint_in, wordings_in

PACKAGE = "student.testingsupport.annotations."
WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[^A-Z]+")


def as_in_web_cat(
    tests: Mapping[str, TestResult],
    classes: Mapping[str, ClassFile],
    ids: Mapping[str, str],
    sources: Collection[str],
) -> SuiteRun:
    """`ids` has each class's name as the instructor wrote it."""
    names = {id.replace("$", "/"): name for name, id in ids.items()}
    by_class: dict[str, dict[str, TestResult]] = defaultdict(dict)
    for id, test in tests.items():
        owners = (it for it in names if id.startswith(f"{it}/"))
        by_class[max(owners, key=len, default="")][id] = test
    restated, hints = dict(tests), {}
    for owner, own in by_class.items():
        on_class, on_methods = _annotations(names.get(owner, ""), classes)
        for id, test in own.items():
            method = id.removeprefix(f"{owner}/").partition("/")[0]
            marks = on_methods.get(method, {})
            restated[id] = _restated(test, method, marks, on_class)
            if test.status in (Verdict.FAILED, Verdict.ERROR) and not test.missing:
                wordings = [it for source in sources for it in wordings_in(source)]
                if hint := hint_in(test.message, wordings):
                    hints[id] = _prefixed(hint, on_class | marks)
        if "ScoringWeight" in on_class:
            together = _weight(on_class["ScoringWeight"]["value"])
            restated |= _scaled({id: restated[id] for id in own}, together)
    return SuiteRun(tests=restated, hints=hints)


def _restated(test: TestResult, method: str, own: Annotations, on_class: Annotations) -> TestResult:
    marks = on_class | own
    hint = test.hint
    if "Hint" in marks:
        hint = str(marks["Hint"]["value"])
    elif hint == method:
        hint = "" if "OnlyExplicitHints" in marks else words_of(method)
    weight = test.weight
    if "ScoringWeight" in own:
        weight = _weight(own["ScoringWeight"]["value"])
    elif "ScoringWeight" in on_class:
        weight = _weight(on_class["ScoringWeight"].get("defaultMethodWeight", 1))
    priority = marks.get("HintPriority", {}).get("value")
    return test.model_copy(
        update={"hint": _prefixed(hint, marks), "hint_priority": priority, "weight": weight}
    )


def _prefixed(hint: str, marks: Annotations) -> str:
    prefix = str(marks.get("HintPrefix", {}).get("value", ""))
    return f"{prefix.rstrip()} {hint}".lstrip() if hint else ""


def _weight(value: str | float) -> float:
    return float(value) if 0 <= float(value) < math.inf else 1


def _scaled(tests: Mapping[str, TestResult], together: float) -> dict[str, TestResult]:
    total = sum(test.weight for test in tests.values() if test.status != Verdict.SKIPPED)
    return {
        id: test.model_copy(update={"weight": test.weight * together / (total or 1)})
        for id, test in tests.items()
    }


def words_of(method: str) -> str:
    """`testAddWhenFull2` is "add when full". `cStack` names a class, and `mPush` a method."""
    name = re.sub(r"(?<![_\d])\d+$", "", re.sub(r"^test(?![a-z])", "", method))
    sentences = (" ".join(map(_phrase, filter(None, it.split("_")))) for it in name.split("__"))
    return ".".join(sentences) or method


def _phrase(text: str) -> str:
    if re.match(r"c[A-Z]", text):
        return text[1:]
    if re.match(r"m[A-Z]", text):
        return f"{text[1].lower()}{text[2:]}()"
    return " ".join(it if it.isupper() and len(it) > 1 else it.lower() for it in WORD.findall(text))


def _annotations(
    name: str, classes: Mapping[str, ClassFile]
) -> tuple[Annotations, dict[str, Annotations]]:
    """Those of a class and of its methods, with what it inherits."""
    on_class: Annotations = {}
    on_methods: dict[str, Annotations] = {}
    if name in classes:
        for parent in classes[name].supertypes:
            inherited = _annotations(parent, classes)
            on_class, on_methods = on_class | inherited[0], on_methods | inherited[1]
        declared = _declared(classes[name].code)
        on_class, on_methods = on_class | declared[0], on_methods | declared[1]
    return on_class, on_methods


@lru_cache(maxsize=64)
def _declared(code: str) -> tuple[Annotations, dict[str, Annotations]]:
    parsed = ClassBytes(b64decode(code))
    on_methods = {
        method.name: _own(parsed.annotations(method.attributes))
        for method in sorted(parsed.methods, key=lambda it: it.descriptor.startswith("()"))
    }
    return _own(parsed.annotations(parsed.attributes)), on_methods


def _own(annotations: Annotations) -> Annotations:
    return {it.removeprefix(PACKAGE): annotations[it] for it in annotations if PACKAGE in it}
