"""One source file of the report, as text for a terminal."""

from collections.abc import Iterator

from gradeline_sdk import LineState
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.segment import Segment
from rich.style import Style
from rich.text import Text

from .highlighting import Piece, lexer_for, pieces_by_line
from .listings import GUTTER, Listing, Note
from .terminal_parts import COLOURS, Indented, heading, text
from .wording import clipped, one_line, plural

WHOLE_FILE_LINES = 100
"""A terminal can't jump to a line, so of a longer file it shows the parts that need a look."""
CONTEXT_LINES = 3
MAX_SHOWN_LINES = 1_000
MARGIN_COLUMNS = 8

STYLES = {
    "keyword": "magenta",
    "string": "green",
    "number": "cyan",
    "name": "blue",
    "comment": "dim italic",
    "": "none",
}


class Line:
    """A line of code. It bypasses rich's wrapping, which is slow and would break it for copying."""

    def __init__(self, number: int, state: LineState | None, pieces: list[Piece]) -> None:
        tone, mark, _ = GUTTER[state] if state else ("idle", " ", "")
        self.parts = [(f"{number:>5} ", "dim"), (f"{mark} ", COLOURS[tone])]
        self.parts += [(part.replace("\t", "    "), STYLES[kind]) for kind, part in pieces]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield from (Segment(part, Style.parse(style)) for part, style in self.parts)
        yield Segment.line()


def source_lines(listing: Listing) -> Iterator[RenderableType]:
    yield from heading(one_line(listing.path))
    present = set(listing.coverage.values())
    legend = [f"{mark} {label}" for state, (_, mark, label) in GUTTER.items() if state in present]
    if legend:
        yield text("   ".join(legend), "dim")
    for note in listing.notes.get(0, ()):
        yield from _note(note)
    numbers = _worth_showing(listing)
    lexer = lexer_for(listing.path) if listing.highlighted else None
    pieces = pieces_by_line(lexer, listing.lines[: max(numbers, default=0)])
    previous = 0
    for number in numbers:
        yield from _fold(number - previous - 1)
        yield Line(number, listing.coverage.get(number), pieces[number - 1])
        for note in listing.notes.get(number, ()):
            yield from _note(note)
        previous = number
    yield from _fold(len(listing.lines) - previous)
    if listing.omissions:
        yield text(listing.omissions, "dim")


def _worth_showing(listing: Listing) -> list[int]:
    numbers = range(1, len(listing.lines) + 1)
    if len(numbers) <= WHOLE_FILE_LINES:
        return list(numbers)
    gaps = (line for line, state in listing.coverage.items() if state != LineState.COVERED)
    near = {
        line + offset
        for line in (*gaps, *filter(None, listing.notes))
        for offset in range(-CONTEXT_LINES, CONTEXT_LINES + 1)
    }
    return [number for number in numbers if number in near][:MAX_SHOWN_LINES]


def _fold(lines: int) -> Iterator[Text]:
    if lines:
        yield text(f"    ⋮   {plural(lines, 'line')} not shown", "dim")


def _note(note: Note) -> Iterator[RenderableType]:
    label = text(f"└ {note.label}:", f"bold {COLOURS[note.state]}")
    rule = text(note.rule and f" ({one_line(note.rule)})", "dim")
    yield Indented(Text.assemble(label, " ", text(note.message), rule), MARGIN_COLUMNS)
    if note.explanation:
        yield Indented(text(clipped(note.explanation), "dim"), MARGIN_COLUMNS + 2)
