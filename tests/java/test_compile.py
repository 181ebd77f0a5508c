"""What a student reads when their code does not compile, and what still counts."""

import pytest

from tests.java.support import BOTH, LIFT, LIFT_TEST, edited, grade, step, suite, verdicts


def method(statements):
    return f"public class Lift {{\n  int f(int n) {{\n{statements}\n  }}\n}}\n"


MISTAKES = [
    (method("return 1"), "semicolon"),
    (method("return (1 + 2;"), "bracket"),
    (method("if n > 0 { } return 1;"), "round brackets"),
    ("public class Lift { void f() { }", "closed"),
    ("public class Lift { void f() { } } }", "one closing brace"),
    ('public class Lift { System.out.println("x"); }', "outside any method"),
    (method('String s = "open; return 1;'), "closing quote"),
    (method("char c = 'ab'; return 1;"), "one character"),
    (method("String s = “x”; return 1;"), "curly quotes"),
    (method(r'String s = "C:\data"; return 1;'), "backslash"),
    (method("n == 1; return n;"), "nothing is done"),
    (method("if (n > 0); { n++; } else { n--; } return n;"), "no if"),
    ("public class Lift { lift() { } }", "return type"),
    ("public class Elevator { }", "Elevator.java"),
    (method("Scanner in; return 1;"), "import java.util.Scanner;"),
    (method("string s; return 1;"), "Capital letters"),
    (method("system.out.println(); return 1;"), "Capital letters"),
    (method("Flor x; return 1;"), "no class named Flor"),
    (method("return g(n);"), "no method g(int)"),
    (method("return total;"), "no variable named total"),
    ("import com.acme.Tool; public class Lift { }", "no package com.acme"),
    (method("return 1.5;"), "cast with (int)"),
    (method("if (n = 1) { } return 1;"), "write =="),
    (method('return "1";'), "but type int"),
    (method("if (n > 0) { return 1; }"), "Every path"),
    (method("int x; return x;"), "before it has a value"),
    (method("int n = 1; return n;"), "declared twice"),
    ("public class Lift { int n; static int f() { return n; } }", "without one"),
    (method("return f();"), "don't fit the parameters"),
    (method("Thread.sleep(1); return 1;"), "throws clause"),
    (method("return 1; n++;"), "never run"),
    ("public class Lift implements Runnable { }", "promises the method run()"),
    (method("return n.length();"), "not an object"),
    (method("return n[0];"), "only on arrays"),
    (method('return "a" < "b" ? 1 : 0;'), "operator"),
]


@pytest.mark.parametrize(("source", "words"), MISTAKES, ids=[words for _, words in MISTAKES])
def test_common_errors_are_explained(grader, source, words):
    compiled = step(grade(grader, {"Lift.java": source}, {}), "compile")
    assert words in compiled.findings[0].explanation
    assert compiled.fraction == 0


def test_an_error_points_into_its_line(grader):
    line = '\tString s = "😀😀"; return nothing;'
    [finding] = step(grade(grader, {"a/Lift.java": method(line)}, {}), "compile").findings
    assert (finding.file, finding.line, finding.source_line) == ("Lift.java", 3, line)
    assert line[finding.column - 1 :] == "nothing;"


def test_when_no_code_compiles_every_step_is_zero_and_only_the_cause_is_shown(grader):
    files = BOTH | {"Lift.java": edited(LIFT, "return floor;", "return floor")}
    result = grade(grader, files, {"student-tests": "", "coverage": "", "style": "points = 5"})
    assert [it.fraction for it in result.steps] == [0, 0, 0, 0]
    assert [(it.file, it.line) for it in result.steps[0].findings] == [("Lift.java", 13)]


def test_a_broken_file_fails_only_the_tests_that_need_it(own):
    bell = "class Bell {\n  int ring() {\n    int n = 1\n    return n;\n  }\n}\n"
    lift = edited(LIFT, "private int floor;", "int floor; int ring() { return new Bell().ring(); }")
    tests = edited(
        LIFT_TEST,
        "Lift lift",
        "@Test void rings() { assertThrows(Throwable.class, lift::ring); }"
        " @Test void takes(Bell bell) { } Lift lift",
    )
    result = own({"Lift.java": lift, "LiftTest.java": tests, "Bell.java": bell})
    assert [it.file for it in step(result, "compile").findings] == ["Bell.java"]
    failed = [it for it in step(result, "student-tests").tests if it.status != "passed"]
    assert sorted(it.name for it in failed) == ["rings", "takes"]
    assert all("Bell.java does not compile" in it.message for it in failed)
    covered = {it.file: it.lines for it in step(result, "coverage").coverage}
    assert covered["Bell.java"] == {3: "uncovered", 4: "uncovered"}
    assert covered["Lift.java"][3] == "uncovered"
    assert covered["Lift.java"][9] == "covered"


def test_the_tests_in_a_broken_test_file_count_as_failed(own):
    broken = suite(
        "MoreTest", "@Test void a() { int x = }\n@Test void b() {\n@Disabled @Test void c() { }"
    )
    tests = step(own(BOTH | {"MoreTest.java": broken}), "student-tests")
    assert {name for name, it in verdicts(tests).items() if it == "error"} == {"a", "b"}
    assert tests.fraction == 3 / 5


def test_a_class_whose_parent_is_broken_adds_no_errors(grader):
    files = {
        "Lift.java": LIFT,
        "Base.java": "class Base { void f() { oops(); } }",
        "Child.java": "class Child extends Base { @Override void f() { super.f(); } }",
    }
    compiled = step(grade(grader, files, {}), "compile")
    assert [it.file for it in compiled.findings] == ["Base.java"]
    assert compiled.fraction == 1 / 3


def test_an_identical_copy_of_a_file_is_no_error(own):
    result = own(BOTH | {"backup/Lift.java": LIFT, "backup/LiftTest.java": LIFT_TEST})
    assert (result.score, step(result, "compile").findings) == (100, ())


@pytest.mark.parametrize(
    ("release", "source", "compiles"),
    [
        (
            "",
            "record Lift(int n) { int f(Object o) { return o instanceof Lift(var _) ? 1 : 0; } }",
            1,
        ),
        ("", 'void main() { IO.println("up"); }', 1),
        ("release = 8", "class Lift { int _ = 1; }", 1),
        ("release = 8", "record Lift(int n) { }", 0),
        ("release = 11", "class Lift { Object o = java.util.stream.Stream.of().toList(); }", 0),
    ],
)
def test_java_8_to_25(grader, release, source, compiles):
    result = grade(grader, {"Lift.java": source}, {"compile": release})
    assert step(result, "compile").fraction == compiles


def test_nothing_of_one_submission_is_visible_to_the_next(grader):
    assert step(grade(grader, {"Lift.java": LIFT}, {}), "compile").fraction == 1
    user = {"User.java": "class User { Lift lift; }"}
    assert step(grade(grader, user, {}, {"solution/Lift.java": LIFT}), "compile").fraction == 0


def test_code_that_overwhelms_the_compiler_fails_alone(grader):
    deep = method("return " + "(" * 200_000 + "1" + ")" * 200_000 + ";")
    compiled = step(grade(grader, {"Lift.java": deep}, {}, {"solution/Lift.java": LIFT}), "compile")
    assert compiled.fraction == 0
    assert "deeply nested" in compiled.summary
    assert step(grade(grader, {"Lift.java": LIFT}, {}), "compile").fraction == 1
