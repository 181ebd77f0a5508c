"""Reads from a test's source which values it expects, by what test frameworks have in common."""

import re
from collections.abc import Collection, Iterator, Mapping

TOKEN = re.compile(
    r"""(?P<text>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')|(?://|\#\s|/\*|^[ \t]*\*\s)[^\n]*"""
    r"|(?P<number>(?<![\w.])(?:(?<![\w)\]] )(?<![)\]])-)?\d[\d_]*(?:\.\d+)?)"
    r"|(?P<word>[^\W\d]\w*)|(?P<mark>[()\[\]{};,\n]|->)",
    re.MULTILINE,
)
ASSERTION = re.compile(r"(?i)assert\w*|expect\w*|(?:check|require)(?:_\w+)?|want(?:ed)?")
"""Also the name of a variable that holds the answer."""
WRAPPER = re.compile(
    r"(?i:assert\w*|expect\w*|(?:check|require)(?:_\w+)?|approx|is|(?:is)?equal(?:s|To)?|of|asList)"
    r"|(?:is)?[cC]loseTo|containsExactly|hasSize|valueOf|BigDecimal|Decimal|string"
)
"""Calls whose arguments are expected. Those of any other call are input."""
COMPARED_TYPE = re.compile(r"==\s*[A-Z]\w*$")
ROW = re.compile(r"[\[{](\s*-?[\d.]+(?:\s*,\s*-?[\d.]+)+)\s*[\]}]")
"""A list of numbers is an answer as a whole, though each of them may be common."""
MOST_LINES = 80


def source_of(name: str, names: Collection[str], texts: Mapping[str, str]) -> str:
    """From where a test is named up to where the next is, or nothing if it can't be found."""
    own, others = _naming([name]), _naming(set(names) - {name})
    for text in texts.values():
        lines = text.split("\n")
        for at, line in enumerate(lines):
            if own.search(line):
                following = lines[at + 1 : at + MOST_LINES]
                ends = (n for n, it in enumerate(following) if others.search(it))
                return "\n".join([line, *following[: next(ends, None)]])
    return ""


def expected_in(source: str) -> Iterator[str]:
    """The literals that assertions compare with, but not those that go into the tested code."""
    depth_of_assertion, previous = None, ""
    is_input: list[bool] = []
    for token in TOKEN.finditer(source):
        mark, word = token["mark"], token["word"]
        if word and depth_of_assertion is None and ASSERTION.fullmatch(word):
            depth_of_assertion = len(is_input)
        elif mark in ("(", "[", "{"):
            follows = source[token.start() - 1 : token.start()]
            is_call = mark != "{" and (follows.isalnum() or follows in ("_", ")", "]"))
            is_compared = bool(
                COMPARED_TYPE.search(source[max(token.start() - 60, 0) : token.start()])
            )
            is_input.append(is_call and not (is_compared or WRAPPER.fullmatch(previous)))
            row = ROW.match(source, token.start())
            if row and depth_of_assertion is not None and not any(is_input[depth_of_assertion:]):
                yield ", ".join(it.strip() for it in row[1].split(","))
        elif mark in (")", "]", "}"):
            is_input[-1:] = []
        elif depth_of_assertion is None:
            pass
        elif mark in (";", "\n") and len(is_input) <= depth_of_assertion:
            depth_of_assertion = None
        elif not any(is_input[depth_of_assertion:]):
            if token["number"]:
                yield token["number"].replace("_", "")
            elif token["text"] and not _is_message(
                source, token, len(is_input) - depth_of_assertion
            ):
                yield token["text"][1:-1].replace("\\n", " ")
        previous = word or ""


def _is_message(source: str, token: re.Match[str], depth: int) -> bool:
    """An assertion's last word is often a sentence about it, which its hint may well repeat."""
    before, after = source[: token.start()].rstrip(), source[token.end() :].lstrip(" ")
    is_last = before.endswith(",") and (not depth or after.startswith(")"))
    return is_last and " " in token[0].strip("\"' ")


def _naming(names: Collection[str]) -> re.Pattern[str]:
    """As a function's name, a macro's argument or a title."""
    either = "|".join(re.escape(name) for name in sorted(names) if name) or "(?!)"
    return re.compile(rf"""(?<![\w.])(?:{either})(?=\s*[()"'])""")
