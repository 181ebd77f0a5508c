"""The instructor's tests: which there are, what they are worth, and what they can find."""

import pytest

from tests.java.support import (
    BOTH,
    CHECKS,
    LIFT,
    MODEL,
    REFERENCE,
    edited,
    grade,
    not_passed,
    step,
    suite,
)

NO_ROOF = edited(LIFT, "Math.min(floor + floors, 10)", "floor + floors")


def checks(body, imports=""):
    return {"reference/Checks.java": suite("Checks", body, imports)}


def in_package(package, text):
    return f"package {package}; {text}" if package else text


@pytest.mark.parametrize("model", [MODEL, {}], ids=["model", "no model"])
@pytest.mark.parametrize(
    ("new", "missing"),
    [
        ("public boolean isAtGround() {", "Lift.atGround()"),
        ("public boolean atGround(int level) {", "Lift.atGround()"),
        ("private boolean atGround() {", "public atGround() in Lift"),
        ("public Object atGround() {", "atGround(…) with the types that the assignment gives"),
        ("public boolean atGround() throws Exception {", "atGround(…) with the throws clause"),
    ],
)
def test_a_test_that_needs_a_missing_method_fails_alone(checked, model, new, missing):
    lift = edited(LIFT, "public boolean atGround() {", new)
    tests = checked({"Lift.java": lift}, model | CHECKS)
    assert list(not_passed(tests)) == ["ground"]
    assert not_passed(tests)["ground"].missing[0].startswith(missing)
    assert tests.fraction == 3 / 4


def test_a_missing_class_fails_the_tests_that_need_it_however_they_do(checked):
    reference = checks("""
        Bell bell = new Bell(), other = new Bell();
        static class Loud extends Bell { }
        int ring() { return new Bell().ring(); }
        @Test void field() { other.ring(); }
        @Test void heir() { new Loud(); }
        @Test void caught() { assertThrows(Throwable.class, () -> { ring(); throw new Error(); }); }
        @ParameterizedTest @NullSource void parameter(Bell it) { }
        @Test void unrelated() { new Lift(); }""")
    model = MODEL | {"solution/Bell.java": "class Bell { int ring() { return 1; } }"}
    tests = checked({"Lift.java": LIFT}, model | reference)
    assert {it.hint: it.missing for it in tests.tests if it.status != "passed"} == dict.fromkeys(
        ["field", "heir", "caught", "parameter"], ("class Bell",)
    )
    assert tests.fraction == 1 / 5


def test_constants_come_from_the_students_code(checked):
    def lift(top):
        return edited(LIFT, "private int floor;", f"int floor; static final int TOP = {top};")

    assignment = {"solution/Lift.java": lift(10)} | checks(
        "@Test void top() { assertEquals(10, Lift.TOP); }"
    )
    assert [checked({"Lift.java": lift(n)}, assignment).fraction for n in (10, 9, 10)] == [1, 0, 1]


@pytest.mark.parametrize(
    ("model", "reference", "imports", "student"),
    [
        ("", "", "", "hw.one"),
        ("cs1", "cs1", "", ""),
        ("cs1", "cs1", "", "mine"),
        ("cs1", "tests", "import cs1.Lift;", ""),
        ("cs1", "tests", "import cs1.*; import static cs1.Lift.*;", "mine"),
        ("cs1", "", "import cs1.Lift; import static cs1.Lift.top;", "cs1"),
    ],
)
def test_classes_are_found_in_any_package(checked, model, reference, imports, student):
    lift = edited(LIFT, "private int floor;", "int floor; public static int top() { return 10; }")
    name = f"{model}.Lift" if model else "Lift"
    extra = f"""@Test void named() throws Exception {{
        assertEquals(Class.forName("{name}"), {name}.class);
        assertEquals(10, {"" if "static" in imports else "Lift."}top()); }} private final"""
    tests = in_package(reference, imports + edited(REFERENCE, "private final", extra))
    assignment = {"solution/Lift.java": in_package(model, lift), "reference/LiftChecks.java": tests}
    outcome = checked({"Lift.java": in_package(student, lift)}, assignment)
    assert not_passed(outcome) == {}
    assert len(outcome.tests) == 5


def test_classes_spread_over_packages_are_found(checked):
    bell = "public class Bell { }"
    assignment = MODEL | {"solution/Bell.java": bell}
    assignment |= checks("@Test void both() { new Lift(); new Bell(); }")
    files = {"a/Lift.java": in_package("a", LIFT), "b/Bell.java": in_package("b", bell)}
    assert checked(files, assignment).fraction == 1


def test_provided_files_follow_the_student_into_a_package(checked):
    lift = edited(LIFT, ", 10)", ", Shaft.top())")
    shaft = (
        "class Shaft { static int top() { return 10; } static Lift lift() { return new Lift(); } }"
    )
    assignment = {"solution/Lift.java": lift, "provided/Shaft.java": shaft}
    assignment |= CHECKS | checks("@Test void made() { Shaft.lift().up(1); }")
    files = {"Lift.java": in_package("hw", lift), "Shaft.java": "package hw; class Shaft { }"}
    assert checked(files, assignment).fraction == 1


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("Test.java", "public class Test { }"),
        ("Assertions.java", "class Assertions { static void assertEquals(int a, int b) { } }"),
        ("IllegalArgumentException.java", None),
        ("LiftChecks.java", "class LiftChecks { @org.junit.jupiter.api.Test void roof() { } }"),
        ("LiftChecks.java", "class LiftChecks { }"),
        (
            "org/junit/jupiter/api/Assertions.java",
            "package org.junit.jupiter.api;"
            " public class Assertions { public static void assertEquals(int a, int b) { } }",
        ),
        ("junit-platform.properties", "junit.jupiter.execution.dryRun.enabled=true"),
        ("META-INF/services/org.junit.jupiter.api.extension.Extension", "Lift"),
    ],
)
def test_nothing_in_an_upload_replaces_a_test_or_the_framework(checked, path, source):
    reference = REFERENCE.replace("assertEquals", "Assertions.assertEquals")
    lift = NO_ROOF.replace("new Illegal", "new java.lang.Illegal")
    source = source or "class IllegalArgumentException extends Error { }"
    tests = checked(
        {"Lift.java": lift, path: source}, MODEL | {"reference/LiftChecks.java": reference}
    )
    assert {name: it.status for name, it in not_passed(tests).items()} == {"roof": "failed"}


def test_a_helper_of_the_tests_does_not_replace_the_students_class_of_that_name(checked):
    assignment = MODEL | checks("@Test void up() { assertEquals(3, Util.raised(3)); }")
    assignment["reference/Util.java"] = (
        "class Util { static int raised(int n) {"
        " var it = new Lift(); it.up(n); return it.floor(); } }"
    )
    files = {
        "Lift.java": edited(LIFT, ", 10)", ", Util.top())"),
        "Util.java": "class Util { static int top() { return 10; } }",
    }
    assert checked(files, assignment).fraction == 1


COUNTER = "class Lift { static int made; static int next() { return ++made; } }"


def test_each_test_and_each_case_has_fresh_static_state(checked):
    reference = checks("""
        void fresh() { assertEquals(1, Lift.next()); assertNull(System.setProperty("k", "v")); }
        @Test void a() { fresh(); }
        @Test void b() { fresh(); }
        @ParameterizedTest @ValueSource(ints = {1, 2, 3}) void c(int n) { fresh(); }""")
    reference["reference/Old.java"] = """public class Old extends junit.framework.TestCase {
        public void testA() { assertEquals(1, Lift.next()); }
        public void testB() { assertEquals(1, Lift.next()); } }"""
    tests = checked({"Lift.java": COUNTER}, {"solution/Lift.java": COUNTER} | reference)
    assert [it.status for it in tests.tests] == ["passed"] * 7


def test_a_class_with_a_shared_set_up_shares_state(checked):
    reference = checks("""
        static int last;
        @BeforeAll static void start() { last = Lift.next(); }
        @RepeatedTest(2) void counts() { assertEquals(++last, Lift.next()); }
        @AfterAll static void end() { }
        @Nested class Later { @Test void goesOn() { assertEquals(4, Lift.next()); } }""")
    assert checked({"Lift.java": COUNTER}, reference).fraction == 1


def test_weights_and_hints_come_from_annotations_and_options(checked):
    reference = checks("""
        @Test @gradeline.Weight(3) @gradeline.Hint("mind the roof") void a() { fail(); }
        @Test @DisplayName("shown") void b() { }
        @ParameterizedTest(name = "{0}") @ValueSource(ints = {86421, 2}) void c(int n) { }
        @Test @Disabled void off() { fail(); }""")
    options = 'weights = { "Checks.b" = 2 }\nhints = { c = "think big" }'
    tests = checked(BOTH, MODEL | reference, options)
    counted = sorted((it.hint, it.weight) for it in tests.tests if it.status != "skipped")
    assert counted == [("mind the roof", 3), ("shown", 2), ("think big", 1), ("think big", 1)]
    assert tests.fraction == 4 / 7


def test_a_hint_never_holds_a_cases_arguments(checked):
    reference = checks("@ParameterizedTest @ValueSource(ints = 86421) void cases(int n) { }")
    reference["reference/Four.java"] = """import org.junit.runners.*;
        @org.junit.runner.RunWith(Parameterized.class) public class Four {
        @Parameterized.Parameter public int n;
        @Parameterized.Parameters(name = "{0}") public static Object[] all() {
            return new Object[] {86421}; }
        @org.junit.Test public void old() { } }"""
    assert sorted(it.hint for it in checked(BOTH, MODEL | reference).tests) == ["cases", "old"]


def test_the_students_code_does_not_decide_which_tests_there_are(checked):
    reference = checks("""
        static int[] floors() { return java.util.stream.IntStream.range(0, Lift.top()).toArray(); }
        @ParameterizedTest @MethodSource("floors") void each(int n) { }""")
    lift = "class Lift {{ static int top() {{ return {}; }} }}".format
    tests = checked({"Lift.java": lift(1)}, {"solution/Lift.java": lift(4)} | reference)
    assert tests.fraction == 1 / 4


def test_data_files_are_there_only_for_the_reference_tests(grader):
    looks = 'assertEquals({}, new java.io.File("{}").exists());'.format
    mine = suite("Mine", f"@Test void hidden() {{ {looks('false', 'key.txt')} }}")
    assignment = MODEL | {"reference/key.txt": "42"}
    assignment |= checks(
        f"@Test void a() {{ {looks('true', 'key.txt')}{looks('false', 'Checks.java')} }}"
    )
    steps = {"reference-tests": "", "student-tests": ""}
    assert grade(grader, {"Lift.java": LIFT, "Mine.java": mine}, steps, assignment).score == 100


def test_the_assignments_jars_are_used_and_not_read_stale(grader, jar_of):
    lift = {"Lift.java": "class Lift { int top() { return shaft.Shaft.TOP; } }"}
    reference = checks(
        "@Test void top() { assertEquals(10, new Lift().top() + new shaft.Shaft().n); }"
    )

    def validity(top):
        source = f"""package shaft;
            public class Shaft {{ public static final int TOP = {top}; public int n; }}"""
        assignment = reference | {"lib/shaft.jar": jar_of("Shaft.java", source)}
        return step(
            grade(grader, lift, {"reference-tests": ""}, assignment), "reference-tests"
        ).fraction

    assert [validity(10), validity(9)] == [1, 0]


@pytest.mark.parametrize(
    ("assignment", "options", "words"),
    [
        (MODEL | {"reference/Empty.java": "class Empty { }"}, "", "No reference test"),
        (MODEL | checks("@Test void a() { new Lift().fly(); }"), "", "against the model"),
        (checks("@Test void a() { int x = }"), "", "Checks.java, line 3"),
        (CHECKS | {"solution/Lift.java": "class Lift {"}, "", "model solution does not compile"),
        (MODEL | CHECKS, "weights = { rooff = 2 }", "Did you mean 'roof'?"),
    ],
)
def test_a_fault_of_the_assignment_is_never_a_score(grader, assignment, options, words):
    result = grade(grader, BOTH, {"reference-tests": options}, assignment)
    assert (result.status, result.score) == ("grader_error", None)
    assert words in result.message


def test_each_test_has_its_own_input_through_java_lang_io(checked):
    lift = "class Lift { static String ask() { return IO.readln(); } }"
    reference = checks("""
        @ParameterizedTest @ValueSource(strings = {"up", "down"}) void reads(String typed) {
            System.setIn(new java.io.ByteArrayInputStream(typed.getBytes()));
            assertEquals(typed, Lift.ask()); }""")
    tests = checked({"Lift.java": lift}, {"solution/Lift.java": lift} | reference)
    assert [it.status for it in tests.tests] == ["passed"] * 2


def test_code_that_uses_junits_assertions_is_still_code(checked):
    lift = edited(LIFT, "return floor;", "org.junit.Assert.assertTrue(floor >= 0); return floor;")
    assert checked(BOTH | {"Lift.java": lift}, CHECKS).fraction == 1


def test_nested_types_and_a_list_of_ones_own_are_found_in_a_package(checked):
    lift = "public class Lift { public enum Way { UP } public static class Stop { } }"
    own_list = "public class List<T> { public int length() { return 0; } }"
    reference = checks(
        """@ParameterizedTest @EnumSource(Way.class) void ways(Way way) { new Lift.Stop(); }
        @Test void list() { assertEquals(new ArrayList<>().size(), new List<>().length()); }""",
        "package cs; import java.util.*; import cs.Lift.Way; ",
    )
    model = {"solution/Lift.java": lift, "solution/List.java": own_list}
    model = {path: in_package("cs", text) for path, text in model.items()}
    files = {"Lift.java": lift, "List.java": own_list, "ArrayList.java": "class ArrayList { }"}
    files = {path: in_package("mine", text) for path, text in files.items()}
    assert [it.status for it in checked(files, model | reference).tests] == ["passed"] * 2


def test_a_method_that_a_provided_file_needs_is_named_too(checked):
    driver = "class Driver { static void up() { new Lift().up(1); }\n"
    driver += "static void ask() { new Lift().atGround(); } }"
    assignment = MODEL | {"provided/Driver.java": driver}
    assignment |= checks("@Test void up() { Driver.up(); } @Test void ask() { Driver.ask(); }")
    tests = checked({"Lift.java": edited(LIFT, "atGround", "grounded")}, assignment)
    assert {name: it.missing for name, it in not_passed(tests).items()} == {
        "ask": ("Lift.atGround()",)
    }
