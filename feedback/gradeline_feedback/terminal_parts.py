"""Small pieces that several parts of the terminal report use."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.rule import Rule
from rich.segment import Segment
from rich.text import Text

from .sections import Some, State
from .wording import plural, printable

BLANK = Text()
COLOURS: dict[State, str] = {"good": "green", "bad": "red", "warn": "yellow", "idle": "dim"}


def text(content: str, style: str = "") -> Text:
    """Every string reaches the terminal through here, so none is read as markup or a control."""
    return Text(printable(content), style, tab_size=4)


@dataclass(frozen=True)
class Indented:
    """Unlike rich's Padding, it leaves no spaces at the ends of lines."""

    content: RenderableType
    columns: int

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        narrower = options.update_width(max(1, options.max_width - self.columns))
        for line in console.render_lines(self.content, narrower, pad=False):
            if any(segment.text for segment in line):
                yield from (Segment(" " * self.columns), *line)
            yield Segment.line()


def heading(title: str) -> Iterator[RenderableType]:
    yield BLANK
    yield Rule(text(title, "bold"), style="dim", align="left")


def more(items: Some[Any], noun: str) -> Iterator[RenderableType]:
    if items.more:
        yield text(f"And {plural(items.more, f'more {noun}')}.", "dim")
