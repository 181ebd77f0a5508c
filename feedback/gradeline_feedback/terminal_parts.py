"""Small pieces that several parts of the terminal report use."""

from collections.abc import Iterator
from typing import Any

from rich.console import RenderableType
from rich.padding import Padding
from rich.rule import Rule
from rich.text import Text

from .sections import Some, State
from .wording import plural, printable

BLANK = Text()
COLOURS: dict[State, str] = {"good": "green", "bad": "red", "warn": "yellow", "idle": "dim"}


def text(content: str, style: str = "") -> Text:
    """Every string reaches the terminal through here, so none is read as markup or a control."""
    return Text(printable(content), style, tab_size=4)


def indented(content: RenderableType, columns: int) -> Padding:
    return Padding.indent(content, columns)


def heading(title: str) -> Iterator[RenderableType]:
    yield BLANK
    yield Rule(text(title, "bold"), style="dim", align="left")


def more(items: Some[Any], noun: str) -> Iterator[RenderableType]:
    if items.more:
        yield text(f"And {plural(items.more, f'more {noun}')}.", "dim")
