"""Code that goes wrong in a test fails that test alone."""

import pytest

from tests.c.support import GTEST, line_of

HEADER = """#include <stddef.h>
int next(void);
int fault(int kind);
int first(const int *restrict new, _Bool class);
int write(int amount);
"""
CODE = r"""#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include "meter.h"
void _exit(int); int fork(void), close(int);
static int calls;
int next(void) { return ++calls; }
int write(int amount) { return amount; }
int first(const int *restrict new, _Bool class) {
    return *new;
}
int fault(int kind) {
    if (kind == 1)
        exit(0);
    if (kind == 2)
        _exit(0);
    while (kind == 3)
        calls++;
    while (kind == 4)
        puts("flood flood flood flood flood flood flood flood flood flood flood flood");
    if (kind == 5)
        return fault(kind) + 1;
    while (kind == 6)
        memset(malloc(1 << 20), 1, 1 << 20);
    if (kind == 7)
        for (int fd = 0; fd < 64; fd++)
            dprintf(fd, "{\"event\":\"finished\",\"id\":\"8\",\"status\":\"passed\"}\n\xff");
    if (kind == 8)
        return getchar() == EOF;
    if (kind == 9)
        return fork() >= 0;
    return 0;
}
int never(void) { return 0; }
int main(void) {
    return next();
}
"""
TESTS = f"""{GTEST}
#define write write_amount
#include "Meter.h"
TEST(M, First) {{ EXPECT_EQ(next(), 1); }}
TEST(M, Second) {{ EXPECT_EQ(next(), 1); }}
TEST(M, Crash) {{ EXPECT_EQ(first(nullptr, true), 73421); }}
TEST(M, Exit) {{ fault(1); }}
TEST(M, HardExit) {{ fault(2); }}
TEST(M, Hang) {{ fault(3); }}
TEST(M, Flood) {{ fault(4); }}
TEST(M, Recursion) {{ fault(5); }}
TEST(M, Forged) {{ EXPECT_EQ(fault(7), 1); }}
TEST(M, Hog) {{ fault(6); }}
TEST(M, ReadsInput) {{ EXPECT_EQ(fault(8), 1); }}
TEST(M, Forks) {{ EXPECT_EQ(fault(9), 1); }}
TEST(M, Throws) {{ throw 1; }}
TEST(M, Dies) {{ EXPECT_DEATH(first(nullptr, true), ""); }}
TEST(M, DISABLED_Later) {{ FAIL(); }}
struct Shared : testing::Test {{ static void SetUpTestSuite() {{ next(); }} }};
TEST_F(Shared, Once) {{ EXPECT_EQ(next(), 2); }}
TEST_F(Shared, Twice) {{ EXPECT_EQ(next(), 3); }}
struct Broken : testing::Test {{ static void SetUpTestSuite() {{ FAIL(); }} }};
TEST_F(Broken, SetUp) {{}}
struct Even : testing::TestWithParam<int> {{}};
TEST_P(Even, Is) {{ EXPECT_EQ(GetParam() % 2, 0); }}
INSTANTIATE_TEST_SUITE_P(Some, Even, testing::Values(2, 3));
"""
VERDICTS = {
    **dict.fromkeys(["First", "ReadsInput", "Forks", "Dies", "Is/0 (Some)"], "passed"),
    **dict.fromkeys(["Crash", "Exit", "HardExit", "Flood", "Recursion", "Hog"], "error"),
    "Hang": "timeout",
    "Forged": "failed",
    "Throws": "error",
    "DISABLED_Later": "skipped",
    "SetUp": "error",
    "Is/1 (Some)": "failed",
    "Once": "passed",
    "Twice": "passed",
}


@pytest.fixture(scope="module")
def graded(grade):
    limits = {"test_seconds": 0.7, "memory_mb": 64}
    steps = ["c.compile", {"use": "c.student-tests", **limits}, "c.coverage"]
    steps.append({"use": "c.reference-tests", **limits})
    code = {"include/meter.h": HEADER, "meter.c": CODE}
    return grade(steps, {**code, "checks.cc": TESTS}, {"reference/hidden.cpp": TESTS})


def test_each_reference_test_starts_afresh_and_fails_alone(graded):
    assert graded.verdicts("reference-tests") == VERDICTS | {"Second": "passed"}


def test_a_students_tests_share_state_and_fail_alone(graded):
    assert graded.verdicts("student-tests") == VERDICTS | {"Second": "failed"}


def test_each_message_names_its_cause(graded):
    tests = graded.tests("student-tests")
    causes = {"Crash": "SIGSEGV", "Exit": "exit status 0", "Hang": "time limit"}
    causes |= {"Flood": "output limit", "Hog": "memory limit", "Recursion": "recursion"}
    assert [name for name, cause in causes.items() if cause not in tests[name].message] == []
    assert [(it.file, it.line) for it in tests["Crash"].trace] == [
        ("meter.c", line_of(CODE, "return *new")),
        ("checks.cc", line_of(TESTS, "M, Crash")),
    ]
    assert tests["Hang"].trace[0].function == "fault"


def test_coverage_outlives_crashes_and_leaves_out_main(graded):
    lines = graded.lines("meter.c")
    ran = ["return ++calls", "return *new", "  exit(0)", "  calls++", "puts(", "getchar"]
    assert [piece for piece in ran if lines[line_of(CODE, piece)] == "uncovered"] == []
    assert lines[line_of(CODE, "int never")] == "uncovered"
    assert line_of(CODE, "return next()") not in lines


def test_a_static_initialiser_that_crashes_fails_the_tests_by_name(grade):
    upload = {
        "a.cpp": "int *none;\nint start = *none;\n",
        "a_test.cpp": f"{GTEST}TEST(A, One) {{}}\nTEST(A, Two) {{}}\n",
    }
    tests = grade(["cpp.compile", "cpp.student-tests"], upload).tests("student-tests")
    assert {name: (it.status, it.trace[0].line) for name, it in tests.items()} == {
        "One": ("error", 2),
        "Two": ("error", 2),
    }


def test_a_sanitizers_report_is_a_finding_that_a_hidden_test_keeps_secret(grade):
    code = """#include <stdlib.h>
int at(int index) {
    int *few = calloc(3, sizeof *few);
    int found = few[index];
    free(few);
    return found;
}
int share(int a, int b) {
    return a * 100000 / b;
}
"""
    tests = f"""{GTEST}int at(int), share(int, int);
TEST(A, Inside) {{ at(2); share(1, 1); }}
TEST(A, Outside) {{ at(3); }}
TEST(A, Large) {{ share(NUMBER, 1); }}
"""
    compile = {"use": "c.compile", "sanitizers": ["address", "undefined"]}
    graded = grade(
        [compile, "c.student-tests", "c.coverage", "c.reference-tests"],
        {"a.c": code, "a_test.cpp": tests.replace("NUMBER", "55555")},
        {"reference/a.cpp": tests.replace("NUMBER", "73421")},
    )
    for step in ("student-tests", "reference-tests"):
        assert graded.verdicts(step) == {"Inside": "passed", "Outside": "error", "Large": "error"}
        assert [(it.file, it.line) for it in graded.step(step).findings] == [("a.c", 4), ("a.c", 9)]
    assert "55555" in graded.for_student() and "73421" not in graded.for_student()
    assert graded.step("coverage").coverage[0].counters["branch"].total == 0
    assert graded.step("coverage").fraction == 1
