"""A small assignment to vary, and ways to read a result."""

from gradeline_pipeline import read_assignment, read_upload

LIFT = """\
/** A lift in a building of ten floors. */
public class Lift {
    private int floor;

    public void up(int floors) {
        if (floors < 0) {
            throw new IllegalArgumentException("negative");
        }
        floor = Math.min(floor + floors, 10);
    }

    public int floor() {
        return floor;
    }

    public boolean atGround() {
        return floor == 0;
    }
}
"""
JUPITER = "import static org.junit.jupiter.api.Assertions.*; import org.junit.jupiter.api.*;\n"
PARAMS = "import org.junit.jupiter.params.*; import org.junit.jupiter.params.provider.*; "
OWN_TESTS = """\
    Lift lift = new Lift();
    @Test public void testUp() { lift.up(2); assertEquals(2, lift.floor()); }
    @Test public void testDown() { try { lift.up(-1); fail(); } catch (RuntimeException e) { } }
    @Test public void testGround() { assertTrue(lift.atGround()); }
}
"""
LIFT_TEST = JUPITER + "public class LiftTest {\n" + OWN_TESTS
REFERENCE = (
    JUPITER
    + """\
class LiftChecks {
    private final Lift lift = new Lift();
    @Test @DisplayName("it goes up") void up() { lift.up(3); assertEquals(3, lift.floor()); }
    @Test void roof() { lift.up(86421); assertEquals(10, lift.floor()); }
    @Test void negative() { assertThrows(IllegalArgumentException.class, () -> lift.up(-2)); }
    @Test void ground() { assertTrue(lift.atGround()); }
}
"""
)
MODEL = {"solution/Lift.java": LIFT}
CHECKS = {"reference/LiftChecks.java": REFERENCE}
BOTH = {"Lift.java": LIFT, "LiftTest.java": LIFT_TEST}


def edited(text, old, new):
    assert old in text
    return text.replace(old, new)


def suite(name, body, imports=""):
    return f"{imports}{PARAMS}{JUPITER}class {name} {{\n{body}\n}}\n"


def encoded(files):
    return {path: it.encode() if isinstance(it, str) else it for path, it in files.items()}


def grade(grader, files, steps, assignment=None):
    """`steps` maps each step after `java.` to its options, as TOML."""
    chain = {"compile": ""} | steps
    tables = (f'[[steps]]\nuse = "java.{name}"\n{options}\n' for name, options in chain.items())
    feeds = steps.keys() & {"student-tests", "reference-tests"}
    settings = f'title = "Lift"\n{"points = 100" if feeds else ""}\n{"".join(tables)}'
    folder = read_assignment(encoded({"assignment.toml": settings, **(assignment or {})}))
    return grader.grade(folder, read_upload(list(encoded(files).items()), folder), replenish=False)


def step(result, name):
    assert result.status == "graded", result.message
    return next(step for step in result.steps if step.use == f"java.{name}")


def by_name(outcome):
    return {test.name: test for test in outcome.tests}


def verdicts(outcome):
    return {test.name: test.status for test in outcome.tests}


def not_passed(outcome):
    return {test.name: test for test in outcome.tests if test.status != "passed"}
