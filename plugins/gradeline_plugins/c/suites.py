"""Builds an executable for each framework that some tests use."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from gradeline_sdk import Context, Frozen

from .compiler import Unit
from .kits import Kit
from .linking import Linked, link_tests
from .outline import Declared, shared_suites
from .repair import Cut, Repaired
from .text import Text
from .tools import Settings
from .tree import Tree

PARTS = {"gtest": "gmock", "catch3-core": "catch3"}
"""A part of a framework compiles faster than the whole, but one executable has one of them."""


class Suite(Frozen):
    framework: str
    linked: Linked
    declared: tuple[Declared, ...]
    cuts: tuple[Cut, ...]
    compiled: dict[str, bool]
    """Whether each source file did so in full."""
    notes: dict[str, bytes]
    own_main: bool
    shared: tuple[str, ...]
    """The groups whose tests share a set-up."""


def by_framework(
    context: Context, tests: Tree, paths: Iterable[str]
) -> Iterator[tuple[Kit, list[str], list[Text]]]:
    """A source file that uses no framework is a helper, and joins every executable."""
    needs = {path: tests.framework(path) for path in tests.roots(paths)}
    for part, whole in PARTS.items():
        if whole in needs.values():
            needs = {path: whole if name == part else name for path, name in needs.items()}
    for framework in sorted({name for name in needs.values() if name}):
        kit = Kit(context, framework)
        chosen = [path for path, name in needs.items() if name in (framework, None)]
        texts = [tests.texts[path] for path in sorted(tests.reached(chosen))]
        # Such a file is there to compile the framework itself, which is done already.
        chosen = [
            path for path in chosen if any(tests.texts[it].items for it in tests.reached([path]))
        ]
        yield kit, chosen, texts


def build_suites(
    context: Context,
    settings: Settings,
    tests: Tree,
    paths: Iterable[str],
    code: Callable[[], Sequence[Unit]],
    compile: Callable[[Kit, str], Repaired],
) -> Iterator[Suite]:
    for kit, chosen, texts in by_framework(context, tests, paths):
        files = {path: compile(kit, path) for path in chosen}
        units = [file.unit for file in files.values() if file.unit]
        yield Suite(
            framework=kit.name,
            linked=link_tests(kit, settings, units, code()) if units else Linked(executable=None),
            declared=tuple(test for file in files.values() for test in file.declared),
            cuts=tuple(cut for file in files.values() for cut in file.cuts),
            compiled={path: not file.cuts for path, file in files.items()},
            notes={name: notes for unit in units for name, notes in unit.notes.items()},
            own_main=any(text.mains and "RUN_ALL_TESTS" in text.words for text in texts),
            shared=tuple(name for text in texts for name in shared_suites(text)),
        )
