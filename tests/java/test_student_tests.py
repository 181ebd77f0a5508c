"""A student's own tests, and their coverage."""

import pytest

from tests.java.support import (
    BOTH,
    LIFT,
    LIFT_TEST,
    OWN_TESTS,
    by_name,
    edited,
    grade,
    step,
    suite,
    verdicts,
)

FOUR = "import static org.junit.Assert.*; import org.junit.*;\n"
FRAMEWORKS = {
    "3": "public class Checks extends junit.framework.TestCase {" + OWN_TESTS.replace("@Test", ""),
    "4": FOUR + "public class Checks {" + OWN_TESTS,
    "5": LIFT_TEST.replace("LiftTest", "Checks"),
}


@pytest.mark.parametrize("version", FRAMEWORKS)
def test_each_junit_is_found_by_content(own, version):
    result = own({"Lift.java": LIFT, "Checks.java": edited(FRAMEWORKS[version], "(2, ", "(3, ")})
    tests = step(result, "student-tests")
    assert verdicts(tests) == {"testUp": "failed", "testDown": "passed", "testGround": "passed"}
    assert result.factors == {"correctness": 2 / 3, "completeness": 1}


def test_every_shape_of_test_counts_once(own):
    jupiter = suite(
        "Shapes",
        """
        @ParameterizedTest @ValueSource(ints = {1, 2, 3}) void odd(int n) {
            assertEquals(1, n % 2); }
        @TestFactory java.util.List<DynamicTest> made() {
            return java.util.List.of(DynamicTest.dynamicTest("one", () -> { })); }
        @Nested class Inner { @Test void nested() { } }
        static class Apart { @Test void apart() { } }
        @Test @Disabled void off() { fail(); }
        @Test void assumed() { Assumptions.assumeTrue(false); }
        static abstract class Base { @Test void inherited() { } }
        static class Heir extends Base { }
        """,
    )
    four = """import org.junit.runners.*; @org.junit.runner.RunWith(Parameterized.class)
        public class Four { @Parameterized.Parameter public int n;
        @Parameterized.Parameters public static Object[] all() { return new Object[] {1, 2}; }
        @org.junit.Test public void small() { assert n < 2; } }"""
    listing = """import org.junit.runners.*; @org.junit.runner.RunWith(Suite.class)
        @Suite.SuiteClasses(Four.class) public class All { }"""
    files = {"Lift.java": LIFT, "Shapes.java": jupiter, "Four.java": four, "All.java": listing}
    tests = step(own(files), "student-tests")
    assert sorted((it.name, it.status) for it in tests.tests) == [
        ("apart", "passed"),
        ("assumed", "skipped"),
        ("inherited", "passed"),
        ("made one", "passed"),
        ("nested", "passed"),
        ("odd [1] 1", "passed"),
        ("odd [2] 2", "failed"),
        ("odd [3] 3", "passed"),
        ("off", "skipped"),
        ("small[0]", "passed"),
        ("small[1]", "failed"),
    ]
    assert tests.fraction == 7 / 9


def test_a_trace_holds_only_the_students_frames(own):
    lift = edited(LIFT, "return floor;", 'System.out.print("here"); return new int[0][floor];')
    lift = edited(lift, "new int[0][floor]", "(new int[0])[floor]")
    test = by_name(step(own(BOTH | {"Lift.java": lift}), "student-tests"))["testUp"]
    assert [(it.file, it.line) for it in test.trace] == [("Lift.java", 13), ("LiftTest.java", 4)]
    assert "from 0 to its length minus 1" in test.message
    assert (test.status, test.output) == ("error", "here")


def test_programs_run_in_a_fixed_setting_and_share_state(own):
    body = """
        static int runs;
        @Test @Order(1) void first() throws Exception {
            runs++;
            assertThrows(AssertionError.class, () -> { assert false; });
            assertTrue(java.awt.GraphicsEnvironment.isHeadless());
            assertEquals("1,234.5", String.format("%,.1f", 1234.5));
            assertEquals(2, "é".getBytes().length);
            assertEquals(0, java.util.TimeZone.getDefault().getRawOffset());
            assertEquals(-1, System.in.read());
            assertEquals("data", java.nio.file.Files.readString(java.nio.file.Path.of("in.txt")));
            assertEquals('r', getClass().getResourceAsStream("/r.txt").read());
        }
        @Test @Order(2) void second() { assertEquals(1, runs); }"""
    ordered = "@TestMethodOrder(MethodOrderer.OrderAnnotation.class) class "
    files = {
        "pom.xml": "<project/>",
        "in.txt": "own",
        "src/main/java/Lift.java": LIFT,
        "src/test/java/T.java": suite("T", body).replace("class T", ordered + "T"),
        "src/test/resources/r.txt": "r",
    }
    tests = step(own(files, assignment={"data/in.txt": "data"}), "student-tests")
    assert [(it.status, it.message) for it in tests.tests] == [("passed", "")] * 2


def test_no_tests_gives_zero(own):
    result = own({"Lift.java": LIFT})
    assert result.factors == {"correctness": 0, "completeness": 0}
    assert "No tests" in step(result, "student-tests").summary


@pytest.mark.parametrize(
    ("options", "fraction"),
    [
        ("", 5 / 7),
        ('metric = "method"', 3 / 4),
        ('metric = "branch"', 1 / 4),
        ('metric = "branch"\ngoal = 50', 1 / 2),
        ("goal = 50", 1),
    ],
)
def test_coverage_by_each_metric(own, options, fraction):
    tests = suite("T", '@Test void up() { Lift it = new Lift(); it.up(1); fail(it.floor() + ""); }')
    coverage = step(own({"Lift.java": LIFT, "T.java": tests}, coverage=options), "coverage")
    assert coverage.fraction == pytest.approx(fraction)
    states = {2: "covered", 6: "partly", 7: "uncovered", 9: "covered", 10: "covered"}
    assert coverage.coverage[0].lines == states | {13: "covered", 17: "uncovered"}


@pytest.mark.parametrize(
    "disguise",
    [
        "@interface Generated { } @Generated class Extra { @Generated int f() { return 1; } }",
        "class Extra { @org.junit.jupiter.api.Test void t() { } static int f() { return 1; } }",
    ],
)
def test_code_cannot_hide_from_coverage(own, disguise):
    lift = edited(LIFT, "private int floor;", "private int floor; Object extra = Extra.class;")
    coverage = step(own(BOTH | {"Lift.java": lift, "Extra.java": disguise}), "coverage")
    extra = next(it for it in coverage.coverage if it.file == "Extra.java")
    assert extra.counters["method"].covered < extra.counters["method"].total


def test_helpers_of_tests_and_excluded_files_are_not_measured(own):
    files = {
        "src/main/java/Lift.java": LIFT,
        "src/main/java/Main.java": "class Main { void main() { } }",
        "src/test/java/LiftTest.java": LIFT_TEST,
        "src/test/java/Fixtures.java": "class Fixtures { int one() { return 1; } }",
    }
    coverage = step(own(files, coverage='exclude = ["Main.java"]'), "coverage")
    assert [it.file for it in coverage.coverage] == ["src/main/java/Lift.java"]


def test_provided_tests_are_shown_and_count_toward_nothing(own):
    mine = suite("Mine", "@Test void makes() { new Lift(); } @Test void fails() { fail(); }")
    result = own(
        {"Lift.java": LIFT, "Mine.java": mine}, assignment={"provided/LiftTest.java": LIFT_TEST}
    )
    assert result.factors == {"correctness": 1 / 2, "completeness": pytest.approx(1 / 7)}
    assert by_name(step(result, "student-tests"))["testUp"].weight == 0


def test_an_endless_loop_is_located_and_keeps_its_coverage(own):
    lift = edited(LIFT, "return floor == 0;", "while (floor == 0) { floor *= 2; } return true;")
    result = own(BOTH | {"Lift.java": lift}, tests="test_seconds = 0.5")
    test = by_name(step(result, "student-tests"))["testGround"]
    assert (test.status, test.trace[0].file, test.trace[0].line) == ("timeout", "Lift.java", 17)
    assert result.factors == {"correctness": 2 / 3, "completeness": 1}


def test_tests_that_junit_passes_over_are_pointed_out(own):
    files = {
        "Hidden.java": suite("Hidden", "@Test private void secret() { }"),
        "Four.java": FOUR + "class Four { @Test public void shy() { } }",
    }
    tests = step(own(BOTH | files), "student-tests")
    skipped = [it for it in tests.tests if it.status == "skipped"]
    assert sorted(it.name for it in skipped) == ["secret", "shy"]
    assert all("did not run" in it.message for it in skipped)
    assert tests.fraction == 1


def test_a_stale_copy_of_a_test_file_does_not_fail_the_real_tests(own):
    assert own(BOTH | {"old/LiftTest.java": LIFT_TEST + "// old"}).score == 100


def test_junit_works_under_java_8(grader):
    result = grade(grader, BOTH, {"compile": "release = 8", "student-tests": ""})
    assert result.score == 100
