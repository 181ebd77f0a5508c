"""Finds the classes that have a `main`, and tells how to run them."""

import base64
from collections.abc import Iterator

from gradeline_sdk import MEMORY_MB, Command, Context, Program, Project, declared_toolchain

from . import jvm
from .build import JavaBuild


def programs(context: Context, project: Project, build: JavaBuild) -> Iterator[Program]:
    for name in (name for name, facts in build.classes.items() if "main" in facts.methods):
        argv = (*jvm.EVERY_JVM, "-ea", f"-Xmx{MEMORY_MB}m", name)
        yield Program(
            names=(name,),
            command=Command(argv=argv, toolchain=declared_toolchain(jvm.HERE)),
            files={
                f"{name.replace('.', '/')}.class": base64.b64decode(facts.code)
                for name, facts in build.classes.items()
            },
            overhead_mb=jvm.JVM_OVERHEAD_MB,
        )
