"""The demo's made-up class, and what each of them hands in."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

from gradeline_sdk import Files

from .examples import EXAMPLES, Example, read_example

LAB, PROJECT, EXAM = "java-small-streak", "java-project-metro", "io-java-till"
ANSWERS = Path(__file__).parent / "answers"
"""To the exam, by username."""

CLASSMATES = {
    "ada": "Ada Okafor",
    "ben": "Ben Lindqvist",
    "chloe": "Chloé Marchand",
    "dev": "Dev Raman",
    "elena": "Elena Petrova",
    "farid": "Farid Haddad",
    "grace": "Grace Mwangi",
    "hana": "Hana Sato",
    "ivan": "Iván Ortega",
}
TEAMS = [("student", "ada", "ben"), ("chloe", "dev", "elena"), ("farid", "grace", "hana")]

RUBRIC = b"""
[[categories]]
title = "Design"
cap = 6
items = [
  {title = "A rule of the statement is missing", points = -3},
  {title = "A method does two jobs", points = -2, description = "Split it, and name each half."},
]

[[categories]]
title = "Tests"
cap = 4
items = [
  {title = "The edges are not tested", points = -2, description = "Try each limit."},
  {title = "Clear, well-named tests", points = 1},
]
"""

LONG_DAY = b"""\
    @Test
    void aLongDayStillCounts() {
        streak.practice(700);
        assertEquals(0, streak.minutesLeft());
    }

"""
SLIPS = {
    "no cap": (b" && freezes < MAX_FREEZES", b""),
    "overshoots": (b"Math.max(0, minutesLeft - minutes)", b"minutesLeft - minutes"),
    "takes a goal of 0": (b"goalMinutes < 1", b"goalMinutes < 0"),
    "no semicolon": (b"freezes--;", b"freezes--"),
    "refuses long days": (b"minutes < 0", b"minutes < 0 || minutes > 600"),
    "tests a long day": (
        b"    @Test\n    void startsWithNothing",
        LONG_DAY + b"    @Test\n    void startsWithNothing",
    ),
}


class Upload(NamedTuple):
    username: str
    hours_early: float
    sample: str
    slip: str = ""


LAB_UPLOADS = [
    Upload("ada", 96, "perfect", "tests a long day"),
    Upload("student", 75, "poorly-tested"),
    Upload("chloe", 52, "buggy"),
    Upload("grace", 49, "poorly-tested", "overshoots"),
    Upload("chloe", 30, "buggy", "no semicolon"),
    Upload("student", 27, "perfect", "no cap"),
    Upload("farid", 8, "perfect", "takes a goal of 0"),
    Upload("chloe", 6, "buggy", "takes a goal of 0"),
    Upload("grace", 4, "perfect", "overshoots"),
    Upload("chloe", 2, "buggy"),
    Upload("hana", 1, "poorly-tested"),
    Upload("ben", 0.1, "perfect", "no semicolon"),
    Upload("dev", -20, "perfect", "refuses long days"),
    Upload("elena", -40, "perfect", "no cap"),
]
PROJECT_UPLOADS = [
    Upload("ada", 30, "perfect"),
    Upload("dev", 5, "buggy"),
    Upload("hana", 1, "poorly-tested"),
]

LAB_ITEMS = {
    "student": [
        ("A rule of the statement is missing", "freezes++"),
        ("A method does two jobs", "void endDay"),
    ],
    "ada": [("Clear, well-named tests", "class StreakTest")],
    "chloe": [
        ("A rule of the statement is missing", "freezes++"),
        ("The edges are not tested", "class StreakTest"),
    ],
    "elena": [("A rule of the statement is missing", "freezes++")],
    "hana": [("The edges are not tested", "class StreakTest")],
    "farid": [("A method does two jobs", "void endDay")],
}
"""Rubric items, each with words of the line that it is given at."""


@cache
def example(name: str) -> Example:
    return read_example(EXAMPLES / name)


def files_of(name: str, upload: Upload) -> Files:
    files = dict(example(name).samples[upload.sample].files)
    if upload.slip:
        return {path: content.replace(*SLIPS[upload.slip]) for path, content in files.items()}
    return files


def assignment_files(name: str, title: str, *, by_hand: bool) -> Files:
    """The example under another title, and perhaps with a rubric."""
    files = dict(example(name).files)
    head = f'title = "{title}"\n' + ("manual_points = 10\n" if by_hand else "")
    files["assignment.toml"] = head.encode() + files["assignment.toml"].partition(b"\n")[2]
    return files | ({"rubric.toml": RUBRIC} if by_hand else {})
