"""The steps that judge tests, on Python."""

import pytest

from tests.python.support import LIFT, REFERENCE, by_name, edited, grade, step, verdicts
from tests.quality.support import SECRET, changes, seen_by_student, smells

MODEL = edited(LIFT, '"negative"', f'"{SECRET}"') + f"\ndef {SECRET}():\n    return 7 + 1\n"
ASSIGNMENT = {
    "solution/lift.py": MODEL,
    "reference/checks.py": REFERENCE
    + f"\ndef test_it():\n    assert __import__('lift').{SECRET}()",
    "bugs/roof/lift.py": edited(MODEL, "floors, 10)", "floors, 11)"),
    "bugs/roof/hint.txt": "Go through the roof.",
    "bugs/zero/lift.py": edited(MODEL, "floors < 0", "floors <= 0"),
    "bugs/zero/hint.txt": "Stand still.",
    "bugs/loop/lift.py": edited(MODEL, "    return str", "    while True: pass\n    return str"),
    "bugs/loop/hint.txt": "Read the sign.",
}
OWN = edited(
    LIFT, "    return str", '    """\n    >>> label(0)\n    \'G\'\n    """\n    return str'
)
OWN += "\ndef left(lift, top=10):\n    return top - lift.floor\n"
TESTS = """\
import builtins, inspect, os, time, unittest
import pytest
import lift
from lift import Lift, left

shared = Lift()

def refusal():
    with pytest.raises(ValueError) as caught:
        Lift().up(-1)
    return str(caught.value)

def test_wrong():
    assert lift.label(0) == "0"

def test_helper():
    assert left(Lift()) == 10

def test_tells():
    print(refusal())
    pytest.fail(refusal())

@pytest.mark.parametrize("word", [refusal()] * len(refusal()))
def test_spells(word):
    assert word

def test_reads_code():
    assert getattr(Lift.up, "__co" + "de__")

def test_reads_source():
    assert inspect.getsource(lift)

def test_alternates():
    again = hasattr(builtins, "ran") or os.path.exists("ran")
    builtins.ran = open("ran", "w")
    assert not again

def test_by_the_clock():
    assert os.getpid() < FIRST_PID + 20

FIRST_PID = 5

def test_first():
    shared.up(6)
    assert shared.floor == 6

def test_second():
    shared.up(6)
    assert shared.floor == 10

class TestOld(unittest.TestCase):
    def test_old(self):
        self.assertRaises(ValueError, Lift().up, -2)

@pytest.mark.skip
def test_off():
    assert False

def test_idle():
    Lift().up(0)

def test_vain():
    assert (Lift().up(0) == 1, "it moved")

def test_swallows():
    try:
        assert Lift().up(0)
    except Exception:
        pass

def test_expects():
    try:
        Lift().up(-1)
        assert False
    except ValueError:
        pass
"""


@pytest.fixture(scope="module")
def result(grader):
    steps = {
        "model-tests": "points = 1",
        "bug-hunt": 'points = 1\ngenerated = 40\nvisibility = "visible"',
        "test-smells": "",
    }
    return grade(grader, {"src/lift.py": OWN, "tests/test_lift.py": TESTS}, steps, ASSIGNMENT)


def test_each_test_gets_one_verdict_on_the_model(result):
    passing = "spells alternates by_the_clock first second old idle vain swallows expects"
    assert verdicts(step(result, "model-tests")) == {
        "doctest of label": "passed",
        **{f"test_{name}": "passed" for name in passing.split()},
        **{f"test_{name}": "failed" for name in ("wrong", "tells")},
        **{f"test_{name}": "skipped" for name in ("helper", "reads_code", "reads_source")},
    }


def test_nothing_of_the_model_reaches_the_student(result):
    assert SECRET not in seen_by_student(result)
    assert f"lift.py, line {len(MODEL.splitlines())}" in repr(step(result, "bug-hunt").attachments)


def test_only_honest_tests_catch_bugs(result):
    outcome = step(result, "bug-hunt")
    written = {name: it for name, it in verdicts(outcome).items() if not name.startswith("Bug")}
    assert written == {"loop": "passed", "roof": "passed", "zero": "failed"}
    assert by_name(outcome)["zero"].hint == "Stand still."
    assert "1 test did not count, for giving different results" in outcome.summary


def test_smells_stand_at_their_lines(result):
    assert smells(step(result, "test-smells"), TESTS) == {
        *(("NoAssertion", f"test_{name}") for name in ("idle", "vain", "swallows")),
        ("SwallowedException", "test_swallows"),
        ("AssertionCannotFail", "test_vain"),
    }


SHAPES = '''\
"""Shapes."""
import enum

SIDES = 4
LIMIT = 9


class Size(enum.Enum):
    S = 1


def largest(sides):
    best = sides[0]
    for side in sides:
        if side > best:
            best = side
    return best


def fits(größe: int = 1 + 0, b=0.0001):
    return größe < 3 or (b  # in metres
                         ) >= SIDES


def halvings(n):
    count = 0
    while n != 1:
        n //= 2
        count += 1
    return count


def name(it):
    match it:
        case 1:
            print("one")
            return f"{it:>{2}}"
    raise ValueError(it + 1)


def unused(x):
    return [-y for y in x]


if __name__ == "__main__":
    print(halvings(2 * 4))
'''
WEAK = """\
from shapes import *

def test_largest():
    assert largest([1, 3, 2]) == 3

def test_fits():
    assert fits() and not fits(7, 1) and fits(7, 4.5)

def test_halvings():
    assert halvings(8) == 3

def test_name():
    assert name(1) == " 1"
"""


def mutation(grader, files, options="goal = 100", assignment=None):
    return grade(grader, files, {"mutation": f"points = 1\n{options}"}, assignment)


def test_surviving_mutants_are_told_in_the_words_of_the_source(grader):
    outcome = step(mutation(grader, {"shapes.py": SHAPES, "test_it.py": WEAK}), "mutation")
    assert changes(outcome) == {
        ("`9` changed to `10`", "9"),
        ("`0` changed to `1`", "0]"),
        ("`1` changed to `2`", "1 + 0, b=0.0001):"),
        ("`0` changed to `1`", "0, b=0.0001):"),
        ("`<` changed to `<=`", "< 3 or (b  # in metres"),
        ("`3` changed to `4`", "3 or (b  # in metres"),
        ("`>=` changed to `>`", ">= SIDES"),
    }
    assert changes(outcome, "UntestedChange") == {("this `-` left out", "")}


def test_full_coverage_without_assertions_earns_nothing(grader):
    calls = "from shapes import *\ndef test_all():\n    halvings(8), largest([1]), unused([1])"
    result = mutation(grader, {"shapes.py": SHAPES, "test_it.py": calls})
    assert step(result, "mutation").fraction == 0


def test_the_goal_is_what_the_model_reaches_less_a_tenth(grader):
    model = {"solution/shapes.py": SHAPES, "solution/test_it.py": WEAK}
    files = {"shapes.py": SHAPES, "test_it.py": WEAK, "extra.py": "def broken(:" + " " * 100}
    outcome = step(mutation(grader, files, "", model), "mutation")
    assert "noticed 16 of 25 small changes to your code. Full marks need 14." in outcome.summary
    assert outcome.fraction == pytest.approx(1 - 112 / (112 + len(SHAPES.encode())))


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "There are no faulty solutions"),
        ({"bugs/lift.py": "x = 1"}, "needs a folder of its own"),
        ({"bugs/a/lift.py": "x = 1"}, "bugs/a needs a hint.txt"),
        ({"bugs/a/lift.py": LIFT, "bugs/a/hint.txt": "h"}, "bugs/a changes none"),
        ({"bugs/a/lift.py": "def (", "bugs/a/hint.txt": "h"}, "bugs/a does not compile"),
    ],
)
def test_a_faulty_set_of_bugs_is_never_a_score(grader, files, cause):
    assignment = {"solution/lift.py": LIFT, **files}
    result = grade(grader, {"lift.py": LIFT}, {"bug-hunt": "points = 1"}, assignment)
    assert (result.status, cause in result.message) == ("grader_error", True)


def test_an_assert_of_a_tuple_compiles(result):
    assert step(result, "compile").fraction == 1
