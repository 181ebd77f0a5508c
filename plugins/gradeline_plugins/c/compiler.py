"""Compiles one file, in a sandbox that holds nothing but code."""

import re
from collections.abc import Sequence

from gradeline_sdk import Completed, Context, Files, Folder, Frozen, Toolchain, digest

from .chance import seeding_mounts
from .diagnostics import Problem, problems_in
from .kits import Kit
from .layout import CODE
from .tools import GXX, Settings, quick_shell, shell
from .tree import UNITS, has_suffix

_SCRIPT = """name=$1; shift; "$@" -c -o out/$name.out &&
    nm --defined-only --extern-only --portability out/$name.out"""
TOO_HARD = "The compiler ran out of time or memory on this file. Look for a huge array, or for a "
TOO_HARD += "template or an #include that never ends."
_NEEDS_ALL_OF_CHRONO = re.compile(r"\b(chrono|v?format(_to|ter)?)\b")
"""Catch2 includes it for a test, where the precompiled header has only a part."""
TOTAL_SECONDS = 180
TOO_MANY = f"The files before this one used up the compiler's {TOTAL_SECONDS} seconds. "
TOO_MANY += "Leave out those that you don't need."


class Unit(Frozen):
    """An object file."""

    path: str
    code: bytes
    notes: dict[str, bytes]
    """gcov's, by file name."""
    symbols: tuple[str, ...]
    """What it defines, other than inline functions and templates."""


class Attempt(Frozen):
    unit: Unit | None
    problems: tuple[Problem, ...]
    overran: bool = False
    executable: bytes | None = None


class Compiler:
    """Compiles one step's files, within one allowance of CPU time."""

    def __init__(self, context: Context, settings: Settings) -> None:
        self._context, self._settings = context, settings
        self._spent_seconds = 0.0

    def code(self, path: str, files: Files, flags: Sequence[str]) -> Attempt:
        return self._run(path, self._settings.toolchain, self._argv(path, flags), files, {}, "")

    def program(self, path: str, files: Files, flags: Sequence[str], linking: str) -> Attempt:
        """As `code`, and then it tries the script `linking` in the same sandbox."""
        toolchain = self._settings.toolchain
        done = quick_shell(
            self._context,
            toolchain,
            f"{_SCRIPT} || exit; {linking}; rm -f out/linked.out",
            _object_name(path, ""),
            *self._argv(path, flags),
            files=files,
            mounts=seeding_mounts(self._context, toolchain),
        )
        return self._attempt(path, done) if done else self.code(path, files, flags)

    def _argv(self, path: str, flags: Sequence[str]) -> tuple[str, ...]:
        """A header is compiled as if a source file included it."""
        settings, source = self._settings, f"{CODE}/{path}"
        language = ("-x", "c" if settings.is_c else "c++")
        lenient = ("-fpermissive",) if not settings.is_c and path.endswith(".c") else ()
        given = (source,) if has_suffix(path, UNITS) else ("-w", "-include", source, "/dev/null")
        return (settings.compiler, *settings.code_flags, *flags, *lenient, *language, *given)

    def test(self, kit: Kit, path: str, text: str, files: Files, flags: Sequence[str]) -> Attempt:
        """The text comes on standard input, so no header can #include, #embed or .incbin it."""
        argv = ("g++", *self._settings.test_flags, *flags, "-isystem", "/mnt/package/include")
        argv += ("-include", "/mnt/header/framework.hpp")
        if kit.name.startswith("catch") and _NEEDS_ALL_OF_CHRONO.search(text):
            argv += ("-include", "chrono")
        argv += ("-w", "-x", "c++", "-")
        kit = kit.enough_for([text, *(it.decode() for it in files.values())])
        return self._run(path, GXX, argv, files, kit.header(self._settings), text)

    def _run(
        self,
        path: str,
        toolchain: Toolchain,
        argv: Sequence[str],
        files: Files,
        mounts: dict[str, Folder],
        text: str,
    ) -> Attempt:
        if self._spent_seconds > TOTAL_SECONDS:
            return _overrun(TOO_MANY)
        done = shell(
            self._context,
            toolchain,
            _SCRIPT,
            _object_name(path, text),
            *argv,
            files=files,
            mounts=mounts,
            stdin=text.encode(),
        )
        return self._attempt(path, done)

    def _attempt(self, path: str, done: Completed) -> Attempt:
        self._spent_seconds += done.cpu_seconds
        return _overrun(TOO_HARD) if done.limit else _read(path, done)


def _object_name(path: str, text: str) -> str:
    return digest({path: text.encode()})[:16]


def _overrun(message: str) -> Attempt:
    problem = Problem(severity="error", message=message, places=())
    return Attempt(unit=None, problems=(problem,), overran=True)


def _read(path: str, done: Completed) -> Attempt:
    problems = problems_in(done.stderr)
    if done.exit_code:
        if not any(problem.severity == "error" for problem in problems):
            message = done.stderr.decode(errors="replace").strip()
            problems.append(Problem(severity="error", message=message, places=()))
        return Attempt(unit=None, problems=tuple(problems))
    made = {
        name.removeprefix("out/"): it for name, it in done.files.items() if name.startswith("out/")
    }
    executable = made.pop("linked.out", None)
    symbols = (line.split() for line in done.stdout.decode(errors="replace").splitlines())
    unit = Unit(
        path=path,
        code=next(content for name, content in made.items() if name.endswith(".out")),
        notes={name: content for name, content in made.items() if name.endswith(".gcno")},
        symbols=tuple(name for name, kind, *_ in symbols if kind in "TDBR"),
    )
    return Attempt(unit=unit, problems=tuple(problems), executable=executable)
