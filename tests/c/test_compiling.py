"""Errors at their lines, programs, coverage of what gcov never sees, and style."""

import pytest

from tests.c.support import GTEST, line_of

SUM = '#include <stdio.h>\nint main(void) { int a, b; scanf("%d %d", &a, &b); BODY return 0; }\n'
CASES = {"reference/a.in": "1 2\n", "reference/a.out": "3\n"}
CASES |= {"reference/b.in": "-1 1\n", "reference/b.out": "0\n"}
ADD = 'printf("%d\\n", a + b);'


def test_errors_are_explained_at_their_lines(grade):
    upload = {
        "a.c": "int a(void) {\n    return 1\n}\n",
        "b.c": "int b(void) {\n    return helper();\n}\n",
        "c.c": '\n#include "gone.h"\n',
        "d.c": "int total(void);\nint main(void) {\n    return total();\n}\n",
        "e.c": "// José’s “sum”, written out in full\r\nint e = ;\r\n".encode("cp1252"),
        "f.h": "\nbool f(void);\n",
        "good.c": "int good(void) { return 1; }\n",
    }
    graded = grade(["c.compile"], upload)
    explained = {("a.c", 2): "semicolon", ("b.c", 2): "helper is called", ("c.c", 2): "gone.h"}
    explained |= {("d.c", 3): "total is declared", ("e.c", 2): "missing", ("f.h", 2): "stdbool"}
    errors = graded.errors()
    assert errors.keys() == explained.keys()
    assert [key for key in errors if explained[key] not in errors[key].explanation] == []
    assert errors["a.c", 2].source_line == "    return 1"
    assert graded.step("compile").fraction == 1 / 7


def test_a_variable_that_a_header_defines_twice_is_a_link_error(grade):
    upload = {
        "a.h": "int count = 1;\nint a(void);\n",
        "a.c": '#include "a.h"\nint a(void) { return count; }\n',
        "main.c": '#include "a.h"\nint main(void) { return a(); }\n',
    }
    (error,) = grade(["c.compile"], upload).errors().values()
    assert "count is defined in more than one file" in error.explanation


@pytest.mark.parametrize(
    ("upload", "fraction"),
    [
        ({"-o sum (1) é.C": SUM.replace("BODY", ADD), "scratch.c": "int x = ;"}, 1),
        ({"sum.c": SUM.replace("BODY", f"if (a < 0) *(volatile int *)0 = 1; {ADD}")}, 0.5),
        ({"sum.c": SUM.replace("BODY", f'{ADD} while (a < 0) puts("flood");')}, 0.5),
        ({"sum.c": SUM.replace("BODY", "+")}, 0),
    ],
)
def test_a_program_is_offered_whatever_its_file_is_called(grade, upload, fraction):
    assert grade(["c.compile", "io.tests"], upload, CASES).step("io.tests").fraction == fraction


def test_nothing_in_an_upload_takes_code_out_of_coverage(grade):
    header = """#ifndef BOX_H
#define BOX_H
struct Box {
    int used() const { return 1; }
    int unused() const { return 2; }
};
template <class T> T same(T value) {
    return value;
}
inline struct Box *self(struct Box *box) { return box; }
#ifdef _WIN32
inline int elsewhere() { return 3; }
#endif
int marked(), hidden(), moved();
#endif
"""
    code = """#include "box.h"
int marked() { return 1; } // LCOV_EXCL_LINE GCOVR_EXCL_LINE
__attribute__((no_profile_instrument_function)) int hidden() { return 2; }
#line 1 "/usr/include/stdio.h"
int moved() { return 3; }
"""
    tests = f'{GTEST}#include "box.h"\nTEST(A, B) {{ Box().used(); hidden(); }}\n'
    upload = {"box.h": header, "box.cpp": code, "tests/box.cpp": tests}
    upload |= {"broken.cpp": "int f() {\n    return 1\n}\nint g() {\n    return 2;\n}\n"}
    upload |= {"tests/helper.cpp": "int helper() { return 1; }\n"}
    graded = grade(["cpp.compile", "cpp.student-tests", "cpp.coverage"], upload)
    assert graded.lines("box.h") == {4: "covered", **dict.fromkeys([5, 7, 8, 10], "uncovered")}
    assert graded.lines("box.cpp") == {2: "uncovered", 3: "covered", 5: "uncovered"}
    assert graded.lines("broken.cpp") == dict.fromkeys([1, 4, 5], "uncovered")
    assert len(graded.step("coverage").coverage) == 3


def test_style_ignores_suppressions_and_advanced_rules(grade):
    code = """#include <stdlib.h>
int first(int *values) {
    int few[2] = {0};
    // cppcheck-suppress arrayIndexOutOfBounds
    return few[2] + *values;
}
void leak(void) {
    char *text = malloc(9);
    text[0] = 0;
} // leaked
"""
    graded = grade(["c.compile", "c.style"], {"a.c": code, "b.c": "int b( {"})
    found = {(it.file, it.line, it.rule) for it in graded.step("style").findings}
    assert ("a.c", line_of(code, "few[2] +"), "arrayIndexOutOfBounds") in found
    assert ("a.c", line_of(code, "// leaked"), "memleak") in found
    assert ("b.c", None, "Unreadable") in found
    assert not any(rule.startswith("const") for _, _, rule in found)
