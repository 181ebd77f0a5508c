"""The submission's source files, each with its coverage and the notes under its lines."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from gradeline_sdk import Finding, LineState, Source

from .report import Comment, Report
from .sections import SEVERITIES, VERDICTS, State
from .wording import gist, one_line, plural, printable

MAX_LINES = 20_000
MAX_CHARACTERS = 1_500_000
MAX_HIGHLIGHTED_CHARACTERS = 300_000
MAX_LINE_CHARACTERS = 2_000
MAX_NOTES = 500
MAX_NOTES_PER_LINE = 5

GUTTER: dict[LineState, tuple[State, str, str]] = {
    LineState.COVERED: ("good", "✓", "Run by your tests"),
    LineState.PARTLY: ("warn", "◐", "Partly run by your tests"),
    LineState.UNCOVERED: ("bad", "✗", "Not run by your tests"),
}


@dataclass(frozen=True)
class Note:
    state: State
    label: str
    message: str
    explanation: str = ""
    rule: str = ""
    finding: Finding | None = None


@dataclass
class Listing:
    path: str
    lines: list[str]
    """Printable, and no more than a page can bear."""
    lines_left_out: int
    highlighted: bool
    coverage: dict[int, LineState] = field(default_factory=dict)
    notes: dict[int, list[Note]] = field(default_factory=dict)
    """By line. Those at 0 are about the whole file."""
    notes_left_out: int = 0
    comments: dict[int, list[Comment]] = field(default_factory=dict)
    """By their last line, as the notes are. None is ever left out."""

    @property
    def caption(self) -> str:
        states = Counter(self.coverage.values())
        notes = sum(map(len, self.notes.values())) + self.notes_left_out
        parts = [
            f"{plural(number, 'line')} {what}"
            for number, what in (
                (states[LineState.UNCOVERED], "not run"),
                (states[LineState.PARTLY], "partly run"),
            )
            if number
        ]
        if states and not parts:
            parts.append("every line run")
        if notes:
            parts.append(plural(notes, "note"))
        if comments := sum(map(len, self.comments.values())):
            parts.append(plural(comments, "comment"))
        return " · ".join(parts)

    @property
    def omissions(self) -> str:
        counts = ((self.lines_left_out, "more line"), (self.notes_left_out, "more note"))
        parts = [plural(number, noun) for number, noun in counts if number]
        return f"Not shown, to keep this report short: {' and '.join(parts)}." if parts else ""


def listings_of(report: Report) -> dict[str, Listing]:
    """By path, in the report's order."""
    listings = _within_limits(report.sources)
    for step in report.steps:
        for coverage in step.coverage:
            if listing := listings.get(coverage.file):
                listing.coverage.update(coverage.lines)
    room = MAX_NOTES
    for file, line, note in _notes(report):
        if listing := listings.get(file):
            # A parser that runs out of text complains of the line after the last.
            number = max(0, line if listing.lines_left_out else min(line, len(listing.lines)))
            crowded = len(listing.notes.get(number, ())) >= MAX_NOTES_PER_LINE
            if room and not crowded and number <= len(listing.lines):
                listing.notes.setdefault(number, []).append(note)
                room -= 1
            else:
                listing.notes_left_out += 1
    for comment in report.review.comments if report.review else ():
        if listing := listings.get(comment.file):
            number = min(comment.last_line or 0, len(listing.lines))
            listing.comments.setdefault(number, []).append(comment)
    return listings


def _within_limits(sources: tuple[Source, ...]) -> dict[str, Listing]:
    """Short files take their room first, so that one huge file can't crowd out the others."""
    line_room, character_room = MAX_LINES, MAX_CHARACTERS
    listings = {}
    for source in sorted(sources, key=lambda source: len(source.text)):
        text = source.text.removesuffix("\n")
        total = text.count("\n") + 1 if source.text else 0
        lines = []
        for line in text.split("\n", line_room)[: min(total, line_room)]:
            if character_room <= 0:
                break
            lines.append(_shortened(line))
            character_room -= len(lines[-1])
        line_room -= len(lines)
        highlighted = MAX_CHARACTERS - character_room <= MAX_HIGHLIGHTED_CHARACTERS
        listings[source.path] = Listing(source.path, lines, total - len(lines), highlighted)
    return {source.path: listings[source.path] for source in sources}


def _shortened(line: str) -> str:
    if len(line) > MAX_LINE_CHARACTERS:
        left_out = plural(len(line) - MAX_LINE_CHARACTERS, "more character")
        line = f"{line[:MAX_LINE_CHARACTERS]} [{left_out}]"
    return line if line.isprintable() else printable(line)


def _notes(report: Report) -> Iterator[tuple[str, int, Note]]:
    for step in report.steps:
        for test in step.failures:
            for frame in test.trace[:1]:
                label = f"{one_line(test.name)} {VERDICTS[test.status].lower()} here"
                yield frame.file, frame.line, Note("bad", label, gist(test.message))
        for finding in step.findings:
            is_error = finding.severity == "error"
            note = Note(
                SEVERITIES[finding.severity],
                "Error" if is_error else step.title,
                one_line(finding.message),
                finding.explanation,
                "" if is_error else finding.rule,
                finding,
            )
            yield finding.file, finding.line or 0, note
