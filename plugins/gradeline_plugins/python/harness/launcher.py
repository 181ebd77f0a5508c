"""Runs a file as `python FILE` does, and lets it import from any folder of the project."""

import builtins
import os
import sys
from types import CodeType, ModuleType, TracebackType

from . import chance

FOLDER = "/work"


def main() -> None:
    launch(sys.argv[1:])


def launch(words: list[str], code: CodeType | None = None) -> None:
    """`code` is the file's, if it has been compiled already."""
    chance.install()
    path = f"{FOLDER}/{words[0]}"
    home = path.rpartition("/")[0]
    folders = {
        folder: [name[:-3] for name in names if name.endswith(".py")]
        for folder, _, names in os.walk(FOLDER)
    }
    for name in folders[home]:
        # A module that was loaded ahead of need must not hide the student's own.
        if name not in ("__main__", "os"):
            sys.modules.pop(name, None)
    sys.argv = words
    sys.path = [home, *sys.path, *sorted(folders)]
    sys.excepthook = _show
    module = sys.modules["__main__"] = ModuleType("__main__")
    vars(module).update(__file__=path, __builtins__=builtins)
    if "__init__" in folders[home] or words[0].endswith("__main__.py"):
        sys.path.append("/")
        module.__package__ = (home.removeprefix(f"{FOLDER}/")).strip("/").replace("/", ".")
    exec(code or compiled(path, source_of(path)), vars(module))


def source_of(path: str) -> bytes:
    with open(path, "rb") as file:  # noqa: PTH123 - pathlib would slow every start
        return file.read()


def compiled(path: str, source: bytes) -> CodeType:
    return compile(source, path, "exec", dont_inherit=True)


def _show(kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
    while trace and not trace.tb_frame.f_code.co_filename.startswith(f"{FOLDER}/"):
        trace = trace.tb_next
    sys.__excepthook__(kind, error.with_traceback(trace), trace)
