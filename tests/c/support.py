"""Short ways to look into a result."""

import json

from gradeline_feedback import Reader, report_for, to_json

GTEST = "#include <gtest/gtest.h>\n"


def encoded(files):
    return {path: it.encode() if isinstance(it, str) else it for path, it in files.items()}


def line_of(text, piece):
    return text[: text.index(piece)].count("\n") + 1


class Graded:
    def __init__(self, result):
        self.result = result

    def step(self, name):
        return next(step for step in self.result.steps if step.use.endswith(name))

    def tests(self, name):
        return {test.name: test for test in self.step(name).tests}

    def verdicts(self, name):
        return {test.name: str(test.status) for test in self.step(name).tests}

    def errors(self):
        findings = self.step("compile").findings
        return {(it.file, it.line): it for it in findings if it.severity == "error"}

    def lines(self, file):
        found = next(it for it in self.step("coverage").coverage if it.file == file)
        return {line: str(state) for line, state in found.lines.items()}

    def for_student(self):
        return json.dumps(to_json(report_for(self.result, Reader(staff=False))))
