"""Chooses the files of each submission that are compared."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import PurePosixPath

from gradeline_sdk import Files, Tokeniser, decode, is_text, matches
from pygments.lexers import find_lexer_class_for_filename

MAX_FILE_BYTES = 300_000
MAX_SUBMISSION_BYTES = 1_000_000
NOT_WRITTEN = ("node_modules", "*.min.*", "*.pdf")
NOT_PROGRAMS = ("configs", "data", "diff", "html", "make", "markup", "shell", "special", "textfmts")
"""Pygments' groups of lexers for data, prose and build scripts."""


def kind_of(path: str) -> str:
    """A file name that is the same for all files of one kind."""
    file = PurePosixPath(path)
    return f"file{file.suffix.lower()}" if file.suffix else file.name


def is_read_by(path: str, tokeniser: Tokeniser) -> bool:
    return matches(path.rpartition("/")[2], tokeniser.patterns)


def candidates(files: Files, tokenisers: Sequence[Tokeniser]) -> Files:
    """The programs among the files or, if there are none, the texts. Large ones come out empty.

    This is all that a comparison needs, so the rest of a class's uploads can be let go of.
    """
    written = sorted(path for path in files if not matches(path, NOT_WRITTEN))
    offered = [path for path in written if is_offered(path, tokenisers)]
    others = (path for path in written if path not in offered and _is_program(kind_of(path)))
    programs = [*offered, *others]
    kept, room = {}, MAX_SUBMISSION_BYTES
    for path in programs or [path for path in written if is_text(files[path])]:
        if files[path]:
            kept[path] = files[path] if len(files[path]) <= min(room, MAX_FILE_BYTES) else b""
            room -= len(kept[path])
    return kept


def chosen(submissions: Mapping[str, Files], tokenisers: Sequence[Tokeniser]) -> dict[str, Files]:
    """Of the candidates. Beside a plugin's language, another counts if most submissions use it.

    Otherwise two students who sent generated documentation would match on its scripts.
    """
    users = Counter(kind for files in submissions.values() for kind in {*map(kind_of, files)})
    found: dict[str, Files] = {}
    for name, files in submissions.items():
        offered = {path for path in files if is_offered(path, tokenisers)}
        found[name] = {
            path: content
            for path, content in files.items()
            if not offered or path in offered or users[kind_of(path)] > len(submissions) / 2
        }
    return found


def texts_of(files: Files) -> dict[str, str]:
    return {path: decode(content) for path, content in files.items() if content}


def is_offered(path: str, tokenisers: Sequence[Tokeniser]) -> bool:
    return any(is_read_by(path, each) for each in tokenisers)


@lru_cache(maxsize=1024)
def _is_program(kind: str) -> bool:
    lexer = find_lexer_class_for_filename(kind)
    return lexer is not None and lexer.__module__.rpartition(".")[2] not in NOT_PROGRAMS
