"""When the student's tests and the reference tests share a JVM, and that it changes no verdict."""

import pytest

from tests.java.support import LIFT, MODEL, edited, grade, not_passed, step, suite, verdicts

AS_NEW = suite(
    "LiftChecks",
    """
    @Test void files() throws Exception {
        assertEquals("3", java.nio.file.Files.readString(java.nio.file.Path.of("floors.txt")));
        assertFalse(new java.io.File("left.txt").exists() || new java.io.File("/tmp/t").exists());
    }
    @Test void input() throws Exception { assertEquals(-1, System.in.read()); }
    @Test void locale() { assertEquals("0.5", String.format("%.1f", 0.5)); }
    @Test void statics() { assertEquals(0, Lift.trips); }
    @Test void threads() {
        Thread.getAllStackTraces().keySet().forEach(it -> assertNotEquals("left", it.getName()));
    }
    @Test void memory() { assertNotNull(new byte[150 << 20]); }
    """,
)
COUNTING = edited(LIFT, "private int floor;", "private int floor; static int trips;")
ASSIGNMENT = {
    "solution/Lift.java": COUNTING,
    "reference/LiftChecks.java": AS_NEW,
    "data/floors.txt": "3",
}
STEPS = {"student-tests": "", "coverage": "", "reference-tests": ""}


@pytest.mark.parametrize(
    ("statements", "jvms"),
    [
        (
            'Lift.trips = 7; System.setIn(new java.io.StringBufferInputStream("x"));'
            'for (var name : new String[] {"floors.txt", "left.txt", "/tmp/t"})'
            "  new java.io.FileWriter(name).close();"
            'System.out.print("mine"); fail();',
            1,
        ),
        ("java.util.Locale.setDefault(java.util.Locale.GERMANY);", 2),
        ('new java.util.Timer("left");', 2),
        ("org.junit.platform.commons.support.ReflectionSupport.newInstance(Lift.class);", 2),
        ("kept = new byte[150 << 20];", 2),
        ("throw new StackOverflowError();", 2),
    ],
)
def test_the_reference_tests_find_no_trace_of_the_students(grader, runners, statements, jvms):
    own = suite("LiftTest", f"static Object kept; @Test void t() throws Exception {{{statements}}}")
    grade(grader, {"Lift.java": COUNTING}, STEPS, ASSIGNMENT)  # Lists the tests on the model.
    runners.clear()
    result = grade(grader, {"Lift.java": COUNTING, "LiftTest.java": own}, STEPS, ASSIGNMENT)
    checked = step(result, "reference-tests")
    assert len(checked.tests) == 6
    assert not_passed(checked) == {}
    assert not any(test.output for test in checked.tests)
    assert len(runners) == jvms


def test_only_sets_and_maps_whose_order_could_change_forgo_a_shared_jvm(grader, runners):
    checks = suite("LiftChecks", '@Test void a() { fail("" + Lift.all()); }')
    own = {"LiftTest.java": suite("LiftTest", "@Test void t() { Lift.all(); }")}

    def graded(statements, tests):
        code = f"""import java.util.*; import java.util.stream.*;
            class Lift {{ enum Stop {{ A, B, C, D, E, F, G }}
                static Object all() {{ Map<String, Stop> named = new HashMap<>();
                    {statements} }} }}"""
        model = {"solution/Lift.java": "class Lift { static Object all() { return 0; } }"}
        assignment = model | {"reference/LiftChecks.java": checks}
        runners.clear()
        result = grade(grader, {"Lift.java": code} | tests, STEPS, assignment)
        return step(result, "reference-tests").tests[0].message

    declared = (
        "Set<Stop> all = new HashSet<>(); Collections.addAll(all, Stop.values()); return all;"
    )
    assert graded(declared, own) == graded(declared, {})
    for statements, jvms in {
        "return named;": 1,
        "return new HashSet<>(List.of(Stop.values()));": 2,
        "return Stream.of(Stop.values()).collect(Collectors.toSet());": 2,
    }.items():
        graded(statements, own)
        assert len(runners) == jvms, statements


def test_a_reference_test_that_loops_in_a_shared_jvm_fails_alone(grader):
    checks = suite("LiftChecks", "@Test void a() { new Lift().up(1); } @Test void b() { }")
    looping = edited(LIFT, "floor = Math", "while (floors == 1) { } floor = Math")
    files = {"Lift.java": looping, "LiftTest.java": suite("LiftTest", "@Test void t() { }")}
    steps = STEPS | {"reference-tests": "test_seconds = 0.5"}
    result = grade(grader, files, steps, MODEL | {"reference/LiftChecks.java": checks})
    assert verdicts(step(result, "reference-tests")) == {"a": "timeout", "b": "passed"}


def test_private_members_matter_to_compiled_tests_only_if_those_name_them(checked):
    checks = suite("LiftChecks", "@Test void a() { new Lift().down(); }")
    model = edited(LIFT, "private int floor;", "private int floor; public void down() { }")
    assignment = {"solution/Lift.java": model, "reference/LiftChecks.java": checks}

    def lacks(member):
        code = edited(LIFT, "private int floor;", f"private int floor; {member}")
        return checked({"Lift.java": code}, assignment).tests[0].missing

    assert lacks("private void other() { }") == ("Lift.down()",)
    assert lacks("private void down() { }") == ("public down() in Lift",)
    assert lacks("private int more;") == ("Lift.down()",)
    assert lacks("void down() { }") == ()
