"""The compilers, their flags, and the way to run them."""

import shlex
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

from gradeline_sdk import (
    Budget,
    Command,
    Completed,
    Context,
    Ending,
    Files,
    Folder,
    Frozen,
    Limits,
    Options,
    Toolchain,
    declared_toolchain,
)
from pydantic import Field

from .layout import CODE

HERE = Path(__file__).parent
GXX = Toolchain(conda=("gxx=15.2.0", "binutils=2.45", "mold=2.40.4"))
CPPCHECK = Toolchain(conda=("cppcheck=2.20.1",))
LIMITS = Limits(memory_mb=1536, disk_mb=256)
BUDGET = Budget(cpu_seconds=60, output_mb=16)
QUICK_BUDGET = Budget(cpu_seconds=10, output_mb=16)
MADE = ("*.out", "*.gcno")
SANITIZER_MB = 512
SANITIZER_SETTINGS = {
    # Finding leaks takes ptrace, which no sandbox allows.
    "ASAN_OPTIONS": "detect_leaks=0:symbolize=0:handle_segv=0:handle_sigbus=0:handle_sigfpe=0"
    ":use_sigaltstack=0:quarantine_size_mb=32:print_legend=0:allocator_may_return_null=1",
    "UBSAN_OPTIONS": "print_stacktrace=1:symbolize=0",
}
EVERY_COMPILE = (
    *("-pipe", "-g1", "-fno-pie", "-D_REENTRANT", "-fdiagnostics-plain-output"),
    *("-Dno_profile_instrument_function=unused",),
    "-D__no_profile_instrument_function__=unused",
)
NOTED = ("-ftest-coverage", f"-fprofile-filter-files=^{CODE}/")
"""Has gcov's notes written, which say what there is to cover."""
COUNTED = (*NOTED, "-fprofile-arcs", "-fprofile-info-section=gcov_info")
"""The counters are read from memory, so no file that a test writes can stand in for them."""

Flag = Annotated[str, Field(pattern=r"^-[DUOWfwlp]\S*$")]


class CompileOptions(Options):
    flags: tuple[Flag, ...] = ()
    """More options for gcc, such as `-DNDEBUG`, `-O2`, `-Wextra` or `-Werror`."""
    sanitizers: tuple[Literal["address", "undefined"], ...] = ()
    """Checks that stop a test at a bad memory access, or at undefined behaviour."""


class COptions(CompileOptions):
    standard: Literal["c89", "c99", "c11", "c17", "c23"] = "c17"
    """The version of C. GNU's extensions and POSIX are there too."""


class CppOptions(CompileOptions):
    standard: Literal["c++11", "c++14", "c++17", "c++20", "c++23"] = "c++20"
    """The version of C++. GNU's extensions and POSIX are there too."""


class Settings(Frozen):
    """The options of either compile step."""

    standard: str
    flags: tuple[str, ...]
    sanitizers: tuple[str, ...]

    @property
    def is_c(self) -> bool:
        return "++" not in self.standard

    @property
    def toolchain(self) -> Toolchain:
        return declared_toolchain(HERE) if self.is_c else GXX

    @property
    def compiler(self) -> str:
        return "gcc" if self.is_c else "g++"

    @property
    def plain(self) -> "Settings":
        """Sanitizers and optimisers add and remove branches, so coverage is measured without."""
        flags = tuple(flag for flag in self.flags if not flag.startswith("-O"))
        return Settings(standard=self.standard, flags=flags, sanitizers=())

    @property
    def sanitizing(self) -> tuple[str, ...]:
        chosen = tuple(f"-fsanitize={name}" for name in self.sanitizers)
        return (*chosen, "-fno-sanitize-recover=all") if chosen else ()

    @property
    def overhead_mb(self) -> int:
        return 32 + (SANITIZER_MB if "address" in self.sanitizers else 0)

    @property
    def code_flags(self) -> tuple[str, ...]:
        standard = f"-std=gnu{self.standard[1:]}"
        return (standard, *EVERY_COMPILE, "-Wall", *self.sanitizing, *self.flags)

    @property
    def test_flags(self) -> tuple[str, ...]:
        """The frameworks need C++17. Only macros carry over, as optimising tests gains nothing."""
        standard = "c++17" if self.is_c else max(self.standard, "c++17")
        macros = (flag for flag in self.flags if flag.startswith(("-D", "-U")))
        lenient = ("-fpermissive",) if self.is_c else ()
        return (f"-std=gnu{standard[1:]}", *EVERY_COMPILE, *lenient, *self.sanitizing, *macros)

    @property
    def link_flags(self) -> tuple[str, ...]:
        libraries = (flag for flag in self.flags if flag.startswith(("-l", "-fopenmp")))
        fixed = ("-no-pie", "-fno-use-linker-plugin", "-pthread", "-lgcov", "-lm")
        return (*fixed, *self.sanitizing, *libraries)


def shell(
    context: Context,
    toolchain: Toolchain,
    script: str,
    *arguments: str,
    files: Files,
    mounts: dict[str, Folder] | None = None,
    stdin: bytes = b"",
) -> Completed:
    """Runs tools that only read code, and collects what they leave in `out/`."""
    command = _bash(toolchain, mounts or {}, script, *arguments)
    return context.run(command, files, stdin=stdin, budget=BUDGET, collect=MADE)


def quick_shell(
    context: Context,
    toolchain: Toolchain,
    script: str,
    *arguments: str,
    files: Files,
    mounts: dict[str, Folder],
) -> Completed | None:
    """As `shell`, in a sandbox that was started ahead of need. None if it is no quick job."""
    waiting = _bash(toolchain, mounts, "echo; read; . /work/job")
    job = f"set -- {shlex.join(arguments)}; {script}"
    with closing(context.start(waiting, warm=True)) as process:
        process.put({**files, "job": job.encode()})
        process.allow(QUICK_BUDGET)
        process.close_input()
        lines = []
        while isinstance(said := process.read_line(), bytes):
            lines.append(said)
        if not isinstance(said, Ending) or said.limit:
            return None
        return Completed(
            exit_code=said.exit_code,
            stdout=b"".join(lines),
            stderr=said.stderr,
            cpu_seconds=process.cpu_seconds(),
            files=dict(process.get(MADE)),
        )


def _bash(toolchain: Toolchain, mounts: dict[str, Folder], script: str, *arguments: str) -> Command:
    return Command(
        argv=("bash", "-c", f"mkdir out; {script}", "bash", *arguments),
        env={"LC_ALL": "C"},
        mounts=mounts,
        limits=LIMITS,
        toolchain=toolchain,
    )


@cache
def harness_file(name: str) -> bytes:
    return (HERE / "harness" / name).read_bytes()
