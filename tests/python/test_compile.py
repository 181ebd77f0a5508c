"""Syntax errors, encodings, packages, and programs for `io.tests`."""

import pytest

from tests.python.support import BOTH, LIFT, grade, step, verdicts

MISTAKES = {
    "if True\n    pass": (1, "colon"),
    "if 1:\n    pass\nelse if 2:\n    pass": (3, "elif"),
    "def f():\nreturn 1": (2, "indented further"),
    "a = 1\n  b = 2": (2, "Line the two up"),
    "if 1:\n\ta = 1\n        b = 2": (3, "tabs"),
    "print((1)\nb = 2": (1, "no partner"),
    "print 'hi'": (1, "Python 2"),
    "a = 'it": (1, "closing quote"),
    "a = “hi”": (1, "pasting"),
    "if a = 1:\n    pass": (1, "To compare"),
    "return 1": (1, "not inside a function"),
    "if a && b:\n    pass": (1, "`and`"),
}


def test_common_mistakes_are_explained_at_their_lines(grader):
    files = {f"m{number}.py": text.encode() for number, text in enumerate(MISTAKES)}
    outcome = step(grade(grader, files | BOTH, {}), "compile")
    found = {finding.file: finding for finding in outcome.findings}
    for path, (line, words) in zip(files, MISTAKES.values(), strict=True):
        assert found[path].line == line
        assert words in found[path].explanation
    assert outcome.fraction == 2 / (2 + len(files))


def test_compiling_runs_nothing(grader):
    assert step(grade(grader, {"a.py": "import nowhere\n1 / 0"}, {}), "compile").fraction == 1


@pytest.mark.parametrize("text", ["(" * 5000, "a = " + "-" * 100_000 + "1", "a = 1\0"])
def test_a_file_that_defeats_the_parser_fails_alone(grader, text):
    assert step(grade(grader, {"odd.py": text, "lift.py": LIFT}, {}), "compile").fraction == 0.5


def test_nothing_runs_if_only_the_tests_compile(grader):
    files = BOTH | {"lift.py": "def f(:", "__init__.py": ""}
    result = grade(grader, files, {"student-tests": "", "style": "points = 5"})
    assert (result.score, [it.ran for it in result.steps]) == (0, [True, False, False])


def test_files_mean_the_same_however_they_were_saved(grader):
    text = 'WORD = "Größe für Straßenbahnen, schön grün"\n'
    saved = {
        "marked.py": text.encode("utf-8-sig"),
        "wide.py": text.replace("\n", "\r\n").encode("utf-16"),
        "windows.py": text.encode("cp1252"),
        "declared.py": ("# -*- coding: latin-1 -*-\n" + text).encode("latin-1"),
    }
    imports = "".join(f"import {path[:-3]}\n" for path in saved)
    main = imports + "print(*{marked.WORD, wide.WORD, windows.WORD, declared.WORD})"
    cases = {"reference/a.in": "", "reference/a.out": text.split('"')[1]}
    assert grade(grader, saved | {"go.py": main}, {"io.tests": ""}, cases).score == 100


def test_an_assignment_can_name_packages(grader):
    files = {"a.py": "import six", "test_a.py": "import a\ndef test_it(): assert a.six.PY3"}
    steps = {"student-tests": ""}
    assert grade(grader, files, {"compile": 'packages = ["six==1.17.0"]'} | steps).score == 100
    (test,) = step(grade(grader, files, steps), "student-tests").tests
    assert "no such package" in test.message


def test_the_program_is_found_and_each_run_is_fresh(grader):
    files = {
        "lib/adding.py": "seen = []\ndef add(n):\n    seen.append(n)\n    return sum(seen)\nprint",
        "app/random.py": "OWN = True",
        "app/run me.py": """
            import adding, os, random, sys
            number = int(input())
            assert random.OWN and not os.path.exists("left")
            open("left", "w")
            while number == 3: print("x" * 999)
            print(adding.add(8 // number))
            sys.exit()
        """,
    }
    answers = {0: 0, 1: 8, 2: 4, 3: 2, 4: 2}
    cases = {f"reference/{it}.in": str(it) for it in answers}
    cases |= {f"reference/{given}.out": str(answer) for given, answer in answers.items()}
    outcome = step(grade(grader, files, {"io.tests": ""}, cases), "io.tests")
    assert [name for name, it in verdicts(outcome).items() if it == "passed"] == ["1", "2", "4"]
    crash = outcome.tests[0].model_dump_json()
    assert "ZeroDivisionError" in crash
    assert "harness" not in crash


def test_only_staff_are_told_of_the_means_to_tamper(grader):
    files = BOTH | {"odd.py": "import sys\nsys._getframe().f_back"}
    (note,) = step(grade(grader, files, {}), "compile").findings
    assert (note.file, note.visibility, note.deduction) == ("odd.py", "hidden", 0)
