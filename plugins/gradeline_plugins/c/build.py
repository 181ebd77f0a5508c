"""Compiles a project: its code, its programs and its tests."""

import posixpath
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from gradeline_sdk import WORK, Build, Context, Finding, Project

from .compiler import Attempt, Compiler, Unit
from .diagnostics import Problem, finding_of
from .kits import Kit
from .layout import Layout
from .linking import Linked, link_program, linking_alone
from .repair import Repaired, TestFile
from .suites import Suite, build_suites
from .tools import COUNTED, NOTED, Settings
from .tree import FRAGMENTS, HEADERS, Tree, file_name, has_suffix

FINDINGS_FOR_EACH_FILE = 10
NEEDS_THE_CODE = "This file came with the assignment, and needs something that your code lacks."


class NativeBuild(Build):
    settings: Settings
    units: tuple[Unit, ...]
    """The code that reference tests are linked with."""
    measured: dict[str, str]
    """The text of each of the author's files that holds code to be tested."""
    uncompiled: frozenset[str]
    """The files of code, provided ones too, that did not compile."""
    notes: dict[str, bytes]
    programs: dict[str, bytes]
    """By the file that has their `main`, the likeliest first."""
    own_suites: tuple[Suite, ...]
    provided_suites: tuple[Suite, ...]


def compile_project(context: Context, project: Project, settings: Settings) -> NativeBuild:
    return _Builder(context, Layout(project, context.model, is_c=settings.is_c), settings).build()


class _Builder:
    def __init__(self, context: Context, layout: Layout, settings: Settings) -> None:
        self.context, self.layout, self.settings = context, layout, settings
        self.compiler = Compiler(context, settings)
        self.own_tests = [path for path in layout.tests if path in layout.own]
        is_plain = settings == settings.plain
        self.covering = (COUNTED if self.own_tests else NOTED) if is_plain else ()
        self.files = layout.staged(layout.code.texts)
        self.findings: list[Finding] = []
        self.checked: set[str] = set()
        """The files that were part of something that compiled."""
        self.failed: set[str] = set()
        self.sole_program: bytes | None = None

    def build(self) -> NativeBuild:
        layout, code = self.layout, self.layout.code
        # The tests need only the code's headers, so the two are compiled side by side.
        with ThreadPoolExecutor(1) as pool:
            compiled = pool.submit(self.compile_code)
            own = self.suites(self.own_tests, self.covering, compiled.result)
            provided_tests = [path for path in layout.tests if path not in layout.own]
            provided = self.suites(provided_tests, (), compiled.result)
            units = compiled.result()
        linked = {unit.path: self.program(unit, units) for unit in units if "main" in unit.symbols}
        for suite in (*own, *provided):
            for cut in suite.cuts:
                self.report(cut.problems, cut.file)
        self.check_headers()
        for path, program in linked.items():
            self.report_link(program, path)
        for suite in (*own, *provided):
            self.report_link(suite.linked, next(iter(suite.compiled), ""))
        measured = [
            path for path in layout.own if path in layout.proper and not has_suffix(path, FRAGMENTS)
        ]
        working = [path for path in measured if path in self.checked - self.failed]
        # A header that only declares things is no code, unless the assignment's code is all there.
        has_bodies = any(
            code.texts[path].functions or not has_suffix(path, HEADERS) for path in working
        )
        broken = self.failed | {it.file for it in self.findings if it.severity == "error"}
        return NativeBuild(
            usable=has_bodies or (bool(working) and not self.failed & set(code.texts)),
            sources=tuple(layout.own),
            broken=tuple(sorted(broken)),
            findings=self.shown_findings(),
            settings=self.settings,
            units=tuple(unit for unit in units if unit.path in layout.proper),
            measured={path: code.texts[path].written for path in measured},
            uncompiled=frozenset(code.texts.keys() - self.checked),
            notes={name: notes for it in units for name, notes in it.notes.items()}
            | {name: notes for suite in own for name, notes in suite.notes.items()},
            programs={path: it.executable for path, it in linked.items() if it.executable},
            own_suites=own,
            provided_suites=provided,
        )

    def preference(self, path: str) -> tuple[object, ...]:
        """Where two files define one name, or each has a `main`, the first is taken."""
        layout = self.layout
        unexpected = file_name(path) not in layout.expected
        return path in layout.own, path not in layout.proper, unexpected, path.count("/"), path

    def compile_code(self) -> list[Unit]:
        paths = sorted(self.layout.code.roots(self.layout.code.texts), key=self.preference)
        if len(paths) == 1 and self.layout.code.texts[paths[0]].mains:
            linking = linking_alone(self.settings)
            attempts = [self.compiler.program(paths[0], self.files, self.covering, linking)]
            self.sole_program = attempts[0].executable
        else:
            # Tests, if there are any, keep the second compiler busy.
            with ThreadPoolExecutor(1 if self.layout.tests else 2) as pool:
                attempts = list(pool.map(self.compile, paths))
        return [unit for pair in zip(paths, attempts, strict=True) if (unit := self.note(*pair))]

    def compile(self, path: str) -> Attempt:
        return self.compiler.code(path, self.files, self.covering)

    def note(self, path: str, attempt: Attempt) -> Unit | None:
        self.report(attempt.problems, path)
        if attempt.unit:
            self.checked.update(self.layout.code.reached([path]))
        else:
            self.failed.add(path)
        return attempt.unit

    def program(self, main: Unit, units: list[Unit]) -> Linked:
        if self.sole_program:
            return Linked(executable=self.sole_program)
        others = [unit for unit in units if "main" not in unit.symbols]
        others.sort(key=lambda unit: -len(posixpath.commonpath([unit.path, main.path])))
        return link_program(self.context, self.settings, main, others)

    def suites(
        self, paths: list[str], flags: tuple[str, ...], units: Callable[[], list[Unit]]
    ) -> tuple[Suite, ...]:
        layout = self.layout
        headers = (it for it in layout.tests if it in paths or has_suffix(it, HEADERS))
        kept = (it for it in headers if it not in layout.code.texts or not has_suffix(it, HEADERS))
        tests = Tree({path: layout.tree.texts[path] for path in kept})
        compile = partial(self.compile_tests, tests, flags)
        chosen = [path for path in paths if path in tests.texts]
        return tuple(build_suites(self.context, self.settings, tests, chosen, units, compile))

    def compile_tests(self, tests: Tree, flags: tuple[str, ...], kit: Kit, path: str) -> Repaired:
        file = TestFile(path, tests, self.layout, self.layout.code.resolve)
        if flags and path in self.layout.code.texts:
            # The tests run their own copy of the code that shares their file.
            flags = (*flags, f"-fprofile-filter-files=^{WORK}/")
        repaired = file.compile(self.compiler, kit, flags)
        if repaired.unit and not any(cut.name == "#" for cut in repaired.cuts):
            self.checked.update(file.code_needed)
        return repaired

    def check_headers(self) -> None:
        """Those that nothing has shown to be sound, outermost first."""
        code = self.layout.code
        for path in sorted(code.texts, key=lambda path: -len(code.reached([path]))):
            blamed = {it.file for it in self.findings if it.severity == "error"}
            unknown = path not in self.checked and not blamed & code.reached([path])
            # Such a header may rely on what its includer declares first.
            explained = path in code.reached(self.failed) and not code.texts[path].functions
            if unknown and not explained and has_suffix(path, HEADERS):
                self.note(path, self.compile(path))

    def report(self, problems: Iterable[Problem], path: str) -> None:
        for problem in problems:
            finding = finding_of(problem, path, self.layout.tree.texts)
            if finding.severity == "error" or (
                finding.file in self.layout.own and not problem.in_library
            ):
                self.findings.append(finding)

    def report_link(self, linked: Linked, path: str) -> None:
        """What a file that didn't compile would have defined is no news."""
        texts = self.layout.tree.texts
        excused = {word for file in self.failed for word in texts[file].words}
        for error in linked.errors:
            if (
                error.name.partition("(")[0].split()[-1].rpartition("::")[2].lstrip("~")
                not in excused
            ):
                self.findings.append(error.finding(path, texts))
        if not linked.executable and not linked.errors and path in self.layout.code.texts:
            message = "This program could not be linked. Look for a huge global array."
            self.findings.append(Finding(file=path, severity="error", rule="link", message=message))

    def shown_findings(self) -> tuple[Finding, ...]:
        shown: dict[object, Finding] = {}
        counts: Counter[str] = Counter()
        for finding in sorted(self.findings, key=lambda it: it.severity != "error"):
            key = finding.file, finding.line, finding.rule if finding.severity != "error" else ""
            if key not in shown and counts[finding.file] < FINDINGS_FOR_EACH_FILE:
                counts[finding.file] += 1
                is_own = finding.file in self.layout.own
                shown[key] = (
                    finding
                    if is_own
                    else finding.model_copy(update={"explanation": NEEDS_THE_CODE})
                )
        return tuple(shown.values())
