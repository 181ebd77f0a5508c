"""The steps that judge tests, on Java."""

import pytest

from tests.java.support import JUPITER, LIFT, PARAMS, by_name, edited, grade, step, suite, verdicts
from tests.quality.support import SECRET, changes, seen_by_student, smells

MODEL = edited(
    edited(LIFT, '"negative"', f'"{SECRET}"'),
    "private int floor;",
    f"public static final int TOP = 10; private int floor; private int {SECRET}() {{ return 7; }}",
)
ASSIGNMENT = {
    "solution/Lift.java": MODEL,
    "bugs/roof/Lift.java": edited(MODEL, "floors, 10)", "floors, 11)"),
    "bugs/roof/hint.txt": "Go through the roof.",
    "bugs/zero/Lift.java": edited(MODEL, "floors < 0", "floors <= 0"),
    "bugs/zero/Hint.TXT": "Stand still.".encode("utf-16"),
    "bugs/constant/lift.java": edited(MODEL, "TOP = 10", "TOP = 9"),
    "bugs/constant/hint.txt": "Check the constant.",
    "bugs/loop/Lift.java": edited(MODEL, "return floor == 0;", "while (true) { }"),
    "bugs/loop/hint.txt": "Ask at the ground.",
}
OWN = "package flat;\n" + edited(
    LIFT,
    "private int floor;",
    "public static final int TOP = 10; private int floor; int left() { return TOP - floor; }",
)
TESTS = f"""package flat; {PARAMS}{JUPITER}import java.nio.file.*; import java.util.stream.*;
class LiftTest {{
  Lift lift = new Lift();
  String refusal() {{
    return assertThrows(RuntimeException.class, () -> lift.up(-1)).getMessage(); }}
  @Test void top() {{ assertEquals(10, Lift.TOP); }}
  @Test void wrong() {{ lift.up(12); assertEquals(12, lift.floor()); }}
  @Test void helper() {{ assertEquals(10, lift.left()); }}
  @Test void tells() {{ System.out.println(refusal()); fail(refusal()); }}
  @TestFactory Stream<DynamicTest> spells() {{
    return refusal().chars().mapToObj(it -> DynamicTest.dynamicTest(refusal(), () -> {{ }})); }}
  @Test void pries() {{
    try {{ assertEquals(2, Lift.class.getDeclaredFields().length); }} catch (Error e) {{ }} }}
  @Test void alternates() throws Exception {{
    boolean again = System.setProperty("ran", "") != null || Files.exists(Path.of("/tmp/ran"));
    Files.writeString(Path.of("/tmp/ran"), "");
    assertFalse(again); }}
  @Test void remembers() {{
    var log = java.util.logging.Logger.getGlobal();
    log.setUseParentHandlers(!log.getUseParentHandlers());
    lift.up(1);
    assertFalse(log.getUseParentHandlers()); }}
  @ParameterizedTest @ValueSource(ints = {{10, 11}}) void roof(int floors) {{
    lift.up(floors); assertEquals(10, lift.floor()); }}
  @Nested class Inner {{ @Test void ground() {{ assertTrue(lift.atGround()); }} }}
  @Disabled @Test void off() {{ fail(); }}
  @Test void idle() {{ lift.up(0); }}
  @Test void vain() {{ lift.up(0); assertTrue(true); }}
  @Test void swallows() {{ try {{ lift.up(-1); }} catch (Exception e) {{ }} }}
  @Test void expects() {{ try {{ lift.up(-1); fail(); }} catch (Exception e) {{ }} }}
}}
"""
ORDERED = """package flat; import org.junit.*; import org.junit.runners.*;
@FixMethodOrder(MethodSorters.NAME_ASCENDING) public class OldTest {
  static Lift lift = new Lift();
  @Test public void first() { lift.up(1); Assert.assertEquals(1, lift.floor()); }
  @Test public void second() { lift.up(1); Assert.assertEquals(2, lift.floor()); }
  @Test(expected = RuntimeException.class) public void third() { lift.up(-1); }
}
"""


@pytest.fixture(scope="module")
def result(grader):
    files = {"Lift.java": OWN, "LiftTest.java": TESTS, "OldTest.java": ORDERED}
    steps = {"model-tests": "points = 1", "bug-hunt": 'points = 1\nvisibility = "visible"'}
    return grade(grader, files, {**steps, "test-smells": ""}, ASSIGNMENT)


def test_each_test_gets_one_verdict_on_the_model(result):
    outcome = step(result, "model-tests")
    passing = "top spells alternates remembers roof ground idle vain swallows expects"
    assert verdicts(outcome) == {
        **dict.fromkeys(f"{passing} first second third".split(), "passed"),
        **dict.fromkeys(["wrong", "tells"], "failed"),
        **dict.fromkeys(["helper", "pries"], "skipped"),
    }
    assert outcome.fraction == 13 / 15
    frame = by_name(outcome)["wrong"].trace[0]
    assert "void wrong" in TESTS.split("\n")[frame.line - 1]


def test_nothing_of_the_model_reaches_the_student(result):
    assert SECRET not in seen_by_student(result)


def test_only_honest_tests_catch_bugs(result):
    outcome = step(result, "bug-hunt")
    caught = dict.fromkeys(["constant", "loop", "roof"], "passed")
    assert verdicts(outcome) == {**caught, "zero": "failed"}
    assert by_name(outcome)["zero"].hint == "Stand still."
    assert "1 test did not count, for giving different results" in outcome.summary


def test_smells_stand_at_their_lines(result):
    assert smells(step(result, "test-smells"), TESTS) == {
        *(("NoAssertion", name) for name in ("idle", "vain", "swallows", "pries")),
        *(("SwallowedException", name) for name in ("swallows", "pries")),
        ("AssertionCannotFail", "vain"),
    }


SHAPES = """import java.util.*;
public class Shapes {
    enum Size { S, L }
    record Box(int side) { }
    private static int made;
    private long total = 2 * 3;
    private final List<String> log = new ArrayList<>();
    Shapes() { made++; }
    int largest(int[] sides) {
        int best = 0;
        for (int side : sides) if (side > best) best = side;
        return best;
    }
    boolean fits(int a, double b) { return a < 3 || b >= 4.5; }
    int halvings(long n) {
        int count = 0;
        while (n > 1) { n = n >> 1; count++; }
        return count;
    }
    String name(Object it) {
        try (var in = new Scanner("x")) {
            return switch (it) {
                case Box box when box.side() == 1 -> "unit";
                case Size size -> switch (size.name()) { case "S" -> "small"; default -> "large"; };
                default -> throw new IllegalArgumentException("no " + (made + 1));
            };
        } finally {
            log.add("named");
            total -= -made;
        }
    }
    List<Integer> odd(List<Integer> all) {
        assert all.size() < 9;
        return all.stream().filter(n -> n % 2 != 0).toList();
    }
    float unused(float x) { return x / 2; }
}
"""
WEAK = """
    Shapes it = new Shapes();
    @Test void largest() { assertEquals(3, it.largest(new int[] {1, 3, 2})); }
    @Test void fits() { assertTrue(it.fits(1, 0)); assertFalse(it.fits(5, 1)); }
    @Test void halvings() { assertEquals(3, it.halvings(8)); }
    @Test void names() {
        assertEquals("unit", it.name(new Shapes.Box(1)));
        assertEquals("small", it.name(Shapes.Size.S));
    }
    @Test void odd() { assertEquals(List.of(1), it.odd(List.of(0, 1, 2))); }
"""


def mutation(grader, tests):
    files = {"Shapes.java": SHAPES, "T.java": suite("T", tests, "import java.util.*;")}
    return step(grade(grader, files, {"mutation": "points = 1\ngoal = 100"}), "mutation")


def test_surviving_mutants_are_told_in_the_words_of_the_source(grader):
    outcome = mutation(grader, WEAK)
    assert changes(outcome) == {
        ("`++` changed to `--`", "++; }"),
        ("`<` changed to `<=`", "< 3 || b >= 4.5; }"),
        ("`>=` changed to `>`", ">= 4.5; }"),
        ("the call to `add` left out", 'log.add("named");'),
        ("`-=` changed to `+=`", "-= -made;"),
        ("this `-` left out", "-made;"),
    }
    assert changes(outcome, "UntestedChange") == {("`/` changed to `*`", "")}
    assert "noticed 16 of 24" in outcome.summary


def test_full_coverage_without_assertions_earns_nothing(grader):
    calls = "@Test void all() { var it = new Shapes(); it.halvings(8); it.largest(new int[1]); }"
    outcome = mutation(grader, calls)
    assert outcome.fraction == 0
    assert "no assertion that can fail: all" in outcome.summary
