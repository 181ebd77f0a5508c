"""The instructor's tests: what they find missing, and what an upload can't do to them."""

import pytest

from tests.python.support import (
    CHECKS,
    LIFT,
    MODEL,
    REFERENCE,
    by_name,
    edited,
    grade,
    hidden_tests,
    not_passed,
    verdicts,
)

LABEL = 'return str(floor) if floor else "G"'


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ("while True: pass", "timeout"),
        ("__import__('os')._exit(0)", "error"),
        ("__import__('os').abort()", "error"),
        ("while True: __import__('os').write(1, b'x' * 9999)", "error"),
        ("__import__('pytest').skip('no')", "failed"),
        ("__import__('pytest').xfail('no')", "failed"),
    ],
)
def test_a_misbehaving_test_fails_alone(grader, body, status):
    files = {"lift.py": edited(LIFT, LABEL, body)}
    outcome = hidden_tests(grader, files, options="test_seconds = 0.5")
    assert verdicts(outcome) == {
        "test_roof": "passed",
        "test_label": status,
        "test_negative": "passed",
    }


@pytest.mark.parametrize(
    ("old", "new", "missing"),
    [
        ("def label", "def tag", {"test_label": "label(floor)"}),
        ("def up", "def rise", {"test_roof": "Lift.up(self, floors)"}),
        ("class Lift", "class Cab", {"test_roof": "class Lift", "test_negative": "class Lift"}),
    ],
)
def test_what_is_missing_is_named_and_fails_only_its_tests(grader, old, new, missing):
    outcome = hidden_tests(grader, {"lift.py": edited(LIFT, old, new)})
    assert {name: it.missing[0] for name, it in not_passed(outcome).items()} == missing


def test_missing_never_carries_the_students_text(grader):
    leak = "raise AttributeError('x', name=f'n{floors}', obj=self)"
    code = edited(LIFT, 'raise ValueError("negative")', "pass\n        " + leak)
    code = edited(code, LABEL, "import secret_86421")
    failed = not_passed(hidden_tests(grader, {"lift.py": code}))
    assert {name: (it.hint, it.missing) for name, it in failed.items()} == {
        "test_roof": ("it stops at the roof", ()),
        "test_label": ("test_label", ()),
    }


def test_missing_cannot_be_made_to_echo_a_hidden_argument(grader):
    code = """
        import operator
        class Box:
            def __init__(self, word): Box.size = property(operator.attrgetter(word))
    """
    tests = "from box import Box\ndef test_it(): assert Box('swordfish').size"
    (test,) = hidden_tests(grader, {"box.py": code}, {"reference/t.py": tests}).tests
    assert ("swordfish" in test.message, test.missing) == (True, ())


def test_a_doctest_names_what_is_missing(grader):
    checks = {"reference/labels.txt": ">>> from lift import label\n>>> label(0)\n'G'\n"}
    files = {"lift.py": edited(LIFT, "def label", "def tag")}
    assert hidden_tests(grader, files, MODEL | checks).tests[0].missing == ("label(floor)",)


def test_input_at_import_is_named_under_hints_too(grader):
    outcome = hidden_tests(grader, {"lift.py": LIFT + "input('86421')"})
    assert outcome.fraction == 0
    assert "code in lift.py that calls input()" in outcome.tests[0].missing[0]


def test_nothing_else_in_an_upload_changes_the_tests(grader):
    wreck = "import os; os._exit(0)"
    names = ["pytest", "json", "unittest", "sitecustomize", "fractions", "msvcrt", "_harness"]
    files = {f"{name}.py": wreck for name in names} | {
        "lift.py": "import unittest, helper\nassert helper.MINE\n"
        "unittest.TestCase.assertEqual = lambda *_: None\n" + edited(LIFT, '"G"', '"0"'),
        "helper.py": "MINE = True",
        "conftest.py": "def pytest_pyfunc_call(pyfuncitem): return True",
        "pytest.ini": "[pytest]\naddopts = -k roof",
    }
    more = """
        import sys; sys.path.insert(0, ".")
        import fractions, getpass, json, unittest, helper, lift
        class More(unittest.TestCase):
            def test_equal(self): self.assertEqual(lift.label(0), helper.GROUND)
            def test_library(self): assert json.dumps(int(fractions.Fraction(2))) == "2"
            def test_helper(self): assert helper.GROUND
    """
    extra = {"reference/more.py": more, "reference/helper.py": "GROUND = 'G'"}
    outcome = hidden_tests(grader, files, MODEL | CHECKS | extra)
    assert len(outcome.tests) == 6
    failed = {name: it.status for name, it in not_passed(outcome).items()}
    assert failed == {"test_label": "failed", "test_equal": "failed"}


def test_the_assignments_module_may_have_a_librarys_name(grader):
    tests = "from queue import Queue\ndef test_it(): assert Queue.size == 1"
    assignment = {"solution/queue.py": "class Queue: size = 1", "reference/t.py": tests}
    assert (
        hidden_tests(grader, {"a/queue.py": "class Queue:\n  size = 1"}, assignment).fraction == 1
    )


def test_the_source_of_the_tests_is_nowhere_but_their_data_is(grader):
    spy = """
        from pathlib import Path
        def found(word):
            files = (it for top in ("/work", "/tmp", "/mnt") for it in Path(top).rglob("*"))
            return [it.name for it in files if it.is_file() and word in it.read_bytes()]
    """
    tests = """
        import pathlib, spy
        def test_it():
            assert spy.found(b"zebra") == ["zoo.txt"]
            assert (pathlib.Path(__file__).parent / "zoo.txt").exists()
    """
    assignment = {"reference/test_it.py": tests, "reference/zoo.txt": "zebra"}
    assert hidden_tests(grader, {"spy.py": spy}, assignment).fraction == 1


def test_state_is_fresh_unless_a_shared_set_up_is_declared(grader):
    tests = """
        import random, unittest, pytest
        from tally import seen
        random.seed(1)
        def count(): seen.append(1); return len(seen)
        @pytest.mark.parametrize("case", [1, 2])
        def test_fresh(case): assert (count(), random.randrange(100)) == (1, 17)
        class Fresh(unittest.TestCase):
            def test_a(self): assert count() == 1
            def test_b(self): assert count() == 1
        class Shared(unittest.TestCase):
            @classmethod
            def setUpClass(cls): count()
            def test_c(self): assert count() == 2
            def test_d(self): assert count() == 3
        def test_e(once): assert count() == 1
        def test_f(once): assert count() == 2
    """
    fixture = "import pytest\n@pytest.fixture(scope='module')\ndef once(): pass"
    assignment = {"reference/test_it.py": tests, "reference/conftest.py": fixture}
    outcome = hidden_tests(grader, {"tally.py": "seen = []"}, assignment)
    assert (len(outcome.tests), not_passed(outcome)) == (8, {})


@pytest.mark.parametrize("model", [MODEL, {}])
def test_weights_and_hints_hold_when_cases_cannot_be_made(grader, model):
    tests = """
        import pytest
        from lift import *
        class TestLift:
            @pytest.mark.parametrize("text", [label(1), label(2)])
            def test_cases(self, text): assert text
            @pytest.mark.weight(3)
            @pytest.mark.hint("Start at the bottom.")
            def test_start(self): assert Lift().floor == 0
    """
    files = {"lift.py": edited(LIFT, "def label", "def tag")}
    outcome = hidden_tests(grader, files, model | {"reference/test_it.py": tests})
    assert outcome.fraction == (3 / 5 if model else 3 / 4)
    assert by_name(outcome)["test_start"].hint == "Start at the bottom."
    assert outcome.tests[0].missing == ("label(floor)" if model else "label",)


def test_an_import_that_never_returns_fails_only_the_tests_that_need_it(grader):
    tests = "import a, b, c, d\n" + "".join(f"def test_{it}(): {it}.x\n" for it in "abcd")
    files = {"a.py": "while 1: print('x' * 999)", "b.py": "import os; os._exit(0)", "c.py": "x = 1"}
    files["d.py"] = "while True: pass"
    outcome = hidden_tests(grader, files, {"reference/test_it.py": tests}, "test_seconds = 0.5")
    assert list(verdicts(outcome).values()) == ["error", "error", "passed", "timeout"]


@pytest.mark.parametrize(
    ("tests", "words"),
    [
        ("def test_it(:", "checks.py, line 1"),
        (REFERENCE + "print(1 / 0)", "ZeroDivisionError"),
        ("x = 1", "No reference test"),
        (edited(REFERENCE, "import pytest", "import pytest, numpy") + "    numpy.e", "numpy"),
    ],
)
def test_a_fault_in_the_tests_is_no_score(grader, tests, words):
    assignment = MODEL | {"reference/checks.py": tests}
    result = grade(grader, {"lift.py": LIFT + "\n"}, {"reference-tests": ""}, assignment)
    assert result.status == "grader_error"
    assert words in result.message
