"""What is particular to fragments of C and C++."""

import re
from collections.abc import Iterator

from gradeline_sdk import Dialect, FragmentSyntax, Objection

from .text import INERT, read
from .tree import FRAGMENTS, HEADERS, UNITS, has_suffix, includes

DIALECT = Dialect(inert=INERT)
KEYWORDS = frozenset(
    """auto bool break case char class const continue default delete do double else enum extern
    false float for if int long new nullptr printf return scanf short signed size_t sizeof static
    std struct switch true typedef union unsigned void while NULL""".split()  # noqa: SIM905
)
_DIGRAPHS = {"<%": "{ ", "%>": "} ", "%:": "# "}
_READS_FILES = re.compile(r"\b(?:_*asm_*|__has_embed)\b|#[ ]?#")
_PLAIN_NAME = re.compile(r"\w[\w+/-]*(?:\.h\w*)?")
_CONDITIONS = {"if": 1, "ifdef": 1, "ifndef": 1, "endif": -1}


def _spelled_out(text: str) -> str:
    """A word may go on after a backslash. Its line end is moved behind it."""
    text = re.sub(
        r"(?<![\w#%:])(?:[\w#%:]+\\\n)+[\w#%:]+",
        lambda word: word[0].replace("\\\n", "") + " \\\n" * word[0].count("\n"),
        text,
    )
    return re.sub("|".join(_DIGRAPHS), lambda found: _DIGRAPHS[found[0]], text)


def _objections(written: str) -> Iterator[Objection]:
    """The compiler has the template beside this text, and could be made to copy it."""
    text = read(written)
    for found in _READS_FILES.finditer(text.masked):
        yield found.start(), f"`{found[0]}` can't be used in this exercise. Do without it."
    plain = {
        it.span.start
        for it in includes(text)
        if _PLAIN_NAME.fullmatch(it.target) and not has_suffix(it.target, UNITS)
    }
    depth = 0
    for directive in text.directives:
        is_plain = directive.start() in plain and re.search(r'include\s*["<]', directive[0])
        if directive[1] in ("include", "include_next", "import", "embed") and not is_plain:
            yield directive.start(), "Only a header can be included here, as in <string.h>."
        if directive[1] == "define" and directive[0].count("{") != directive[0].count("}"):
            yield directive.start(), "This macro must close each `{` that it opens, and no other."
        depth += _CONDITIONS.get(directive[1], 0)
        if depth < 0 or (not depth and directive[1].startswith("el")):
            yield directive.start(), f"This #{directive[1]} has no #if before it."
    if depth > 0:
        yield len(written.rstrip()) - 1, "An #if in your code has no #endif."


def _without_macros(written: str) -> str:
    """A student's macro could change the code after theirs, or turn it into a string."""
    defined = (it[0] for it in read(_spelled_out(written)).directives if it[1] == "define")
    names = (found[1] for it in defined if (found := re.search(r"define[\s\\]+([\w$]+)", it)))
    return "\n".join(f"#undef {name}" for name in names)


FRAGMENT_SYNTAX = FragmentSyntax(
    dialect=DIALECT,
    source_patterns=UNITS + HEADERS + FRAGMENTS,
    keywords=KEYWORDS,
    imports=re.compile(r"[ \t]*#[ \t]*include[ \t]*<[^>]*>"),
    spelled_out=_spelled_out,
    epilogue=_without_macros,
    objections=_objections,
)
