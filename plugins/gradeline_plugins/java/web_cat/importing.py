"""Makes an assignment of Web-CAT's reference tests, with the project and settings around them."""

import re
from pathlib import PurePosixPath

from gradeline_sdk import CannotImport, Files, Foreign, Imported, Importer, matches

from ..importing import importer as plain_projects
from ..text import declared_tests, masked, package_of, sources_of, stem, uses_junit
from .settings import Settings, chain
from .support import is_original, uses_library

REFERENCE = re.compile(r"(?i)(^|/)((reference|ref|hidden|instructor)[ _-]?tests?|reference)/")
REFERENCE_CLASS = re.compile(r"Ref(erence)?Tests?\d*$|^Ref(erence)?Test")
STARTER = re.compile(r"(?i)^[^/]*(starter|skeleton)[^/]*/")
PROJECT_FILES = (".project", ".classpath", "package.bluej", "bluej.pkg")
CLUTTER = (".*", "*.class", "*.ctxt", "*.bluej", "bluej.pk?", "*.iml", "doc", "bin", "readme.txt")
FRAMEWORK_JARS = ("junit*.jar", "hamcrest*.jar", "org.hamcrest*.jar")
ABSENT = re.compile(
    r"\b(?:student\.(?:adventure|web|weblog|testingsupport\.(?:reflection|junit4))|cs1705"
    r"|net\.sf\.webcat)(?=\.)|\b(?:GUI|Graphic|Objectdraw)TestCase\b|\b(?:CSV)?DataTable\b"
)


def _recognises(files: Files) -> bool:
    return bool(Settings(files).path) or (
        uses_library(files) and not plain_projects.recognises(files)
    )


def _convert(foreign: Foreign) -> Imported:
    settings = Settings(foreign.files)
    rest = {path: content for path, content in foreign.files.items() if path != settings.path}
    texts = sources_of(rest)
    remarks: list[str] = []
    files = _libraries(rest, texts, remarks)
    rest = {path: content for path, content in rest.items() if not matches(path, CLUTTER)}

    def move(paths: dict[str, str], folder: str) -> None:
        files.update({f"{folder}/{name}": rest.pop(path) for path, name in paths.items()})

    move(_named(rest, settings.name("localFiles")), "data")
    move(_named(rest, settings.name("visibleTestCases")), "visible")
    move({it: it[at.end() :] for it in rest if (at := STARTER.match(it))}, "starter")
    for key, option in (("checkstyleConfig", "checkstyle"), ("pmdConfig", "pmd")):
        if rules := _named(rest, name := settings.name(key)):
            move(rules, "style")
            remarks.append(
                f"style/{name} was written for an older version, so it is not switched on. "
                f'To try it, set {option} = "style/{name}" in the style step.'
            )
        elif name:
            remarks.append(f"{key} names {name}, which is not among the files.")
    if statement := next((it for it in rest if it.lower() == "readme.md"), None):
        files["statement.md"] = rest.pop(statement)
    move(_named(rest, settings.name("testCases")) or _set_apart(rest), "reference")
    project = _in_project(rest, foreign.files)
    files |= _from_project(project, any(it.startswith("reference/") for it in files), remarks)
    folders = [it for it in ("reference", "visible") if _has_tests(files, it)]
    if not folders:
        raise CannotImport("There are no reference tests among these files. Add them.")
    made = chain(settings, folders)
    if not settings.path:
        remarks.append("There is no settings file, so the steps have Web-CAT's defaults.")
    remarks += [*settings.remarks, *settings.unread()]
    remarks.append("Set dates, late penalties, attempts and teams on the assignment's pages.")
    return Imported(settings=made, files=files, remarks=remarks)


def _from_project(project: Files, has_reference: bool, remarks: list[str]) -> Files:
    texts = sources_of(project)
    test_code = {path for path in texts if uses_junit(texts[path])}
    tests = {path for path in test_code if any(declared_tests(texts[path]))}
    hidden = {path for path in tests if REFERENCE_CLASS.search(stem(path))}
    own = tests - hidden
    if tests and not hidden and not has_reference:
        hidden = tests
        remarks.append("No test is named as a reference test, so all of them are in reference/.")
    used = " ".join(masked(texts[path]) for path in hidden)
    helpers = {it for it in test_code - hidden if re.search(rf"\b{re.escape(stem(it))}\b", used)}
    data = project.keys() - texts.keys()
    files = {f"reference/{path}": project[path] for path in hidden | helpers | data}
    if texts.keys() - test_code:
        files |= {f"solution/{path}": project[path] for path in project.keys() - (hidden - own)}
        remarks.append(
            "The project's code is now the model, in solution/. If students start from it, "
            "move it to starter/. Move what joins every submission to provided/."
        )
    else:
        remarks.append("It has no code. Put a model answer in solution/, to fix the list of tests.")
    if data:
        remarks.append(
            f"Only the reference tests can read {', '.join(sorted(data)[:10])}. "
            "Move to data/ any that students' own tests need."
        )
    return files


def _libraries(
    files: dict[str, bytes], texts: dict[str, str], remarks: list[str]
) -> dict[str, bytes]:
    """Takes the jars out of `files`."""
    jars = {it: files.pop(it) for it in list(files) if it.lower().endswith(".jar")}
    codes = [masked(text) for text in texts.values()]
    declared = {*map(stem, texts), *map(package_of, codes)}
    absent = sorted({name for code in codes for name in ABSENT.findall(code)} - declared)
    if absent:
        remarks.append(
            f"Gradeline's student library lacks {', '.join(absent)}. Those come from "
            "lib/student.jar, if it is there, and nothing that opens a window can run."
        )
    names = {PurePosixPath(path).name for path in jars}
    linked = {
        PurePosixPath(entry).name
        for path in files
        if PurePosixPath(path).name == ".classpath"
        for entry in re.findall(r'\bpath="(/[^"]*|[^"]*\.jar)"', files[path].decode("latin-1"))
    }
    lacking = [it for it in linked - names if not (is_original(it) or matches(it, FRAMEWORK_JARS))]
    if lacking:
        remarks.append(
            f"The project refers to {', '.join(sorted(lacking))}. If it needs more from there "
            "than student.jar, put those jars in lib/."
        )
    return {
        f"lib/{PurePosixPath(path).name}": content
        for path, content in jars.items()
        if not matches(path, FRAMEWORK_JARS) and (absent or not is_original(path))
    }


def _named(files: Files, name: str) -> dict[str, str]:
    """The file or the folder's files that a setting names, each with its new path."""
    found = {}
    for path in files if name else ():
        _, folder, inside = f"/{path}".partition(f"/{name}/")
        if folder or PurePosixPath(path).name == name:
            found[path] = inside or name
    return found


def _set_apart(files: Files) -> dict[str, str]:
    return {path: path[at.end() :] for path in files if (at := REFERENCE.search(path))}


def _in_project(files: Files, every: Files) -> Files:
    """With paths from the project's root, where its tests look for their files."""
    roots = {it[: it.rfind("/") + 1] for it in every if PurePosixPath(it).name in PROJECT_FILES}
    roots = {root for root in roots if any(it.startswith(root) for it in sources_of(files))}
    outermost = sorted(it for it in roots if not any(it.startswith(up) for up in roots - {it}))
    if len(outermost) > 1:
        raise CannotImport(f"Both {outermost[0]} and {outermost[1]} are projects. Give only one.")
    root = outermost[0] if outermost else "solution/"
    return {path.removeprefix(root): content for path, content in files.items()}


def _has_tests(files: Files, folder: str) -> bool:
    texts = sources_of({it: files[it] for it in files if it.startswith(f"{folder}/")})
    return any(any(declared_tests(text)) for text in texts.values())


importer = Importer(
    kind="a Web-CAT assignment", recognises=_recognises, convert=_convert, general=True
)
