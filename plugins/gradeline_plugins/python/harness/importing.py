"""Imports the project's modules from bytecode, and keeps them from replacing a library's."""

import builtins
import importlib
import marshal
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from types import CodeType, ModuleType
from typing import Any

from .places import FOLDER, REFERENCE, WORK, Places, filename, full_name, last_name, parent
from .tolerance import Names

LIBRARY_PATH = list(sys.path)
NEVER_REPLACED = {"pytest", "_pytest", "unittest", "doctest", "os", *sys.builtin_module_names}
ROOT = WORK.rstrip("/")


@cache
def is_library(name: str) -> bool:
    return name in sys.stdlib_module_names or bool(PathFinder.find_spec(name, LIBRARY_PATH))


class Importer:
    """A finder and a loader. Each file is one module, by however many names it is imported."""

    def __init__(
        self,
        modules: Mapping[str, Any],
        expected: Sequence[str],
        loading: Callable[[str], AbstractContextManager[None]],
    ) -> None:
        self._modules, self._expected, self._loading = modules, expected, loading
        self._places = Places(modules)
        self._loaded: dict[str, ModuleType] = {}
        self._import = builtins.__import__

    def install(self) -> None:
        sys.meta_path.insert(0, self)
        builtins.__import__ = self._import_for
        # For the interpreters that multiprocessing starts.
        folders = sorted(it for it in self._places.folders if f"{it}/".startswith(WORK))
        sys.path += [f"/{folder}" for folder in folders]

    def load(self, place: str) -> ModuleType:
        """By its short name if that is free, as when it is run from its own folder."""
        name = last_name(place)
        if name == "__init__":
            return self.load(parent(place))
        is_free = self._usual(name) == place and name not in sys.modules
        return importlib.import_module(name if is_free else full_name(place))

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        package, _, last = name.rpartition(".")
        if package:
            folder = place_of_module(sys.modules.get(package))
            place = self._places.child(folder, last) if folder else None
        elif name[:1] == "_" and name[1:] in self._places.folders:
            place = name[1:]
        elif is_library(name):
            return self._library_spec(name)
        else:
            place = self._usual(name)
        if place is None:
            return None
        key = self._places.key(place)
        origin = key and FOLDER + key.partition("/")[2]
        spec = ModuleSpec(name, self, origin=origin, loader_state=place)  # type: ignore[arg-type]
        spec.has_location = bool(key)
        if self._places.is_package(place):
            spec.submodule_search_locations = [FOLDER + place.partition("/")[2]]
        return spec

    def _library_spec(self, name: str) -> ModuleSpec | None:
        """Keeps Python's own search from the project's folders, which are on the path too."""
        if name in sys.builtin_module_names or not self._places.find(name, WORK):
            return None
        if spec := PathFinder.find_spec(name, LIBRARY_PATH):
            return spec
        raise ModuleNotFoundError(f"No module named {name!r}", name=name)

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        place = place_of_module(module)
        first = self._loaded.get(place, module)
        if first is not module and sys.modules.get(first.__name__) is first:
            sys.modules[module.__name__] = first
            return
        self._loaded[place] = module
        if not (key := self._places.key(place)):
            return
        if not self._places.is_package(place):
            module.__package__ = full_name(parent(place))
        if self._modules[key]["role"] == "tests":
            vars(module)["__builtins__"] = Names(vars(module))
        with self._loading(key):
            exec(self._code(key), vars(module))

    def get_code(self, name: str) -> CodeType:
        """For runpy."""
        spec = self.find_spec(name)
        return self._code((spec and self._places.key(spec.loader_state)) or "")

    def _code(self, key: str) -> CodeType:
        if problem := self._modules[key]["problem"]:
            where = (filename(key), problem["line"], problem["column"], None)
            raise SyntaxError(problem["message"], where)
        code: CodeType = marshal.loads(bytes.fromhex(self._modules[key]["bytecode"]))
        return code

    def _usual(self, name: str) -> str | None:
        """What a name means where the importer is not known."""
        if is_library(name):
            return None
        return self._places.find(name, WORK) or self._places.find(name, REFERENCE)

    def _meant(self, name: str, importer: str, inner: Sequence[str]) -> str | None:
        """What a name means to one of the project's modules. None is a library's."""
        find, near = self._places.find, parent(importer)
        if name in NEVER_REPLACED:
            return None
        is_expected = name in self._expected
        own = find(name, WORK, near)
        if importer.startswith(REFERENCE):
            if helper := find(name, REFERENCE, near):
                return own if own and is_expected and not self._places.key(helper) else helper
            may_replace = is_expected
        else:
            is_beside = parent(own or "") == near and f"{near}/__init__" not in self._places.files
            may_replace = own != importer and (is_expected or is_beside)
        if is_library(name):
            return own if may_replace and own and self._places.key(own) else None
        # An upload loses the folder that encloses it, which may have been its package.
        was_root = any(self._places.child(ROOT, it) for it in inner)
        return own or (ROOT if was_root or (is_expected and self._places.key(ROOT)) else None)

    def _import_for(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        spec = globals.get("__spec__") if globals else None
        if not level and spec and spec.loader is self:
            top, *rest = name.split(".")
            place = self._meant(top, spec.loader_state, rest[:1] or fromlist or ())
            if place and place != self._usual(top):
                module = self._import(".".join([full_name(place), *rest]), {}, {}, fromlist or ())
                if place == ROOT:
                    sys.modules[top] = sys.modules[full_name(place)]
                return module if fromlist else sys.modules[full_name(place)]
        return self._import(name, globals, locals, fromlist or (), level)


def place_of_module(module: object) -> str:
    """Empty unless it is one of the project's."""
    spec = getattr(module, "__spec__", None)
    return spec.loader_state if spec and isinstance(spec.loader, Importer) else ""
