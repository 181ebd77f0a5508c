"""The Java baseline: `build.xml`, run by Ant on the Java plugin's own JDK, jars and rules."""

import os
import subprocess
from importlib.resources import files
from pathlib import Path
from xml.etree import ElementTree

import click
from gradeline_pipeline import read_assignment, read_path, unpack_assignment
from gradeline_sandbox import install, install_jars
from gradeline_sdk import Toolchain

from ...verdicts import Verdicts, junit_tests

ANT_VERSION = "1.10.18"
RULES = files("gradeline_plugins.java") / "checkstyle.xml"


class AntBuild:
    def __init__(self, assignment: Path) -> None:
        steps = read_assignment(unpack_assignment(read_path(assignment))).steps
        toolchain = steps[0].plugin.toolchain
        pinned = {coordinate.split(":")[1]: coordinate for coordinate in toolchain.maven}
        junit = (pinned["junit-jupiter"], pinned["junit-platform-launcher"])
        jacoco = pinned["org.jacoco.core"].replace(".core:", ".ant:")
        ant = _class_path(*junit, f"org.apache.ant:ant-junitlauncher:{ANT_VERSION}")
        # Each tool gets only the jars that it needs, as a long class path slows a JVM's start.
        properties = {
            "assignment": assignment,
            "junit.jars": _class_path(*junit),
            "jacoco.jars": _class_path(jacoco),
            "checkstyle.jars": _class_path(pinned["checkstyle"]),
            "checkstyle.rules": RULES,
        }
        java = install(Toolchain(conda=toolchain.conda), _progress) / "lib/jvm/bin/java"
        self._argv: list[str | Path] = [java, "-cp", ant, "org.apache.tools.ant.Main", "-quiet"]
        self._argv += ["-buildfile", Path(__file__).with_name("build.xml")]
        self._argv += [f"-D{name}={value}" for name, value in properties.items()]
        self._provided = list(assignment.glob("provided"))

    def grade(self, folder: Path) -> None:
        sources = os.pathsep.join(map(str, [folder / "submission", *self._provided]))
        argv = [*self._argv, f"-Dfolder={folder}", f"-Dsources={sources}"]
        done = subprocess.run(argv, capture_output=True, text=True)
        if done.returncode:
            raise click.ClickException(f"Ant failed:\n{done.stdout}{done.stderr}")

    def verdicts(self, folder: Path) -> Verdicts:
        own = {path.name for path in (folder / "submission").rglob("*.java")}
        return Verdicts(
            tests=junit_tests(folder.glob("*-reports/*.xml")),
            coverage={
                (source.attrib["name"], counter.attrib["type"].lower()): _counts(counter)
                for source in ElementTree.parse(folder / "coverage.xml").iter("sourcefile")
                for counter in source.iter("counter")
                if source.get("name") in own and counter.get("type") in ("METHOD", "LINE", "BRANCH")
            },
            findings={
                (Path(file.attrib["name"]).name, int(error.attrib["line"]))
                for file in ElementTree.parse(folder / "checkstyle.xml").iter("file")
                for error in file
            },
        )


def _progress(message: str) -> None:
    click.echo(message, err=True)


def _class_path(*coordinates: str) -> str:
    folder = install_jars(Toolchain(maven=coordinates), _progress).path
    return os.pathsep.join(map(str, sorted(folder.glob("*.jar"))))


def _counts(counter: ElementTree.Element) -> tuple[int, int]:
    covered = int(counter.attrib["covered"])
    return covered, covered + int(counter.attrib["missed"])
