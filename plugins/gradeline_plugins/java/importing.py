"""Makes an assignment of a Maven or Gradle project that has JUnit tests."""

import re
from pathlib import PurePosixPath

from gradeline_sdk import CannotImport, Files, Foreign, Imported, Importer, decode, under
from gradeline_sdk.projects import from_project

from .build_files import BUILD_FILES, read_build
from .libraries import LISTED
from .text import is_source, uses_junit

COORDINATES = re.compile(r"[\w.-]+:[\w.-]+:\d[\w.-]*(:[\w-]+)?")
BUILT_IN = ("junit:", "org.junit", "org.hamcrest:")
HARMLESS_PLUGINS = re.compile(
    r"maven-(compiler|surefire|clean|resources|jar|install|deploy|site|project-info-reports)-plugin"
    r"|exec-maven-plugin|java|java-library|application|idea|eclipse"
)


def _builds(files: Files) -> list[str]:
    """The build files that have JUnit tests beneath them, the innermost first."""
    tests = [path for path in files if is_source(path) and uses_junit(decode(files[path]))]
    builds = [path for path in files if PurePosixPath(path).name in BUILD_FILES]
    builds.sort(key=lambda path: (-path.count("/"), path.endswith(("gradle", "kts"))))
    owners = (next((it for it in builds if test.startswith(_folder(it))), "") for test in tests)
    return [each for each in dict.fromkeys(owners) if each]


def _folder(path: str) -> str:
    return path[: path.rfind("/") + 1]


def _convert(foreign: Foreign) -> Imported:
    build, *others = _builds(foreign.files)
    if others:
        raise CannotImport(f"Both {build} and {others[0]} have tests. Give one module at a time.")
    declared = read_build(build, foreign.files)
    project = under(foreign.files, _folder(build)) if "/" in build else foreign.files
    tests = {
        re.sub(r"^(src/)?tests?/((java|resources)/)?", "", path): content
        for path, content in project.items()
        if path.startswith(("src/test/", "test/", "tests/"))
        or (is_source(path) and uses_junit(decode(content)))
    }
    code = [it for it in project if is_source(it) and project[it] not in tests.values()]
    jars = {
        f"lib/{PurePosixPath(it).name}": project[it]
        for it in project
        if re.match(r"libs?/.*\.jar$", it)
    }
    wanted = [each for each in declared.libraries if not each.startswith(BUILT_IN)]
    if known := [each for each in wanted if COORDINATES.fullmatch(each)]:
        jars[f"lib/{LISTED}"] = "".join(f"{each}\n" for each in known).encode()
    remarks = [
        f"The library {each} has no plain version. Add group:artifact:version to lib/{LISTED}."
        for each in wanted
        if each not in known
    ]
    if lost := [each for each in declared.plugins if not HARMLESS_PLUGINS.fullmatch(each)]:
        remarks.append(f"The build is not run, so these plugins do nothing: {', '.join(lost)}.")
    if any("lombok" in each for each in wanted):
        remarks.append("Annotation processors don't run, so code that needs Lombok won't compile.")
    options = {"release": declared.release} if declared.release in range(8, 26) else {}
    return from_project("java", options, foreign.files, project, tests, code, jars, remarks)


importer = Importer(
    kind="a Maven or Gradle project with JUnit tests",
    recognises=lambda files: bool(_builds(files)),
    convert=_convert,
    general=True,
)
