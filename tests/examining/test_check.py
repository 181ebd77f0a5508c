"""Each fault of an assignment is found, and is told apart from a doubt."""

import json

import pytest
from gradeline_pipeline.checking import Progress, advance
from gradeline_pipeline.checking.assertions import expected_in
from gradeline_pipeline.checking.hints import given_away

from tests.examining.support import assignment_of, encoded, settings
from tests.support.server import gradeline

FARE = "def fare(stops):\n    return 250 * stops if stops < 9 else 2000\n"


def checked(rehearser, assignment, last):
    progress = Progress()
    while last not in progress.checks:
        progress = advance(rehearser, assignment, progress, runs=1)
    return progress.checks


def test_a_solved_starter_an_order_a_tight_limit_and_a_leak_all_fail(rehearser):
    tests = '''
        import os, time
        from fares import fare
        def test_first():
            """Three stops should cost 750."""
            open("made", "w").close()
            assert fare(3) == 750
        def test_second():
            assert os.path.exists("made")
        def test_slow():
            while time.process_time() < 0.3:
                pass
        '''
    files = {"solution/fares.py": FARE, "starter/fares.py": FARE, "reference/test_fares.py": tests}
    steps = ["python.compile", "python.reference-tests\ntest_seconds = 0.45"]
    checks = checked(rehearser, assignment_of(steps, files), "hints")
    failed = {name for name, check in checks.items() if check.status == "failed"}
    assert failed == {"starter", "order", "limits", "hints"}
    assert "order of the tests" in checks["order"].message
    assert "test_second: passed, then failed" in checks["order"].details[0]
    assert "test_slow: passed, then timeout" in checks["limits"].details[0]
    assert "expects “750”" in checks["hints"].details[0]


def test_java_tests_that_share_state_in_their_order_fail(rehearser):
    tests = """
        import org.junit.jupiter.api.*;
        class TallyTest {
            @BeforeAll static void share() {}
            @Test void a() { Assertions.assertEquals(1, Tally.next()); }
            @Test void b() { Assertions.assertEquals(2, Tally.next()); }
        }"""
    model = "class Tally { static int count; static int next() { return ++count; } }"
    files = {"solution/Tally.java": model, "reference/TallyTest.java": tests}
    checks = checked(
        rehearser, assignment_of(["java.compile", "java.reference-tests"], files), "order"
    )
    assert [it.status for it in checks.values()] == ["passed", "unchecked", "passed", "failed"]


def test_output_that_depends_on_chance_fails_and_so_does_a_hint_that_holds_it(rehearser):
    files = {
        "solution/main.py": "import random\nprint(random.randrange(10**9))\nprint('Total: 42.50')",
        "reference/one.in": "",
    }
    steps = [
        "python.compile",
        'io.tests\nexpected = "model"\ncases.one.hint = "Print total: 42.50"',
    ]
    checks = checked(rehearser, assignment_of(steps, files), "hints")
    assert checks["repeats"].status == "passed"
    assert "unseeded random numbers" in checks["order"].message
    assert checks["hints"].status == "failed"


def test_the_command_exits_with_1_for_a_model_that_fails(tmp_path):
    step = 'script.reference-tests\ncommand = "test -e absent"'
    for path, content in encoded({"assignment.toml": settings(step), "solution/a.sh": "x"}).items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_bytes(content)
    done = gradeline("check", str(tmp_path), "--json", "--runs", "1")
    report = json.loads(done.stdout)
    assert (done.returncode, report["sound"], report["checks"][0]["status"]) == (1, False, "failed")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('assertEquals(42, meter.add(25, "coin"), "It adds up");', ["42"]),
        ("assert mean([1, 2]) == pytest.approx(-1.5), 'the mean'\nother(7)", ["-1.5"]),
        ('EXPECT_STREQ(squeeze("aab"), "2a1b");', ["2a1b"]),
        ("assertThat(lift.floor(3)).isEqualTo(12); // expect 13", ["12"]),
        ("expected = [10, 20]\nassert run(5) == expected", ["10, 20", "10", "20"]),
        ("EXPECT_TRUE(sorted({2,1}) == Values({1,2}));", ["1, 2", "1", "2"]),
    ],
)
def test_what_an_assertion_expects_is_told_from_its_input(source, expected):
    assert list(expected_in(source)) == expected


@pytest.mark.parametrize(
    ("hint", "value", "status"),
    [
        ("It should return 7", "7", "failed"),
        ("threeStopsCost750", "750", "failed"),
        ("The mean is 2.50", "2.5", "failed"),
        ("Try 12 coins", "12", "remark"),
        ("Try 7 coins", "7", None),
        ("Try 1750 coins", "750", None),
        ("An empty list gives 0", "0", None),
        ("It stops at 999", "999", None),
        ("What if it is empty?", "", None),
    ],
)
def test_a_hint_fails_only_for_a_secret_that_it_can_hardly_have_by_chance(hint, value, status):
    found = dict(given_away(hint, [value], "Readings end with 999."))
    assert found.get(value) == status


def test_c_tests_that_share_a_file_in_their_order_fail(rehearser):
    tests = """
        #include <gtest/gtest.h>
        extern "C" int one(void);
        TEST(Files, Writes) { fclose(fopen("made", "w")); EXPECT_EQ(one(), 1); }
        TEST(Files, Reads) { EXPECT_TRUE(fopen("made", "r")); }"""
    files = {"solution/one.c": "int one(void) { return 1; }", "reference/one_test.cpp": tests}
    checks = checked(rehearser, assignment_of(["c.compile", "c.reference-tests"], files), "order")
    assert [it.status for it in checks.values()] == ["passed", "unchecked", "passed", "failed"]
