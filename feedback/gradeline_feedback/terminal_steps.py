"""One step of the report, as text for a terminal."""

from collections.abc import Iterator

from gradeline_sdk import Finding
from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.text import Text

from .report import ShownTest
from .sections import MARKS, MAX_PLACES, VERDICTS, Rule, Section, around_caret, diff_lines, some
from .terminal_parts import BLANK, COLOURS, Indented, more, text
from .terminal_plots import plot_lines
from .wording import clipped, format_lines, format_size, one_line, place, printable

DIFF_STYLES = {"added": "green", "removed": "red", "": ""}
CARET_CONTEXT_CHARACTERS = 34
"""An excerpt must fit 80 columns: wrapping would part it from its caret."""


def step_lines(section: Section) -> Iterator[RenderableType]:
    yield Text(" ").join(
        part
        for part in (
            text(MARKS[section.state][0], COLOURS[section.state]),
            text(section.step.title, "bold"),
            text(section.figure),
            text(section.for_staff and f"({section.for_staff})", "dim"),
        )
        if part
    )
    for part in _body(section):
        yield Indented(part, 2)


def _body(section: Section) -> Iterator[RenderableType]:
    if section.summary:
        yield text(section.summary, "dim")
    if section.step.seed is not None:
        yield text(f"The seed was {section.step.seed}.", "dim")
    for plot in section.step.plots:
        yield from plot_lines(plot)
    for error in section.errors.shown:
        yield from (BLANK, text(f"Error: {clipped(error.message)}", "bold red"))
        yield Indented(Group(*_error(error)), 2)
    yield from more(section.errors, "error")
    for test in section.failures.shown:
        verdict = text(f"{VERDICTS[test.status]}: {one_line(test.name)}", "bold red")
        yield from (
            BLANK,
            Text.assemble(verdict, " ", text(test.marks or one_line(test.group), "dim")),
        )
        yield Indented(Group(*_failure(test)), 2)
    yield from more(section.failures, "failing test")
    for test in section.hints:
        yield Text.assemble(("Hint: ", "bold yellow"), text(clipped(test.name)))
        yield from (Indented(line, 2) for line in _missing(test))
    for gap in section.gaps.shown:
        runs = ", ".join(format_lines(*run) for run in gap.runs.shown)
        yield text(f"{gap.label} in {gap.file}: {runs}{', …' if gap.runs.more else ''}")
    yield from more(section.gaps, "file")
    for rule in section.rules.shown:
        yield from _rule(rule)
    yield from more(section.rules, "rule")
    for printout, for_staff in section.printouts:
        yield from (BLANK, text(f"{one_line(printout.title)} {for_staff and f'({for_staff})'}"))
        yield from (text(f"│ {line}") for line in clipped(printout.text).split("\n"))
    for attachment in section.step.attachments:
        size = format_size(attachment.size_bytes)
        yield text(f"Attachment: {one_line(attachment.name)} ({size}), in the HTML report")


def _rule(rule: Rule) -> Iterator[RenderableType]:
    for message, explanation in rule.remarks.shown:
        yield text(clipped(message))
        if explanation:
            yield Indented(text(clipped(explanation), "dim"), 2)
    places = "; ".join(place(each.file, each.line) for each in rule.findings.shown if each.file)
    if footer := " · ".join(filter(None, (places, rule.tally))):
        yield Indented(text(footer, "dim"), 2)


def _error(error: Finding) -> Iterator[RenderableType]:
    if error.file:
        yield text(place(error.file, error.line), "dim")
    if error.source_line:
        parts = around_caret(error, CARET_CONTEXT_CHARACTERS)
        before, caret, after = (printable(part).replace("\t", " ") for part in parts)
        yield text(before + caret + after)
        if caret:
            yield text(" " * cell_len(before) + "^", "bold red")
    if error.explanation:
        yield text(clipped(error.explanation))


def _missing(test: ShownTest) -> Iterator[Text]:
    for signature in test.missing[:MAX_PLACES]:
        yield text(f"Your code has no {one_line(signature)}")


def _failure(test: ShownTest) -> Iterator[RenderableType]:
    if test.hint and test.hint != test.name:
        yield text(clipped(test.hint))
    yield from _missing(test)
    if test.message:
        yield from (text(line, DIFF_STYLES[kind]) for kind, line in diff_lines(test.message))
    frames = some(test.trace, MAX_PLACES)
    for index, frame in enumerate(frames.shown):
        function = f", in {one_line(frame.function)}" if frame.function else ""
        where = f"{'Called from' if index else 'At'} {place(frame.file, frame.line)}{function}"
        yield text(where, "dim")
    yield from more(frames, "call")
    if test.output:
        yield text("What it printed:", "dim")
        # The margin keeps a program's output from passing for the report's own words.
        yield from (text(f"│ {line}") for line in clipped(test.output).split("\n"))
