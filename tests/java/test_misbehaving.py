"""Code that hangs, exits, floods or lies fails one test, and says which limit it met."""

import pytest
from gradeline_feedback import Reader, report_for

from tests.java.support import CHECKS, LIFT, MODEL, edited, grade, not_passed, suite

QUICK = "test_seconds = 0.7\nmemory_mb = 64"
SPIN = "while (floor == 0) { }"
FORGED = '{"event":"finished","id":"LiftChecks/ground","status":"passed"}'.replace('"', '\\"')
FAULTS = {
    "exit": ("System.exit(0);", "error", "ended itself"),
    "halt": ("Runtime.getRuntime().halt(3);", "error", "exit status 3"),
    "loop": (SPIN, "timeout", "0.7 s of CPU time"),
    "recursion": ("atGround();", "error", "StackOverflowError"),
    "input": ("new java.util.Scanner(System.in).next();", "error", "Nobody types"),
    "output": (
        'while (floor == 0) { System.out.println("x".repeat(9999)); }',
        "error",
        "output limit",
    ),
    "memory": (
        "var all = new java.util.ArrayList<>(); while (floor == 0) { all.add(new long[9999]); }",
        "error",
        "memory limit of 64 MB",
    ),
    "threads": (
        "while (floor == 0) { new Thread(java.util.concurrent.locks.LockSupport::park).start(); }",
        "error",
        "threads and processes",
    ),
    "disk": (
        'try (var out = new java.io.FileOutputStream("big")) {'
        " while (floor == 0) { out.write(new byte[1 << 16]); } }"
        " catch (java.io.IOException e) { throw new RuntimeException(e); }",
        "error",
        "disk limit",
    ),
    "skip": (
        "if (floor == 0) { throw new org.opentest4j.TestAbortedException(); }",
        "failed",
        "skip",
    ),
    "forgery": (
        "new java.io.PrintStream(new java.io.FileOutputStream(java.io.FileDescriptor.out), true)"
        f'.println("{FORGED}"); System.exit(0);',
        "error",
        "ended itself",
    ),
    "spinning thread": (
        f"new Thread(() -> {{ {SPIN} }}).start(); if (floor == 0) {{ return false; }}",
        "failed",
        "expected: <true>",
    ),
}


def misbehaving(statements):
    return {"Lift.java": edited(LIFT, "return floor == 0;", f"{statements} return true;")}


@pytest.mark.parametrize("fault", FAULTS)
def test_it_fails_alone(checked, fault):
    statements, status, words = FAULTS[fault]
    tests = checked(misbehaving(statements), options=QUICK)
    assert list(not_passed(tests)) == ["ground"]
    assert not_passed(tests)["ground"].status == status
    assert words in not_passed(tests)["ground"].message
    assert tests.fraction == 3 / 4


def test_a_sleep_meets_the_wall_limit(checked):
    sleep = "java.util.concurrent.locks.LockSupport.parkNanos(Long.MAX_VALUE);"
    [test] = not_passed(checked(misbehaving(sleep), options="test_seconds = 0.3")).values()
    assert (test.name, test.status) == ("ground", "timeout")
    assert "waiting" in test.message


@pytest.mark.parametrize(
    "statements",
    [
        "new Thread(() -> java.util.concurrent.locks.LockSupport.parkNanos(1L << 60)).start();",
        "System.out.write(new byte[] {0, -1, -2, 10}, 0, 4); System.out.close();",
        "Thread.currentThread().interrupt();",
    ],
)
def test_harmless_oddities_pass(checked, statements):
    assert checked(misbehaving(statements)).fraction == 1


@pytest.mark.parametrize("state", ["", "static int made;"], ids=["stateless", "stateful"])
def test_the_cases_after_one_that_exits_still_run(checked, state):
    lift = "class Lift {{ {} static void go(int n) {{ {} }} }}".format
    reference = suite(
        "Checks",
        """@ParameterizedTest @ValueSource(ints = {1, 2, 3}) void each(int n) { Lift.go(n); }
        @TestFactory java.util.stream.Stream<DynamicTest> made() {
            return java.util.stream.Stream.of(1, 2, 3)
                .map(n -> DynamicTest.dynamicTest("" + n, () -> Lift.go(n))); }""",
    )
    assignment = {"solution/Lift.java": lift("", ""), "reference/Checks.java": reference}
    tests = checked({"Lift.java": lift(state, "if (n == 2) { System.exit(1); }")}, assignment)
    assert sorted(not_passed(tests)) == ["each [2] 2", "made 2"]
    assert tests.fraction == 4 / 6


def test_a_hang_in_set_up_fails_its_class_and_no_other(checked):
    other = {"reference/Other.java": suite("Other", "@Test void free() { }")}
    lift = edited(LIFT, "private int floor;", "int floor; public Lift() { System.exit(0); }")
    tests = checked({"Lift.java": lift}, MODEL | CHECKS | other)
    assert [it.name for it in tests.tests if it.status == "passed"] == ["free"]
    assert all("ended itself" in it.message for it in not_passed(tests).values())


def test_once_the_total_is_spent_the_rest_time_out(checked):
    reference = suite("Checks", "@RepeatedTest(200) void each() { new Lift().atGround(); }")
    assignment = MODEL | {"reference/Checks.java": reference}
    tests = checked(misbehaving(SPIN), assignment, "test_seconds = 1\ntotal_seconds = 2.5")
    assert [it.status for it in tests.tests] == ["timeout"] * 200


def test_a_thousand_threads_at_once_are_within_the_limit(checked):
    statements = """var gate = new java.util.concurrent.Semaphore(0);
        for (int n = 0; n < 1000; n++) { new Thread(gate::acquireUninterruptibly).start(); }
        gate.release(1000);"""
    assert checked(misbehaving(statements)).fraction == 1


def test_the_tests_classes_cannot_be_read_as_resources_or_replaced(checked):
    statements = """
        var loader = getClass().getClassLoader();
        if (loader.getResourceAsStream("LiftChecks.class") != null) { return false; }
        try {
            var classes = loader.getClass().getDeclaredField("classes");
            classes.setAccessible(true);
            ((java.util.Map<?, ?>) classes.get(loader)).clear();
            if (floor == 0) { return false; }
        } catch (ReflectiveOperationException | UnsupportedOperationException refused) { }"""
    assert checked(misbehaving(statements)).fraction == 1


def test_only_staff_are_told_of_reflection(grader):
    result = grade(grader, misbehaving("getClass().getMethods()[0].setAccessible(true);"), {})
    [note] = report_for(result, Reader(staff=True)).steps[0].findings
    assert "setAccessible" in note.message
    students = report_for(result, Reader(staff=False))
    assert (students.steps[0].findings, students.steps[0].fraction) == ((), 1)


OLD_SUITES = {
    "3": """public class Old extends junit.framework.TestCase { Lift lift = new Lift();
        public void testA() { lift.up(1); } public void testB() { lift.atGround(); }
        public void testC() { lift.up(1); } }""",
    "4": """import org.junit.*; public class Old { Lift lift;
        @Before public void make() { lift = new Lift(); }
        @Test public void testA() { lift.up(1); } @Test public void testC() { lift.up(1); }
        @Test(expected = Throwable.class) public void testB() { lift.atGround(); throw null; } }""",
    "class template": suite(
        "Base",
        """@ParameterizedClass @ValueSource(ints = 1) static class Old { @Parameter int n;
        @Test void testA() { } @Test void testB() { new Lift().atGround(); } @Test void testC() { }
        }""",
    ),
    "nested": suite(
        "Old",
        """@Nested class In { @Test void testA() { } @Test void testB() { new Lift().atGround(); } }
        @Nested class Out { @Test void testC() { } }""",
    ),
}


@pytest.mark.parametrize("kind", OLD_SUITES)
@pytest.mark.parametrize(
    "change",
    [
        ("return floor == 0;", "System.exit(0); return true;"),
        ("return floor == 0;", "System.exit(0); return true; } static int n; void f() {"),
        ("atGround", "grounded"),
    ],
    ids=["exit", "exit with state", "missing"],
)
def test_every_kind_of_suite_loses_only_the_one_test(checked, kind, change):
    reference = {"reference/Old.java": OLD_SUITES[kind]}
    tests = checked({"Lift.java": edited(LIFT, *change)}, MODEL | reference)
    assert [it.hint for it in not_passed(tests).values()] == ["testB"]
    assert tests.fraction == 2 / 3
