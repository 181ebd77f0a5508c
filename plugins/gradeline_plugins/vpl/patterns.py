"""POSIX extended regular expressions, searched by an engine that never backtracks."""

import re

from gradeline_sdk import GraderError
from gradeline_sdk.comparing import is_found

_PART = re.compile(r"\[(\^?)(\]?(?:\[:\w+:\]|[^\]])*)\]|\\(.)|\{,(\d+)\}", re.DOTALL)
_IN_BRACKETS = re.compile(r"\[:\w+:\]|.", re.DOTALL)
_GNU_ESCAPES = {"`": r"\A", "'": r"\z"} | {each: f"\\{each}" for each in "wWsSbB<>"}


def finds(pattern: str, flags: str, text: str) -> bool:
    if unknown := set(flags) - set("im "):
        raise GraderError(f"/{pattern}/ has the flag {min(unknown)!r}. There are only i and m.")
    by_lines = "m" in flags

    def translated(part: re.Match[str]) -> str:
        negation, members, escaped, most = part.groups()
        if most:
            return f"{{0,{most}}}"
        if escaped is None:
            listed = _IN_BRACKETS.findall(members)
            inner = "".join(it if it == "-" or len(it) > 1 else _literal(it) for it in listed)
            return f"[{negation}{_literal(chr(10)) if negation and by_lines else ''}{inner}]"
        if escaped in "123456789":
            raise GraderError(f"/{pattern}/ refers back to a group, which can't be done here.")
        # POSIX has no \d or \n: they are the plain letters.
        return _GNU_ESCAPES.get(escaped) or _literal(escaped)

    options = f"(?{'m' if by_lines else 's'}{'i' if 'i' in flags else ''})"
    return is_found(options + _PART.sub(translated, pattern), text)


def _literal(character: str) -> str:
    return f"\\x{{{ord(character):x}}}"
