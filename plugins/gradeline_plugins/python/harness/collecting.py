"""Has pytest find the tests of a module that is already loaded, and names them."""

import inspect
import unittest
from collections import Counter
from collections.abc import Container, Iterator
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest

from .importing import Importer
from .outline import summary
from .places import DOCTESTS, HIDDEN, REFERENCE

MODULE_SET_UPS = {"setup_module", "setUpModule"}
CLASS_SET_UPS = {"setup_class", "setUpClass"}


class Loaded(pytest.Module):
    module_object: ModuleType

    def _getobj(self) -> ModuleType:
        return self.module_object


class Doctest(pytest.Item):
    test: Any

    def runtest(self) -> None:
        import doctest

        if all(example.options.get(doctest.SKIP) for example in self.test.examples):
            pytest.skip("All of its examples are skipped.")
        try:
            doctest.DebugRunner(verbose=False, optionflags=doctest.ELLIPSIS).run(self.test)
        except doctest.UnexpectedException as surprise:
            raise surprise.exc_info[1] from None
        except doctest.DocTestFailure as failure:
            wanted, got = (it.rstrip() or "nothing" for it in (failure.example.want, failure.got))
            message = f">>> {failure.example.source.strip()}\nExpected: {wanted}\nGot: {got}"
            if wanted.split() == got.split():
                message += "\nThey differ only in spaces or blank lines. Look at the ends of lines."
            raise AssertionError(message) from None

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


def collect(
    session: pytest.Session, unit: str, module: ModuleType, facts: dict[str, Any]
) -> dict[str, pytest.Item]:
    """By id. The cases of a test are numbered, as their arguments may differ from run to run."""
    node = Loaded.from_parent(session, path=Path(str(module.__file__)))
    node.module_object = module
    named = {name.partition("/")[0] for name in facts["tests"]}
    items: dict[str, pytest.Item] = {}
    cases: Counter[str] = Counter()
    for item in _items(node) if named - {"doctest"} else ():
        parts = [getattr(it, "originalname", it.name) for it in item.listchain()[2:]]
        if facts["role"] == "tests" or parts[0] in named:
            id = "/".join([unit, *parts])
            cases[id] += 1
            items[f"{id}/{cases[id]}" if hasattr(item, "callspec") else id] = item
    if "doctest" in named:
        items |= {f"{unit}/doctest/{it.name}": it for it in _doctests(node, module)}
    return items


def load_conftests(
    session: pytest.Session, importer: Importer, modules: Container[str], key: str
) -> None:
    """Only the instructor's may have hooks. A student's gives fixtures to their own tests."""
    folders = [key[:at] for at, mark in enumerate(key) if mark == "/"]
    for place in (f"{folder}/conftest" for folder in folders):
        if f"{place}.py" in modules and not session.config.pluginmanager.has_plugin(place):
            plugin = ModuleType(place)
            for name, value in vars(importer.load(place)).items():
                is_hook = name.startswith("pytest_") and name != "pytest_generate_tests"
                if not name.startswith("__") and (key.startswith(REFERENCE) or not is_hook):
                    setattr(plugin, name, value)
            session.config.pluginmanager.register(plugin, place)


def _items(collector: pytest.Collector) -> Iterator[pytest.Item]:
    for node in collector.collect():
        if isinstance(node, pytest.Item):
            yield node
        else:
            yield from _items(node)


def _doctests(node: Loaded, module: ModuleType) -> Iterator[Doctest]:
    import doctest  # Few suites need it, and it brings the debugger along.

    parser, texts = doctest.DocTestParser(), vars(module).get(DOCTESTS, {})
    moved = [parser.get_doctest(text, vars(module), name, None, 0) for name, text in texts.items()]
    for test in moved or doctest.DocTestFinder().find(module, "module"):
        if test.examples:
            item = Doctest.from_parent(node, name=test.name.removeprefix("module."))
            item.test = test
            yield item


def planned(id: str, item: pytest.Item, file_group: str) -> dict[str, object]:
    if isinstance(item, Doctest):
        name, docstring = f"doctest of {item.name}", item.test.docstring
    else:
        name, docstring = item.name, getattr(item, "obj").__doc__  # noqa: B009
    weight, hint = (item.get_closest_marker(it) for it in ("weight", "hint"))
    owner = item.getparent(pytest.Class)
    described = summary(str(hint.args[0] if hint else docstring or ""))
    return {
        "id": id,
        "name": name,
        "group": owner.name if owner else file_group,
        "hint": described or getattr(item, "originalname", item.name),
        "weight": max(float(weight.args[0]), 0) if weight else 1,
    }


def sharer(item: pytest.Item) -> object:
    """What a reference test declares that it shares its set-up with. By default, only itself."""
    if not isinstance(item, pytest.Function):
        return item
    scopes = {
        definition.scope
        for definitions in item._fixtureinfo.name2fixturedefs.values()
        for definition in definitions
        if inspect.unwrap(definition.func).__code__.co_filename.startswith(HIDDEN)
    }
    if scopes - {"function", "class"} or MODULE_SET_UPS & vars(item.module).keys():
        return item.module
    ancestors = set(item.cls.__mro__ if item.cls else ()) - {unittest.TestCase}
    declares = "class" in scopes or any(CLASS_SET_UPS & vars(it).keys() for it in ancestors)
    return item.cls if declares and item.cls else item
