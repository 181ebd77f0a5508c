"""Starts a program whose source the student may not read, and shows errors at their own lines.

It runs in the sandbox, as a program. Beside it lies a file with the bytecode and the line map.
"""

import json
import marshal
import os
import sys
import traceback
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType, TracebackType
from typing import Any

FOLDER = "/work/"


class Importer:
    def __init__(self, bytecode: dict[str, str]) -> None:
        self._bytecode = bytecode

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        place = f"/{name.replace('.', '/')}"
        endings = (f"{place}.py", f"{place}/__init__.py")
        path = next((it for it in self._bytecode if f"/{it}".endswith(endings)), None)
        if path is None or name in sys.stdlib_module_names:
            return None
        spec = ModuleSpec(name, self, origin=path)  # type: ignore[arg-type]
        if path.endswith("/__init__.py"):
            spec.submodule_search_locations = [FOLDER + path.removesuffix("/__init__.py")]
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        self.run(str(module.__spec__ and module.__spec__.origin), module)

    def run(self, path: str, module: ModuleType) -> None:
        module.__file__ = FOLDER + path
        exec(marshal.loads(bytes.fromhex(self._bytecode[path])), vars(module))


def own_frames(stack: traceback.StackSummary, plan: dict[str, Any]) -> traceback.StackSummary:
    kept = traceback.StackSummary()
    for frame in stack:
        path, line = frame.filename.removeprefix(FOLDER), frame.lineno or 0
        if path in plan["lines"]:
            for file, own_line in filter(None, plan["lines"][path][line - 1 : line]):
                source = plan["written"][file].split("\n")[own_line - 1]
                kept.append(traceback.FrameSummary(file, own_line, frame.name, line=source))
        elif frame.filename.startswith(FOLDER) and frame.filename != __file__:
            kept.append(frame)
    return kept


def main() -> None:
    secret = Path(__file__).with_suffix(".json")
    plan = json.loads(secret.read_bytes())
    secret.unlink()

    def show(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        # Without the trace, Python suggests none of the template's names for a misspelled one.
        report = traceback.TracebackException(kind, error, None)
        report.stack = own_frames(traceback.extract_tb(trace), plan)
        print(*report.format(chain=False), sep="", end="", file=sys.stderr)

    sys.excepthook = show
    sys.argv = sys.argv[1:]
    path, importer = sys.argv[0], Importer(plan.pop("bytecode"))
    sys.meta_path.insert(0, importer)
    sys.path[0] = FOLDER + os.path.dirname(path)  # noqa: PTH120
    module = sys.modules["__main__"] = ModuleType("__main__")
    importer.run(path, module)


if __name__ == "__main__":
    main()
