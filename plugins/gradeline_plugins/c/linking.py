"""Links programs, and executables of tests."""

import re
import shlex
from collections.abc import Container, Mapping, Sequence

from gradeline_sdk import Completed, Context, Finding, Frozen, ToolFailure

from .chance import seeding, seeding_mounts
from .compiler import Unit
from .diagnostics import Place, explain, place_in, readable
from .kits import Kit
from .text import Text
from .tools import GXX, Settings, shell

ABSENT_BYTES = 65536
"""The room for each undefined symbol, as in worker.cpp. It is a whole page on every machine."""
_REPORTED = "{} -o out/linked.out -Wl,--no-demangle 2>log; ended=$?; cat log; c++filt -i <log >&2"
_REPORTED += "; exit $ended"
_BY_MOLD = "{} -o out/linked.out -fuse-ld=mold -Wl,--no-fork,--threads=1,--fatal-warnings"
_BY_MOLD += " 2>/dev/null && exit"
"""It is the faster linker. Whatever it refuses or warns of, such as the executable stack that a
nested function needs, goes to GNU's, whose complaints are read here."""
_COMPLAINT = re.compile(r"(undefined reference to|multiple definition of) `(.+?)'(?:;|$| follow)")
_KEPT_TO_THE_CODE = ("main", "_ZN7testing*", "_ZNK7testing*", "_ZN5Catch*", "_ZNK5Catch*")


class LinkError(Frozen):
    symbol: str
    name: str
    """As the source spells it."""
    undefined: bool
    place: Place | None

    def finding(self, fallback: str, texts: Mapping[str, Text]) -> Finding:
        kind = "undefined reference to" if self.undefined else "multiple definition of"
        message = f"{kind} '{self.name}'"
        place = self.place if self.place and self.place.file in texts else None
        return Finding(
            file=place.file if place else fallback,
            line=place.line if place else None,
            severity="error",
            rule="link",
            message=message,
            explanation=explain("linker", message),
            source_line=texts[place.file].line(place.line)[:1000] if place else "",
        )


class Linked(Frozen):
    executable: bytes | None
    errors: tuple[LinkError, ...] = ()
    absent: tuple[str, ...] = ()
    """The names that an executable of tests lacks, by their number."""


def link_program(
    context: Context, settings: Settings, main: Unit, others: Sequence[Unit]
) -> Linked:
    """If all the files don't link together, it takes only those that `main` needs."""
    files = {"main.o": main.code} | _numbered("code", others)
    names, defined = " ".join(list(files)[1:]), _defined([main, *others])
    whole = _program(settings, f"main.o {names}", defined)
    steps = [
        _BY_MOLD.format(whole),
        f"{whole} -o out/linked.out 2>/dev/null && exit",
        f"ar rcs code.a {names}",
        _REPORTED.format(_program(settings, "main.o code.a", defined)),
    ]
    mounts = seeding_mounts(context, settings.toolchain)
    return _linked(shell(context, settings.toolchain, "; ".join(steps), files=files, mounts=mounts))


def linking_alone(settings: Settings) -> str:
    """A script that tries to link the one object file in `out/`."""
    link = _program(settings, "out/*.out", ())
    # Reading gcc's own library is a third of the work, and few C programs need it.
    lean = [f"{link} -nodefaultlibs -lpthread -lc"] if settings.is_c else []
    return "; ".join(map(_BY_MOLD.format, [*lean, link]))


def _program(settings: Settings, objects: str, defined: Container[str]) -> str:
    # Each run would load the libraries of maths and threads. C++ needs them without naming them.
    sparing = "-Wl,--as-needed" if settings.is_c else ""
    flags = shlex.join(settings.link_flags)
    return f"{settings.compiler} {objects} {seeding(defined)} {sparing} {flags}"


def link_tests(kit: Kit, settings: Settings, tests: Sequence[Unit], code: Sequence[Unit]) -> Linked:
    """What is undefined gets an address that can't be touched, so only a test that does fails."""
    libraries = _numbered("code", [unit for unit in code if "main" not in unit.symbols])
    programs = _numbered("program", [unit for unit in code if "main" in unit.symbols])
    objects = _numbered("test", tests)
    # The code can't replace a part of the framework, nor a function that the runner calls.
    hiding = shlex.join(f"--localize-symbol={pattern}" for pattern in _KEPT_TO_THE_CODE)
    steps = [
        f"ar rcs {archive} {' '.join(members)}"
        + (f"; objcopy -w {hiding} {archive}" if members else "")
        for archive, members in (("code.a", libraries), ("programs.a", programs))
    ]
    seen: set[str] = set()
    for name, unit in zip(objects, tests, strict=True):
        # Files of tests are often meant to be separate programs, with helpers of one name.
        if repeated := seen.intersection(unit.symbols):
            steps.append(shlex.join(["objcopy", *(f"-L{symbol}" for symbol in repeated), name]))
        seen.update(unit.symbols)
    link = (
        f"g++ /mnt/runner/entry.o {' '.join(objects)} $(echo *.s) "
        "-Wl,--whole-archive code.a -Wl,--no-whole-archive programs.a "
        "-Wl,--exclude-libs,code.a:programs.a,--allow-multiple-definition,--wrap=main "
        "/mnt/runner/librunner.so /mnt/package/lib/*.so -Wl,-rpath,/mnt/package/lib "
        f'{seeding(_defined([*tests, *code]))} {shlex.join(settings.link_flags)} "$@"'
    )
    script = "; ".join(["shopt -s nullglob", *steps, _BY_MOLD.format(link), _REPORTED.format(link)])
    files, mounts = objects | libraries | programs, kit.runner() | seeding_mounts(kit.context, GXX)
    first = _linked(shell(kit.context, GXX, script, files=files, mounts=mounts))
    if first.executable:
        return first
    # A test may declare a C function itself, without extern "C".
    in_c = _defined(code) if settings.is_c else set()
    aliases = {
        it.symbol: name for it in first.errors if (name := it.name.partition("(")[0]) in in_c
    }
    errors = [error for error in first.errors if error.symbol not in aliases]
    absent = {error.symbol: error.name for error in errors}
    renames = [f"-Wl,--defsym={symbol}={name},-u,{name}" for symbol, name in aliases.items()]
    files["absent.s"] = _placeholders(list(absent)).encode()
    second = _linked(shell(kit.context, GXX, script, *renames, files=files, mounts=mounts))
    return Linked(executable=second.executable, errors=tuple(errors), absent=tuple(absent.values()))


def _defined(units: Sequence[Unit]) -> set[str]:
    return {symbol for unit in units for symbol in unit.symbols}


def _numbered(kind: str, units: Sequence[Unit]) -> dict[str, bytes]:
    return {f"{kind}{number}.o": unit.code for number, unit in enumerate(units)}


def _placeholders(symbols: Sequence[str]) -> str:
    def label(name: str) -> str:
        return f'.globl "{name}"\n"{name}":'

    lines = ['.section .note.GNU-stack,""', ".bss", f".balign {ABSENT_BYTES}"]
    lines += [label("gradeline_absent"), *(f"{label(it)} .skip {ABSENT_BYTES}" for it in symbols)]
    return "\n".join([*lines, label("gradeline_absent_end"), ""])


def _linked(done: Completed) -> Linked:
    if not done.exit_code and not done.limit:
        return Linked(executable=done.files["out/linked.out"])
    raw, spelled = (it.decode(errors="replace").splitlines() for it in (done.stdout, done.stderr))
    errors = [
        LinkError(
            symbol=symbol[2],
            name=readable(name[2]),
            undefined=symbol[1].startswith("undefined"),
            place=place_in(line),
        )
        for line, plain in zip(raw, spelled, strict=False)
        if (symbol := _COMPLAINT.search(line)) and (name := _COMPLAINT.search(plain))
    ]
    if done.limit:
        raise ToolFailure(
            "The linker ran out of time or memory. Look for a huge array.", "\n".join(spelled[-20:])
        )
    return Linked(executable=None, errors=tuple(dict.fromkeys(errors)))
