"""The test frameworks, which are built once."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from gradeline_sdk import Command, Context, Folder, Limits, Toolchain

from .tools import GXX, Settings, harness_file, shell

PACKAGES = {
    "gtest": "gtest=1.17.0",
    "gtest-core": "gtest=1.17.0",
    "gmock": "gtest=1.17.0",
    "catch2": "catch2=2.13.9",
    "catch3": "catch2=3.12.0",
    "catch3-core": "catch2=3.12.0",
}
BUILD_LIMITS = Limits(memory_mb=3072, disk_mb=1024)
_BEYOND_THE_CORE = re.compile(
    r"_P\b|DEATH|death_test|_EXIT\b|INSTANTIATE|GTEST_(?!SKIP)|##"
    r"|namespace[\s\w=:]{0,200}\btesting\b"
    r"|\btesting\s*::(?!(?:Test|InitGoogleTest|Assertion\w+|internal::(?:Get)?Capture\w+)\b)"
)
"""Whatever might lead to a part of GoogleTest that gtest-core.hpp leaves out."""


@dataclass(frozen=True)
class Kit:
    """A framework, each part of which is built when it is first needed."""

    context: Context
    name: str

    def enough_for(self, texts: Iterable[str]) -> "Kit":
        """The kit whose header compiles these fastest. Its object files link with this one's."""
        if self.name == "gtest" and not any(map(_BEYOND_THE_CORE.search, texts)):
            return replace(self, name="gtest-core")
        return self

    def package(self) -> Folder:
        script = """cd /toolchain; cp -rL include /work/out/; mkdir /work/out/lib; shopt -s nullglob
            for file in lib/lib{gtest,gmock,Catch2}.so*; do cp -L $file /work/out/lib/; done"""
        return self._build(script, toolchain=Toolchain(conda=(PACKAGES[self.name],)))

    def runner(self) -> dict[str, Folder]:
        """The mounts for linking and running: the monitor and the adapter, in one library."""
        adapter = "catch.cpp" if self.name.startswith("catch") else "gtest.cpp"
        script = """shopt -s nullglob; gcc -c -O1 entry.c -o out/entry.o &&
            g++ -std=gnu++17 -w -shared -fPIC -pthread -isystem /mnt/package/include "$1" \\
                monitor.cpp worker.cpp /mnt/package/lib/*.so -o out/librunner.so \\
                -Wl,-rpath,/mnt/package/lib,-z,now -s"""
        headers = ("catch2.hpp", "runner.hpp", "short-chrono.hpp")
        names = (adapter, "entry.c", "monitor.cpp", "worker.cpp", *headers)
        mounts = {"package": self.package()}
        return mounts | {"runner": self._build(script, adapter, names=names, mounts=mounts)}

    def header(self, settings: Settings) -> dict[str, Folder]:
        """The mounts for compiling: the precompiled header, and a list of its macros."""
        script = """cp "$1" out/framework.hpp; cp short-chrono.hpp out/; shift
            set -- "$@" -isystem /mnt/package/include -x c++-header out/framework.hpp
            g++ "$@" -o out/framework.hpp.gch && g++ "$@" -E -dM -o out/macros"""
        name, mounts = f"{self.name}.hpp", {"package": self.package()}
        names = (name, "short-chrono.hpp")
        built = self._build(script, name, *settings.test_flags, names=names, mounts=mounts)
        return mounts | {"header": built}

    def macros(self, settings: Settings) -> dict[str, str]:
        """The directive that defines each macro that a test starts with."""
        done = shell(
            self.context, GXX, "cat /mnt/header/macros", files={}, mounts=self.header(settings)
        )
        lines = re.finditer(r"(?m)^#define (\w+).*", done.stdout.decode())
        return {line[1]: line[0] for line in lines}

    def _build(
        self,
        script: str,
        *arguments: str,
        names: tuple[str, ...] = (),
        mounts: dict[str, Folder] | None = None,
        toolchain: Toolchain = GXX,
    ) -> Folder:
        argv = ("bash", "-c", script, "bash", *arguments)
        command = Command(argv=argv, mounts=mounts or {}, limits=BUILD_LIMITS, toolchain=toolchain)
        return self.context.build(command, {name: harness_file(name) for name in names})
