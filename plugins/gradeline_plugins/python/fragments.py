"""What is particular to fragments of Python."""

import keyword
import re

from gradeline_sdk import Dialect, FragmentSyntax

from .build import SOURCES

INERT = re.compile(
    r"""#[^\n]*|("{3}|'{3})(?:\\.|[^\\])*?(?:\1|\Z)|(["'])(?:\\.|(?!\2)[^\\\n])*\2?""", re.DOTALL
)
BUILT_IN = "bool dict float int len list print range self set str tuple"


def _top(code: str) -> int:
    return max((it.end() for it in re.finditer(r"(?m)^from __future__ .*\n", code)), default=0)


DIALECT = Dialect(inert=INERT, top=_top)
FRAGMENT_SYNTAX = FragmentSyntax(
    dialect=DIALECT,
    source_patterns=SOURCES,
    keywords=frozenset([*keyword.kwlist, *BUILT_IN.split()]),
    # Indentation holds a fragment in, and Python itself reports a stray bracket at its line.
    has_braces=False,
    imports=re.compile(r"from +[\w.]+ +import +\* *$"),
    epilogue=lambda text: "" if DIALECT.masked(text).strip() else "pass",
)
