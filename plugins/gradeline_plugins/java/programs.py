"""Finds the classes that have a `main`, and tells how to run them."""

import base64
import io
import zipfile
from collections.abc import Iterator
from pathlib import PurePosixPath

from gradeline_sdk import (
    MEMORY_MB,
    WORK,
    Command,
    Context,
    Program,
    Project,
    Variant,
    declared_toolchain,
)

from . import jvm
from .build import JavaBuild, model_code_names
from .junit import resource_folders
from .relining import relined
from .text import stem, top_level

JAR = ".program.jar"
JVM = (*jvm.EVERY_JVM, *jvm.TESTED_CODE, f"-Xmx{MEMORY_MB}m")
RUNNER = (*JVM, "-cp", f"{jvm.HARNESS}/programs.jar", "gradeline.programs.ProgramRunner")
STARTUP_SECONDS = 0.5
MOST_PROGRAMS = 20


def programs(context: Context, project: Project, build: JavaBuild) -> Iterator[Program]:
    if not (mains := _mains(context, build)):
        return
    mounts = {"harness": jvm.harness(context)}
    if jars := jvm.libraries(context):
        mounts["lib"] = context.store(jars)
    folders = resource_folders(build, {**project.own, **project.provided, **project.data})
    entries = [f"{WORK}/{JAR}", f"{jvm.HARNESS}/api.jar", *(f"{jvm.LIBRARIES}/{it}" for it in jars)]
    class_path = ":".join([*entries, *(f"{WORK}/{folder}" for folder in folders)])
    runner = Command(argv=RUNNER, mounts=mounts, toolchain=declared_toolchain(jvm.HERE))
    files = {JAR: _jar(build, context.find(Variant))}
    for name in mains[:MOST_PROGRAMS]:
        file, dotted = build.classes[name].file, name.replace("$", ".")
        yield Program(
            names=(dotted, dotted.rpartition(".")[2], file, PurePosixPath(file).name, stem(file)),
            command=runner.model_copy(update={"argv": (*JVM, "-cp", class_path, name)}),
            files=files,
            overhead_mb=jvm.JVM_OVERHEAD_MB,
            startup_seconds=STARTUP_SECONDS,
            runner=runner,
            entry=(class_path, name),
        )


def _mains(context: Context, build: JavaBuild) -> list[str]:
    """The likeliest first. If a `main` has the wrong form, the JVM tells the student how."""
    classes = {
        name: facts
        for name, facts in build.classes.items()
        if name in build.code_classes or facts.file not in build.sources
    }
    declaring = {name for name, facts in classes.items() if "main" in facts.methods}
    if not declaring:
        return []
    # An instance main of an abstract class can only be started through an heir.
    abstract = {name for name in declaring if not classes[name].standalone}
    heirs = {name for name, facts in classes.items() if abstract.intersection(facts.supertypes)}
    used = {
        other
        for name, facts in classes.items()
        for other in facts.uses
        if top_level(other) != top_level(name)
    }
    expected = model_code_names(context.model)

    def unlikeliness(name: str) -> tuple[object, ...]:
        facts, simple = classes[name], name.rpartition(".")[2]
        is_own = facts.file in build.sources
        return (
            is_own,
            simple not in expected,
            name in used,
            simple != "Main",
            -len(facts.uses),
            name,
        )

    return sorted(declaring | heirs, key=unlikeliness)


def _jar(build: JavaBuild, variant: Variant | None) -> bytes:
    """One file, as the working folder is filled again for each run."""
    jar = io.BytesIO()
    with zipfile.ZipFile(jar, "w") as writer:
        for name, facts in build.classes.items():
            entry = zipfile.ZipInfo(f"{name.replace('.', '/')}.class")
            code = base64.b64decode(facts.code)
            if variant and facts.file in variant.lines:
                code = relined(code, variant.lines[facts.file])
            writer.writestr(entry, code)
    return jar.getvalue()
