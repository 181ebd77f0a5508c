"""PIT with its default mutators, on the Java plugin's own JDK and JUnit."""

import os
from pathlib import Path
from xml.etree import ElementTree

from gradeline_pipeline.plugins.installed import installed_plugins
from gradeline_sandbox import install, install_jars
from gradeline_sdk import Files, Toolchain

from ..measures import CORES
from ..workload import scratch, write
from .run import Run, progress, timed

PIT = ("org.pitest:pitest-command-line:1.30.2", "org.pitest:pitest-junit5-plugin:1.2.3")
JUNIT = (":junit-jupiter:", ":junit-platform-launcher:")


def pit(files: Files, libraries: Files) -> Run:
    """A file is a test if its name ends in `Test`. Compiling is not timed."""
    toolchain = next(it.toolchain for it in installed_plugins() if it.manifest.name == "java")
    junit = [it for it in toolchain.maven if any(name in it for name in JUNIT)]
    jdk = install(Toolchain(conda=toolchain.conda), progress) / "lib/jvm/bin"
    tools = install_jars(Toolchain(maven=(*junit, *PIT)), progress).path
    with scratch() as folder:
        write({**files, **libraries}, folder)
        jars = [*tools.glob("*.jar"), *(folder / it for it in libraries)]
        path = os.pathsep.join(map(str, [*jars, "code", "tests"]))
        names = {}
        for side in ("code", "tests"):
            sources = [it for it in files if it.endswith("Test.java") == (side == "tests")]
            javac = [str(jdk / "javac"), "-g", "-nowarn", "-cp", path, "-d", side, *sources]
            timed(javac, folder, "")
            classes = (it.relative_to(folder / side) for it in (folder / side).rglob("*.class"))
            names[side] = ",".join(".".join(it.with_suffix("").parts) for it in classes)
        argv: list[str | Path] = [jdk / "java", "-cp", path]
        argv += ["org.pitest.mutationtest.commandline.MutationCoverageReport", "--sourceDirs=."]
        argv += [f"--targetClasses={names['code']}", f"--targetTests={names['tests']}"]
        argv += ["--reportDir=report", "--outputFormats=XML", f"--threads={CORES}"]
        seconds, loop_seconds = timed(argv, folder, "mutation test units")
        mutations = list(ElementTree.parse(folder / "report/mutations.xml").iter("mutation"))
    alive = [it for it in mutations if it.get("detected") == "false"]
    return Run(
        mutants=len(mutations),
        survivors=len(alive),
        lines={(it.findtext("sourceFile", ""), int(it.findtext("lineNumber", ""))) for it in alive},
        seconds=seconds,
        loop_seconds=loop_seconds,
    )
