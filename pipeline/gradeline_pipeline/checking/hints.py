"""Checks that no hint of a hidden test holds the value that the test expects."""

import re
from collections.abc import Iterable, Iterator

from gradeline_sdk import TestResult, decode, is_text, under
from gradeline_sdk.standard.shared import count

from ..assignments.assignment import ChainStep
from ..assignments.folder import proper_path
from ..rehearsals.steps import has_instructors_tests, settings_of
from ..rehearsals.verdicts import label
from .assertions import expected_in, source_of
from .report import Case, Check, Status, found, place

ANNOUNCING = (
    r"\b(?:be|is|are|was|returns?|gives?|prints?|expect\w*|equals?|equal to|answer|result|outputs?"
    r"|get|yields?|costs?|leaves?|makes?)\W{0,3}(?:exactly\W+)?$|(?:=|->|→)\W{0,3}$"
)
COMMONPLACE = re.compile(r".?|true|false|none|null|yes|no")
MOST_LINES = 200


def check_hints(case: Case) -> Check:
    leaks: dict[Status, list[str]] = {Status.FAILED: [], Status.REMARK: []}
    unchecked, compared = [], 0
    for index, step, first in case.graded_steps():
        hinted = [
            it for it in first.tests if it.hint and (it.visibility or first.visibility) == "hints"
        ]
        if not (hinted and has_instructors_tests(step, first)):
            continue
        expected = _expected(case, index, step, first.tests)
        for test in hinted:
            compared += test.name in expected
            for value, status in given_away(
                test.hint, expected.get(test.name, ()), case.assignment.statement
            ):
                where = f"{place(index, step)}: {label(test)}"
                leaks[status].append(f"{where} expects “{value}”, and its hint is “{test.hint}”")
        if unknown := sum(test.name not in expected for test in hinted):
            tests = count(unknown, "test")
            unchecked.append(f"{place(index, step)}: no expected value was found for {tests}.")
    if leaks[Status.FAILED]:
        message = "A student could copy an answer from a hint. Say what is tested instead."
        check = found(Status.FAILED, message, [*leaks[Status.FAILED], *leaks[Status.REMARK]])
    elif leaks[Status.REMARK]:
        message = "A hint has a value that its test expects, perhaps by coincidence."
        check = found(Status.REMARK, message, leaks[Status.REMARK])
    elif compared:
        check = found(Status.PASSED, f"Compared {count(compared, 'hint')} with what is expected.")
    elif unchecked:
        check = found(Status.UNCHECKED, "It is not known what the tests expect.")
    else:
        check = found(Status.PASSED, "No hidden test shows a hint.")
    return check.model_copy(update={"unchecked": tuple(unchecked)})


def given_away(hint: str, values: Iterable[str], statement: str) -> Iterator[tuple[str, Status]]:
    """A failure needs a value that is secret, and that the hint can hardly have by chance."""
    hint, statement = _plain(hint), _plain(statement)
    for value in dict.fromkeys(map(_plain, values)):
        is_number = bool(re.fullmatch(r"-?\d+(?:\.\d+)?", value))
        if is_number:
            digits = re.escape(value.rstrip("0").rstrip(".") if "." in value else value)
            zeros = "0*" if "." in digits else r"(?:\.0+)?"
            spelled = rf"(?<![\d.-]){digits}{zeros}(?!\.?\d)"
        else:
            spelled = rf"(?<!\w){re.escape(value)}(?!\w)"
        places = list(re.finditer(spelled, hint)) if value else []
        if not places or (COMMONPLACE.fullmatch(value) and not is_number):
            continue
        announced = any(re.search(ANNOUNCING, hint[: it.start()]) for it in places)
        is_striking = len(value) > 1 if is_number else not value.isalpha()
        if re.search(spelled, statement) or (is_number and float(value) in (-1, 0, 1)):
            if announced and is_striking and value != "-1":
                yield value, Status.REMARK
        elif announced or (is_striking and len(value) > 2):
            yield value, Status.FAILED
        elif is_striking:
            yield value, Status.REMARK


def _plain(text: str) -> str:
    """A method's name serves as a hint, so its words are parted."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=\d)(?=[A-Z])|_", " ", text)
    return " ".join(words.lower().split())


def _expected(
    case: Case, index: int, step: ChainStep, tests: Iterable[TestResult]
) -> dict[str, list[str]]:
    """By the test's name: what the step declared, or else what its source shows."""
    if declared := case.progress.expectations.get(index):
        return {
            name: [part for it in values for part in (it, *it.split("\n")[:MOST_LINES])]
            for name, values in declared.by_test.items()
        }
    settings, files = settings_of(step), case.assignment.files
    folders = [settings["tests"]] if "tests" in settings else settings.get("folders") or ()
    for_step = [under(files, proper_path(str(it)).strip("/")) for it in folders]
    if not for_step:
        public = ("solution/", "starter/", "samples/", "statement.md", "assignment.toml")
        for_step = [{path: it for path, it in files.items() if not path.startswith(public)}]
    texts = {
        f"{at}/{path}": decode(content)
        for at, folder in enumerate(for_step)
        for path, content in folder.items()
        if is_text(content)
    }
    written = {test: re.sub(r"(?<=\w)(?:\(.*\)|\[.*\])$", "", test.name) for test in tests}
    expected = {}
    for test, name in written.items():
        of_group = {path: it for path, it in texts.items() if test.group in path + it} or texts
        source = source_of(name, set(written.values()), of_group)
        # Some frameworks give an assertion a title, which then names the test.
        if values := [it for it in expected_in(source) if it != name]:
            expected[test.name] = values
    return expected
