"""Reads `results.json`."""

import json
from math import fsum
from typing import Annotated, Any

from gradeline_sdk import (
    Outcome,
    Printout,
    TestResult,
    Verdict,
    Visibility,
    decode,
    readable,
)
from pydantic import BaseModel, BeforeValidator, Field, ValidationError, model_validator

from .markup import plain

MAX_BYTES = 16 * 1024 * 1024
MAX_TESTS = 5000
VISIBILITIES = {
    "visible": Visibility.VISIBLE,
    "after_due_date": Visibility.AFTER_DUE,
    "after_published": Visibility.AFTER_RELEASE,
}
"""Any other word hides, so that a misspelling gives nothing away."""

Text = Annotated[str, BeforeValidator(lambda value: readable(str(value)))]
Points = Annotated[float, Field(ge=-1e6, le=1e6)]


class UnreadableResults(Exception):
    """The message is for staff."""


class _Part(BaseModel):
    score: Points | None = None
    output: Text = ""
    output_format: Text = ""
    visibility: Text = ""

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {key: value for key, value in data.items() if value not in (None, "")}


class _Test(_Part):
    max_score: Points | None = None
    status: Text = ""
    name: Text = ""
    name_format: Text = ""
    number: Text = ""

    @property
    def passed(self) -> bool:
        if self.status in ("passed", "failed"):
            return self.status == "passed"
        return (self.score or 0) >= (self.max_score or 0)


class _Entry(BaseModel):
    name: Text = ""
    value: Text = ""


class Results(_Part):
    test_output_format: Text = ""
    test_name_format: Text = ""
    stdout_visibility: Text = "hidden"
    tests: list[_Test] = Field(default=[], max_length=MAX_TESTS)
    leaderboard: list[_Entry] = []

    @property
    def maximum(self) -> float:
        return fsum(max(0, test.max_score or 0) for test in self.tests)

    def outcome(self, stdout: bytes) -> Outcome:
        tests = tuple(self._result(test, place) for place, test in enumerate(self.tests, 1))
        summed = fsum(test.score or 0 for test in self.tests)
        score = max(0, summed if self.score is None else self.score)
        # Any test that a student can't see hides the total too.
        waits = [test.visibility or Visibility.HIDDEN for test in tests]
        waits += [_visibility(self.visibility)] if self.score is not None else []
        output = plain(self.output, self.output_format or "simple_format")
        board = "\n".join(f"{entry.name}: {entry.value}" for entry in self.leaderboard)
        printouts = (
            ("From the autograder", output, self.visibility),
            (
                "What the autograder printed",
                stdout.decode(errors="replace"),
                self.stdout_visibility,
            ),
            ("Leaderboard values", board, "hidden"),
        )
        return Outcome(
            fraction=min(1, score / self.maximum) if self.maximum else float(score > 0),
            earned_points=score,
            tests=tests,
            printouts=tuple(
                Printout(title=title, text=readable(text), visibility=_visibility(visibility))
                for title, text, visibility in printouts
                if text.strip()
            ),
            visibility=max(waits, key=list(Visibility).index),
            pooled=False,
        )

    def _result(self, test: _Test, place: int) -> TestResult:
        name = plain(test.name, test.name_format or self.test_name_format)
        return TestResult(
            name=f"{test.number} {name}".strip()[:500] or f"Test {place}",
            status=Verdict.PASSED if test.passed else Verdict.FAILED,
            weight=max(0, test.max_score or 0),
            earned_points=test.score,
            message=plain(test.output, test.output_format or self.test_output_format),
            visibility=_visibility(test.visibility or self.visibility),
        )


def read_results(content: bytes) -> Results:
    if len(content) > MAX_BYTES:
        raise UnreadableResults(f"results.json is larger than {MAX_BYTES >> 20} MB.")
    text = decode(content)
    try:
        results = Results.model_validate(json.loads(text, strict=False))
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the top"
        raise UnreadableResults(f"results.json is wrong at {where}: {first['msg']}.") from None
    except (ValueError, RecursionError) as error:
        raise UnreadableResults(
            f"results.json is no JSON: {error}. It starts {text[:200]!r}."
        ) from None
    if results.score is None and not results.tests:
        raise UnreadableResults("results.json has neither a score nor any test.")
    return results


def _visibility(word: str) -> Visibility:
    return VISIBILITIES.get(word or "visible", Visibility.HIDDEN)
