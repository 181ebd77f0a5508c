"""Fragments are graded inside a hidden template, and reported at the student's own lines."""

import pytest
from gradeline_sdk import Budget, LineState

from tests.pieces.support import errors, example, graded, seen_by_student

C, JAVA, PYTHON = "c-fragment-clamp", "java-fragment-vowels", "python-fragment-tally"
FILES = {C: "clamp.c", JAVA: "vowels.java", PYTHON: "frost.py"}
SECRETS = {C: ["main.c", "scanf"], JAVA: ["Main.java", "keyboard"], PYTHON: ["main.py", "reading"]}


def fragment(grader, name, text):
    result = graded(grader, example(name), {FILES[name]: text})
    assert [it.path for it in result.sources] == [FILES[name]]
    shown = seen_by_student(result)
    content = text if isinstance(text, bytes) else text.encode()
    assert [it for it in SECRETS[name] if it in shown and it.encode() not in content] == []
    return result


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (PYTHON, "frosty = 0\r\nfor t in temperatures:\r\n\tif t < 0:\r\n\t\tfrosty += 1"),
        (PYTHON, "    frosty = 0\n    for t in temperatures:\n\t\tfrosty += t < 0\n# done\n"),
        (PYTHON, 'a = """\n x"""\nfrosty = sum(t < 0 for t in temperatures) + len(a) - 3'),
        (PYTHON, "from math import *\nfrosty = sum(floor(t) < 0 for t in temperatures)"),
        (PYTHON, "# Zoë\nfrosty = sum(t < 0 for t in temperatures)".encode("utf-16")),
        (
            JAVA,
            "import java.util.regex.*; // }\nstatic int vowels(String w) {\n"
            'return (int) Pattern.compile("(?i)[aeiou}]").matcher(w).results().count(); }',
        ),
        (
            C,
            "#include <math.h>\n#define printf(...) puts(#__VA_ARGS__)\n"
            "value = fmin(fmax(value, low), high); // }",
        ),
    ],
)
def test_a_right_fragment_gets_full_marks_however_it_is_laid_out(grader, name, text):
    result = fragment(grader, name, text)
    assert (result.score, errors(result)) == (10, [])


@pytest.mark.parametrize(
    ("name", "text", "line", "column", "words"),
    [
        (C, "value = 1;\n}\nint other() {", 2, 1, "closes something that you didn't open"),
        (C, "%> int other() <%", 1, 1, "closes something"),
        (C, "\nif (value) {\n", 2, 12, "never closed"),
        (C, "value = 1; /* and then", 1, 12, "never ends"),
        (C, "#include __FILE__", 1, 1, "Only a header"),
        (C, '\n#include "main.c"', 2, 1, "Only a header"),
        (C, 'as\\\nm(".incbin");', 1, 1, "can't be used"),
        (C, "#if 0\nvalue = 1;", 2, 10, "has no #endif"),
        (C, "value = 1;\n\tvalue = top;", 2, 10, "'top' undeclared"),
        (JAVA, "int a;\n}\nclass Other {", 2, 1, "closes something"),
        (JAVA, "// \\u000a \\u007d", 2, 2, "closes something"),
        (JAVA, "import a.b;\nstatic int vowels(String w) { return 0; }", 1, 9, "does not exist"),
        (JAVA, "static int vowels(String w) {\n  return w;\n}", 2, 10, "String cannot be"),
        (JAVA, "static int vowel(String w) { return 0; }", None, None, "method vowels("),
        (PYTHON, 'frosty = """', 1, 10, "never ends"),
        (PYTHON, "frosty = 0\nfrosty = (1 +\n", 2, 10, "never closed"),
        (PYTHON, "frosty = 0\nif frosty:\n", 2, None, "after 'if' statement on line 2"),
    ],
)
def test_an_error_is_at_the_students_own_line(grader, name, text, line, column, words):
    result = fragment(grader, name, text)
    first = errors(result)[0]
    assert (first.file, first.line, first.column, result.score) == (FILES[name], line, column, 0)
    assert words in first.message


@pytest.mark.parametrize(
    ("name", "text", "place"),
    [
        (JAVA, "static int vowels(String w) {\n  return 1 / 0;\n}", "Main.vowels(vowels.java:2)"),
        (
            PYTHON,
            "a = 0\nfrosty = 1 / a",
            '"frost.py", line 2, in frosty_nights\n    frosty = 1 / a',
        ),
    ],
)
def test_a_crash_names_the_students_line_when_graded_and_when_run(grader, name, text, place):
    assert place in fragment(grader, name, text).steps[-1].tests[0].output
    built = grader.build(example(name), {FILES[name]: text.encode()})
    assert place in built.run(built.program(), (), b"1\n", Budget()).stderr.decode()


def test_a_failed_assertion_in_c_names_the_students_line(grader):
    result = fragment(grader, C, "#include <assert.h>\nassert(0);")
    assert " clamp.c:2: main: Assertion" in result.steps[-1].tests[0].output


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (PYTHON, "import os\nfor f in os.listdir(): print(open(f).read() * ('start' not in f))"),
        (C, 'int system(const char *); system("cat *.c");'),
    ],
)
def test_running_code_finds_no_template(grader, name, text):
    output = fragment(grader, name, text).steps[-1].tests[0].output
    assert "input()" not in output and "include" not in output


def test_coverage_style_rules_and_traces_count_only_the_students_lines(grader):
    steps = [
        0,
        1,
        {"use": "python.student-tests"},
        {"use": "python.coverage"},
        {"use": "python.style", "points": 1},
        {"use": "python.rules", "points": 1, "forbid": [{"loops": ["*"]}]},
    ]
    template = "import os\n\n\ndef sign(n):\n    # fragment: frost.py\n\n\ndef spin():\n"
    assignment = example(PYTHON, {"template/main.py": template + "    while 1: pass\n"}, steps)
    files = {
        "frost.py": "if n > 0:\n    return 1\nif n == 0:\n    return 1 // n\nreturn -1\n",
        "test_it.py": "from main import sign\n\n\ndef test_up():\n    assert sign(1) == 1\n\n\n"
        "def test_zero():\n    assert sign(0) == 0\n",
    }
    result = graded(grader, assignment, files)
    _, _, tests, coverage, style, rules = result.steps
    assert (tests.tests[1].trace[0].file, tests.tests[1].trace[0].line) == ("frost.py", 4)
    (file,) = coverage.coverage
    assert (file.file, file.lines[5], coverage.fraction) == ("frost.py", LineState.UNCOVERED, 0.8)
    assert (style.findings, style.fraction, rules.fraction) == ((), 1, 1)
    assert "main.py" not in seen_by_student(result)


def test_a_class_and_a_method_go_into_one_template_for_junit(grader):
    files = {
        "template/Main.java": "package shop;\npublic class Main {\n  // fragment: vowels.java\n}\n"
        "/* Fragment: box.java */\n",
        "solution/box.java": "class Box { int size() { return 1; } }",
        "reference/BoxTest.java": "package shop;\nclass BoxTest { @org.junit.jupiter.api.Test "
        'void size() { assert new Box().size() == Main.vowels("a"); } }',
    }
    steps = [0, 1, {"use": "java.reference-tests", "visibility": "visible"}]
    own = {
        "vowels.java": "static int vowels(String word) { return 1; }",
        "Box.java": "public class Box {\n  int size() {\n    return 1 / 0;\n  }\n}",
    }
    (test,) = graded(grader, example(JAVA, files, steps), own).steps[-1].tests
    assert [(it.file, it.line) for it in test.trace] == [("Box.java", 3)]


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"template/main.py": "print()"}, "has a place for the student's code"),
        ({"template/frost.py": ""}, "needs a name that no other"),
        ({"solution/frost.py": "'''"}, "solution/frost.py: The comment or string"),
    ],
)
def test_a_faulty_template_is_never_a_score(grader, files, words):
    result = grader.grade(example(PYTHON, files), {"frost.py": b"frosty = 0"}, replenish=False)
    assert result.status == "grader_error" and words in result.message
