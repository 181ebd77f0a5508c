"""Tests that were written for Web-CAT, from their import to a student's report."""

import tomllib

import pytest
from gradeline_feedback import Reader, report_for
from gradeline_pipeline import read_assignment, read_upload
from gradeline_pipeline.assignments.importing import import_assignment

from tests.pipeline.support import zipped

TILL = """import java.util.Scanner;
public class Till {{
    private static final Scanner KEYS = new Scanner(System.in);
    private int total;
    public int getTotal() {{
        return total;
    }}
    public void setTotal(int total) {{
        this.total = total;
    }}
    public int getDouble() {{
        return total * {factor};
    }}
    public void greet() {{
        System.out.println("{greeting},  " + KEYS.nextLine() + "!");
    }}
    public int draw() {{
        return new student.TestableRandom().nextInt(6);
    }}
    public void quit() {{
        if (total == 0) {{
            System.exit(3);
        }}
    }}
    {more}
}}"""
OWN_TEST = """import student.*;
import student.testingsupport.*;
public class TillTest extends TestCase {
    private Till till;
    private int prepared;
    @org.junit.Before public void first() { prepared++; }
    public void setUp() { till = new Till(); prepared *= 10; }
    public void testSetUpFollowsBefore() { assertEquals(10, prepared); }
    public void testGreetsAnn() { greets("Ann"); }
    @org.junit.Test public void greetsBo() { greets("Bo"); }
    private void greets(String name) {
        setSystemIn(name + "\\r\\n");
        till.greet();
        assertTrue(fuzzyContains(systemOut().getHistory(), " ", name.toUpperCase()));
        assertEquals(1, systemOut().getHistory().lines().count());
    }
    public void testDraws() {
        TestableRandom.setNextInts(4, 8);
        assertEquals("4 2", till.draw() + " " + till.draw());
    }
    public void testQuits() {
        try { till.quit(); fail(); }
        catch (ExitCalledException exit) { assertEquals(3, exit.getStatus()); }
    }
    public void testText() {
        setIn("a", "b");
        out().println(in().nextLine());
        assertEquals("a\\r\\n", out().getHistory());
        assertFuzzyEquals("Hello,  World!\\n\\n", " hello world");
        assertFalse(fuzzyEquals("a b", "ab") || contains("ab", "b", "a"));
        assertTrue(containsRegex("x 12 y", "[0-9]+", "y") && equalsRegex(multiline("a"), ".\\n"));
    }
    public void testUnsetInput() throws Exception { System.in.read(); }
    public void testNoTolerance() { assertEquals(1.5, 1.5); }
}"""
REFERENCE = """import static student.testingsupport.ReflectionSupport.*;
import student.testingsupport.annotations.*;
@ScoringWeight(value = 20, defaultMethodWeight = 2)
@HintPrefix("Till:")
public class TillReferenceTest extends student.TestCase {
    @ScoringWeight(4) @Hint("never shown")
    public void testDouble() {
        Till till = new Till();
        till.setTotal(4711);
        assertEquals("hint: twice the total is not " + till.getDouble(), 9422, till.getDouble());
    }
    @HintPriority(1)
    public void testZealousGreeting2() {
        setSystemIn("Secret");
        new Till().greet();
        assertFuzzyEquals("hello secret", systemOut().getHistory());
    }
    public void testByName() {
        assertEquals(2.0, invoke(create("Till"), double.class, "half", 4), 0.01);
    }
    @Hint("Does it draw?") public void testDraw() { assertTrue(new Till().draw() < 6); }
}"""
SETTINGS = """testCases=UserScriptData/VT/prof/till/TillReferenceTest.java
coverageMetric=3
max.score.correctness=70.0
max.score.tools=10
minCoverageLevel=50
wantPDF=true
"""
HALF = "public double half(double it) { return it / 2; }"
LOOSEN = """{ student.TestCase.setUseFuzzyStringComparisons(true); Loose.all(); }
static abstract class Loose extends student.TestCase {
    static void all() { stringNormalizer().add(text -> ""); }
}"""
ORIGINAL_JAR = zipped({"student/TestCase.class": "broken", "junit/framework/Test.class": "broken"})


def project(**parts):
    till = TILL.format(**{"factor": 2, "greeting": "Hello", "more": HALF} | parts)
    return {"src/Till.java": till, "src/TillTest.java": OWN_TEST, "lib/student.jar": ORIGINAL_JAR}


@pytest.fixture(scope="module")
def made():
    files = {"TillReferenceTest.java": REFERENCE, "grading.properties": SETTINGS}
    files |= {f"Till/{path}": it for path, it in (project() | {".project": ""}).items()}
    return import_assignment([("till.zip", zipped(files))], "till")


def graded(grader, files, upload):
    assignment = read_assignment(files)
    result = grader.grade(assignment, read_upload([("project.zip", zipped(upload))], assignment))
    assert result.status == "graded", result.message
    return result, {step.use.removeprefix("java."): step for step in result.steps}


def test_the_import(made):
    assert made.kind == "a Web-CAT assignment"
    assert {path for path in made.files if "/" in path} == {
        "reference/TillReferenceTest.java",
        "solution/src/Till.java",
        "solution/src/TillTest.java",
    }
    settings = tomllib.loads(made.files["assignment.toml"].decode())
    assert (settings["points"], settings["steps"][4]["points"]) == (70, 10)
    assert all(it in str(made.remarks) for it in ("minCoverageLevel", "wantPDF"))


def test_a_right_answer_with_the_original_jar_in_lib_and_in_the_upload(grader, made):
    _, steps = graded(grader, {**made.files, "lib/student.jar": ORIGINAL_JAR}, project())
    failed = {it.name: it.message for it in steps["student-tests"].tests if it.status != "passed"}
    assert len(steps["student-tests"].tests) == 8
    assert failed.keys() == {"testUnsetInput", "testNoTolerance"}
    assert "setSystemIn" in failed["testUnsetInput"]
    assert "tolerance" in failed["testNoTolerance"]
    assert steps["reference-tests"].fraction == 1
    (covered,) = steps["coverage"].coverage
    assert {6, 9, 10}.isdisjoint(covered.lines)
    assert covered.lines[12] == "uncovered"
    counters = [covered.counters[metric] for metric in ("line", "branch")]
    assert counters[1].total == 2
    share = sum(it.covered for it in counters) / sum(it.total for it in counters)
    assert steps["coverage"].fraction == pytest.approx(share)


def test_hints_and_weights_for_a_wrong_answer_that_loosens_the_comparisons(grader, made):
    result, steps = graded(grader, made.files, project(factor=3, greeting="Bye", more=LOOSEN))
    tests = steps["reference-tests"].tests
    assert sorted(test.weight for test in tests) == [4, 4, 4, 8]
    assert steps["reference-tests"].fraction == pytest.approx(0.2)
    report = report_for(result, Reader(staff=False))
    (hidden,) = (step for step in report.steps if step.use == "java.reference-tests")
    assert [test.hint for test in hidden.tests] == [
        "Till: zealous greeting",
        "Till: Your code has no fitting method half.",
        "Till: twice the total is not …",
    ]
    assert not any(it in report.model_dump_json() for it in ("14133", "9422", "ecret"))


def test_a_student_may_use_it_where_the_assignment_does_not(grader):
    chain = (
        b'title = "Till"\npoints = 8\nsteps = [{use="java.compile"}, {use="java.student-tests"}]'
    )
    result, _ = graded(grader, {"assignment.toml": chain}, project())
    assert result.score == 6


def test_weights_hold_with_no_model_and_testable_random_makes_no_test_code(grader, made):
    files = {path: it for path, it in made.files.items() if not path.startswith("solution/")}
    _, steps = graded(grader, files, project(factor=3) | {"src/Other.java": "class Other {}"})
    assert steps["reference-tests"].fraction == pytest.approx(0.6)
