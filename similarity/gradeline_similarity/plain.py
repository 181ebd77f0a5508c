"""Tokens for a language that no plugin reads.

Pygments' lexers are too slow for a whole class, so one is only asked how its language writes
comments and strings, and which words are its keywords.
"""

import re
from collections.abc import Callable
from functools import lru_cache

from gradeline_sdk import Syntax, Token, split_at_braces
from pygments.lexer import Lexer
from pygments.lexers import find_lexer_class_for_filename
from pygments.token import Comment, Keyword, Operator, String, _TokenType

BLOCK_COMMENTS = (
    *(("/*", "*/"), ("(*", "*)"), ("{-", "-}"), ("#|", "|#"), ("#=", "=#"), ("--[[", "]]")),
    *(("<!--", "-->"), ("{", "}")),
)
LINE_COMMENTS = ("//", "#", "--", ";", "%", "!", "'")
QUOTES = ('"', "'", "`")
MAX_KEYWORD_LENGTH = 20
NOTHING = "(?!)"


@lru_cache(maxsize=256)
def plain_tokeniser(file_name: str) -> Callable[[str], list[Token]]:
    lexer = find_lexer_class_for_filename(file_name)
    if lexer is None or "text" in lexer.aliases:
        # With no keywords known, hiding the names would make all texts alike.
        syntax = Syntax(skipped=NOTHING, strings=NOTHING, is_keyword=bool)
    else:
        # The option tells lexers of embedded languages that the text is code from its start.
        syntax = _syntax_of(lexer(startinline=True))
    return lambda text: split_at_braces(syntax.scan(text))


def _syntax_of(lexer: Lexer) -> Syntax:
    def reads(text: str, word: str, *families: _TokenType) -> bool:
        kinds = (kind for kind, part in lexer.get_tokens(text) if word in part)
        ancestries = (kind.split() for kind in kinds)
        return any(Comment.Preproc not in each and {*each} & {*families} for each in ancestries)

    blocks = [
        (start, end)
        for start, end in BLOCK_COMMENTS
        if reads(f"{start} inside {end} after", "i", Comment)
        and not reads(f"{start} inside {end} after", "f", Comment)
    ]
    lines = [start for start in LINE_COMMENTS if reads(f"x\n{start} inside\n", "i", Comment)]
    quotes = [quote for quote in QUOTES if reads(f"{quote}a inside b{quote}", "i", String)]
    comments = [rf"{re.escape(start)}(?s:.*?)(?:{re.escape(end)}|\Z)" for start, end in blocks]
    strings = [rf"{quote}(?>(?:\\.|[^{quote}\\\n])*){quote}?" for quote in quotes]

    @lru_cache(maxsize=100_000)
    def is_keyword(word: str) -> bool:
        is_short = len(word) <= MAX_KEYWORD_LENGTH
        return is_short and any(
            reads(text, word, Keyword, Operator.Word) for text in (f"{word} x", f"({word} x)")
        )

    return Syntax(
        skipped="|".join([*comments, *(f"{re.escape(start)}.*" for start in lines), NOTHING]),
        strings="|".join([*strings, r"'\\?.'"]),
        is_keyword=is_keyword if any(map(is_keyword, ("if", "else", "select"))) else bool,
    )
