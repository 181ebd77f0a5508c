"""What a Maven or Gradle build file declares, as far as reading it can tell."""

import re
import tomllib
from contextlib import suppress
from dataclasses import dataclass, field
from xml.etree import ElementTree

from gradeline_sdk import CannotImport, Files, decode

BUILD_FILES = ("pom.xml", "build.gradle", "build.gradle.kts")
_DEPENDENCY = re.compile(
    r"^\s*(?:\w*[iI]mplementation|api|\w*[cC]ompile(?:Only)?|\w*[rR]untime(?:Only)?|"
    r"annotationProcessor)\b[\s(]*(.+)",
    re.MULTILINE,
)
_GRADLE_RELEASE = re.compile(
    r"(?:sourceCompatibility|JavaLanguageVersion\.of)\D{1,30}(?:1[._])?(\d+)"
)


@dataclass
class Declared:
    libraries: list[str] = field(default_factory=list)
    """As `group:artifact:version`, or as written where that can't be told."""
    plugins: list[str] = field(default_factory=list)
    release: int | None = None


def read_build(name: str, files: Files) -> Declared:
    text = decode(files[name])
    return _maven(text) if name.endswith(".xml") else _gradle(text, files)


def _maven(text: str) -> Declared:
    if "<!DOCTYPE" in text:
        raise CannotImport("pom.xml has a DOCTYPE, which Maven doesn't need. Remove it.")
    try:
        project = ElementTree.fromstring(text.strip())
    except ElementTree.ParseError as error:
        raise CannotImport(f"pom.xml is not well-formed XML: {error}.") from None
    values = {
        it.tag.rpartition("}")[2]: it.text or "" for it in project.iterfind("{*}properties/*")
    }

    def value(element: ElementTree.Element, name: str) -> str:
        written = element.findtext(f"{{*}}{name}", "")
        return re.sub(r"\$\{(.+?)\}", lambda it: values.get(it[1], it[0]), written).strip()

    def dependencies(parent: str) -> dict[str, str]:
        found = project.iterfind(f"{parent}{{*}}dependencies/{{*}}dependency")
        return {
            f"{value(it, 'groupId')}:{value(it, 'artifactId')}": value(it, "version")
            for it in found
        }

    managed = dependencies("{*}dependencyManagement/")
    plugins = list(project.iterfind("{*}build/{*}plugins/{*}plugin"))
    releases = [values.get(f"maven.compiler.{key}", "") for key in ("release", "source")]
    number = next(
        filter(None, (re.fullmatch(r"(?:1\.)?(\d+)", it.strip()) for it in releases)), None
    )
    return Declared(
        [
            f"{name}:{version or managed.get(name, '')}"
            for name, version in dependencies("").items()
        ],
        [value(each, "artifactId") for each in plugins],
        int(number[1]) if number else None,
    )


def _gradle(text: str, files: Files) -> Declared:
    text = re.sub(r"/\*.*?\*/|^\s*//.*?$", "", text, flags=re.DOTALL | re.MULTILINE)
    settings = decode(files.get("gradle.properties", b""))
    values = dict(re.findall(r"""(\w+) *= *["']?([\w.+-]+)""", f"{settings}\n{text}"))
    catalogue = _catalogue(decode(files.get("gradle/libs.versions.toml", b"")))
    libraries = []
    for written in _DEPENDENCY.findall(text):
        if alias := re.match(r"libs\.([\w.]+)", written):
            libraries.append(catalogue.get(alias[1], alias[0]))
        elif not written.startswith(("platform", "enforcedPlatform", "fileTree", "files")):
            named = ":".join(re.findall(r"""["']([^"']+)["']""", written)[:3]) or written.strip()
            libraries.append(re.sub(r"\$\{?(\w+)\}?", lambda it: values.get(it[1], it[0]), named))
    plugins = re.findall(r"""(?:\bid|apply plugin:)[\s(]*["']([\w.-]+)""", text)
    release = _GRADLE_RELEASE.search(text)
    return Declared(libraries, plugins, int(release[1]) if release else None)


def _catalogue(text: str) -> dict[str, str]:
    """Gradle's version catalogue, by the names that a build file uses."""
    found = {}
    with suppress(tomllib.TOMLDecodeError, AttributeError, KeyError, TypeError):
        tables = tomllib.loads(text)
        for alias, entry in tables.get("libraries", {}).items():
            if isinstance(entry, dict):
                version = entry.get("version", "")
                if isinstance(version, dict):
                    version = tables["versions"].get(version.get("ref"), "")
                module = entry.get("module") or f"{entry['group']}:{entry['name']}"
                entry = f"{module}:{version}"
            found[re.sub("[-_]", ".", alias)] = entry
    return found
