"""The instructor's template, and the variant that it makes with the student's fragments in it."""

import posixpath
import re
from collections.abc import Iterator, Mapping

from ..dialect import line_at
from ..errors import GraderError
from ..files import Files, decode, matches
from ..variants import WORD, Origin, Piece, Variant
from .syntax import FragmentSyntax

HOLE = re.compile(
    r"(?P<indent>[ \t]*)(?://+|#+|/\*+)\s*fragment\s*:\s*(?P<file>[^\s*]+\.\w+)\s*(?:\*+/\s*)?",
    re.IGNORECASE,
)
COMPILERS_WORDS = frozenset(
    """a an and argument array be block call data end error expected expression field file first
    found function in index input is last length line list location main message method missing name
    no not number object of operand or pointer size start statement string symbol the to token type
    use value variable""".split()  # noqa: SIM905
)
"""A message that lost these would make no sense, and they give nothing away."""


class Template:
    def __init__(self, syntax: FragmentSyntax, folder: str, files: Files) -> None:
        """Raises GraderError if nothing could be put into it."""
        self._syntax = syntax
        self._texts = {
            path: decode(content)
            for path, content in files.items()
            if matches(posixpath.basename(path), syntax.source_patterns)
        }
        rows = (row for text in self._texts.values() for row in text.split("\n"))
        self.holes = [found["file"] for row in rows if (found := HOLE.fullmatch(row))]
        """The names of the files that the student writes."""
        if not self.holes:
            raise GraderError(
                f"No source file in {folder}/ has a place for the student's code. Mark it with "
                "a line that holds only a comment, such as `fragment: answer.java`."
            )
        if others := sorted(files.keys() - self._texts.keys()):
            raise GraderError(f"{folder}/{others[0]} is no source file. Move it to data/.")
        names = [posixpath.basename(path).lower() for path in (*files, *self.holes)]
        for hole in self.holes:
            if names.count(posixpath.basename(hole).lower()) > 1:
                raise GraderError(
                    f"The fragment {hole} needs a name that no other fragment, and no file in "
                    f"{folder}/, has."
                )

    def filled(self, variant: Variant, paths: Mapping[str, str], public: str) -> Variant:
        """`paths` has the student's file for each hole, and `public` all that they can read."""
        own = variant.project.own
        written = {path: decode(own[path]) for path in paths.values()}
        names = {posixpath.basename(path).lower() for path in self._texts}
        namesakes = [path for path in own if posixpath.basename(path).lower() in names]
        variant = variant.without([*written, *namesakes])
        for path in self._texts:
            variant = variant.spliced(path, self._pieces(path, paths, written))
        code = " ".join(map(self._syntax.dialect.masked, self._texts.values()))
        known = COMPILERS_WORDS | self._syntax.keywords | set(WORD.findall(public))
        # Names with a capital are mostly the library's types, which messages need.
        secret = {word for word in WORD.findall(code) if not word.istitle()} - known
        secrets = {"written": written, "secret_words": frozenset(secret)}
        return variant.concealed().model_copy(update=secrets)

    def _pieces(
        self, template: str, paths: Mapping[str, str], written: Mapping[str, str]
    ) -> Iterator[Piece]:
        syntax, text = self._syntax, self._texts[template]
        body: list[Piece] = []
        imports: list[Piece] = []
        for row in text.removesuffix("\n").split("\n"):
            if not (hole := HOLE.fullmatch(row)):
                body.append(Piece(text=f"{row}\n"))
                continue
            path = paths[hole["file"]]
            rest = self._without_imports(path, written[path], imports)
            rest = syntax.adapted(rest, template, "".join(piece.text for piece in body))
            body += syntax.dialect.indented(rest, Origin(file=path), hole["indent"])
            ending = syntax.epilogue(written[path]).splitlines()
            body += (Piece(text=f"{hole['indent']}{line}\n") for line in ending)
        top = line_at(text, syntax.dialect.top(syntax.dialect.masked(text))) - 1
        yield from (*body[:top], *imports, *body[top:])

    def _without_imports(self, path: str, text: str, imports: list[Piece]) -> str:
        rows, pattern = text.split("\n"), self._syntax.imports
        for number, code in enumerate(self._syntax.dialect.masked(text).split("\n")):
            if pattern and (found := pattern.match(code)):
                row, origin = rows[number], Origin(file=path, line=number + 1)
                imports.append(Piece(text=row[: found.end()], origin=origin))
                rows[number] = " " * found.end() + row[found.end() :]
        return "\n".join(rows)
