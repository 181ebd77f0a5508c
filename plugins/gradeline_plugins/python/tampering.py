"""Tells staff of code that has the means to tamper with the interpreter that tests it."""

import re
from collections.abc import Iterator, Mapping

from gradeline_sdk import Finding, tampering_note

MEANS = re.compile(
    r"/proc/|\b(?:_getframe|currentframe|inspect\.stack|f_back|f_globals|f_locals|co_consts"
    r"|get_objects|get_referrers|settrace|gettrace|ctypes|_pytest|_harness)\b"
)


def remarks(sources: Mapping[str, str]) -> Iterator[Finding]:
    for path, text in sources.items():
        if means := set(MEANS.findall(text)):
            yield tampering_note(path, means)
