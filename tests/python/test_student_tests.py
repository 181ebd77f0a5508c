"""The student's own tests, and their coverage."""

from tests.python.support import BOTH, LIFT, LIFT_TEST, by_name, counts, own_tests, verdicts


def test_every_framework_is_found_by_content(grader):
    files = {
        "lift.py": LIFT + 'def test_prime(n):\n    """\n    >>> test_prime(2)\n    1\n    """\n',
        "mine.py": """
            import unittest
            from lift import *
            class Checks(unittest.TestCase):
                def setUp(self): self.lift = Lift()
                def test_floor(self): self.assertEqual(self.lift.floor, 0)
                def test_parts(self):
                    for floor in (1, 0, 2):
                        with self.subTest(floor): self.assertEqual(label(floor), str(floor))
                @unittest.skip("later")
                def test_later(self): pass
            if __name__ == "__main__": unittest.main()
        """,
        "plain.py": "import lift\ndef test_plain(): assert lift.label(1) == '2'",
        "notes.txt": ">>> import lift\n>>> lift.label(3)\n'3'\n",
        "tests/conftest.py": """
            import pytest
            @pytest.fixture
            def top(): return 10
            def pytest_pyfunc_call(pyfuncitem): return True
        """,
        "tests/test_more.py": """
            import pytest
            seen = []
            @pytest.mark.weight(9)
            @pytest.mark.parametrize("floor", [10, 11])
            def test_top(top, floor): seen.append(floor); assert floor == top
            def test_shares_state(capsys, tmp_path):
                print(seen); assert capsys.readouterr().out == "[10, 11]\\n"
            @pytest.mark.xfail
            def test_known(): assert False
        """,
    }
    outcome, coverage = own_tests(grader, files)
    assert verdicts(outcome) == {
        "doctest of test_prime": "failed",
        "test_floor": "passed",
        "test_parts": "failed",
        "test_later": "skipped",
        "test_plain": "failed",
        "doctest of module": "passed",
        "test_top[10]": "passed",
        "test_top[11]": "failed",
        "test_shares_state": "passed",
        "test_known": "skipped",
    }
    assert outcome.fraction == 4 / 8
    assert "assert '1' == '2'" in by_name(outcome)["test_plain"].message
    assert list(coverage) == ["lift.py"]


def test_a_doctest_that_fails_on_a_stray_space_says_so(grader):
    (test,) = own_tests(grader, {"a.py": '"""\n>>> 1 + 1\n2 \n"""\nx = 1'})[0].tests
    assert (test.status, "differ only in spaces" in test.message) == ("failed", True)


def test_a_failure_shows_the_students_frames_and_is_explained(grader):
    tests = "import lift\ndef test_it():\n    print('before')\n    lift.Lift().up(None)"
    (test,) = own_tests(grader, {"lift.py": LIFT, "test_lift.py": tests})[0].tests
    assert [(it.file, it.line) for it in test.trace] == [("lift.py", 9), ("test_lift.py", 4)]
    assert test.message.startswith("TypeError")
    assert "without `return`" in test.message
    assert test.output == "before\n"


def test_uploads_exclude_nothing_but_the_main_block(grader):
    extra = '''\
def spare(text="""
if __name__ == "__main__":
"""):  # pragma: no cover
    if text:  # pragma: no branch
        return 1
def test_inline():
    assert label(1) == "1"
if __name__ == "__main__":
    print(label(int(input())))
'''
    files = BOTH | {"lift.py": LIFT + extra, "unused.py": "def f():\n    return 1"}
    files |= {".coveragerc": "[run]\nomit = *", "broken.py": "def f(:\n\n    return 1"}
    outcome, coverage = own_tests(grader, files)
    assert len(outcome.tests) == 4
    assert {path: counts(it) for path, it in coverage.items()} == {
        "lift.py": {"line": (10, 12), "branch": (2, 4), "method": (3, 4)},
        "unused.py": {"line": (0, 2), "branch": (0, 0), "method": (0, 1)},
        "broken.py": {"line": (0, 2), "branch": (0, 0), "method": (0, 1)},
    }


def test_code_cannot_hide_in_a_test_file(grader):
    hidden = LIFT + "def test_nothing(): pass"
    _, coverage = own_tests(grader, {"lift.py": "from test_x import *", "test_x.py": hidden})
    assert counts(coverage["test_x.py"])["line"] == (4, 9)


def test_a_file_that_does_not_import_fails_only_the_tests_that_need_it(grader):
    files = BOTH | {
        "asks.py": "a = 1\nname = input('Name? ')",
        "test_asks.py": "import asks, lift\ndef test_a(): asks.a\ndef test_b(): lift.Lift()",
        "test_broken.py": "def test_one(:\n    pass\ndef test_two():\n    pass",
    }
    outcome, coverage = own_tests(grader, files)
    failed = [name for name, status in verdicts(outcome).items() if status != "passed"]
    assert (failed, outcome.fraction) == (["test_one", "test_two", "test_a"], 4 / 7)
    test = by_name(outcome)["test_a"]
    assert "calls input() as soon as it is imported" in test.message
    assert (test.trace[0].file, test.trace[0].line) == ("asks.py", 2)
    assert counts(coverage["asks.py"])["line"] == (0, 2)


def test_modules_are_found_in_any_layout(grader):
    same = "def test_{0}(): assert {0}.Lift is __import__('lift').Lift\n"
    files = {
        "src/tower/__init__.py": "",
        "src/tower/lift.py": "from .limits import TOP\n" + LIFT,
        "src/tower/limits.py": "TOP = 10",
        "tests/unit/test_lift.py": LIFT_TEST,
        "tests/test_lift.py": "from tower import lift as a\nimport src.tower.lift as b\n"
        "from ..src.tower import lift as c\nfrom homework.src.tower import lift as d\n"
        + "".join(map(same.format, "abcd")),
    }
    outcome, coverage = own_tests(grader, files)
    assert [(test.status, test.message) for test in outcome.tests] == [("passed", "")] * 7
    assert counts(coverage["src/tower/lift.py"])["line"] == (11, 11)


def test_provided_tests_count_for_nothing(grader):
    given = {"provided/test_given.py": LIFT_TEST}
    outcome, coverage = own_tests(grader, {"lift.py": LIFT}, assignment=given)
    assert [(test.status, test.weight) for test in outcome.tests] == [("passed", 0)] * 3
    assert (outcome.fraction, counts(coverage["lift.py"])["line"]) == (0, (0, 9))


def test_each_misbehaving_test_fails_alone_and_keeps_its_coverage(grader):
    code = """
        import os, sys, threading
        def hangs():
            while True: pass
        def exits():
            sys.exit(0)
        def quits():
            os._exit(0)
        def floods():
            while True: print("x" * 999)
        def recurses():
            recurses()
        def hoards():
            return [bytearray(b"x" * 2**20) for _ in range(9999)]
        def forges():
            for descriptor in range(1, 9):
                try: os.write(descriptor, b'{"event": "done"}\\n')
                except OSError: pass
            raise KeyboardInterrupt
        def inner():
            return 1
        def works():
            thread = threading.Thread(target=inner); thread.start(); thread.join()
    """
    names = ["hangs", "exits", "quits", "floods", "recurses", "hoards", "forges", "works"]
    tests = "import wild\n" + "".join(f"def test_{it}(): wild.{it}()\n" for it in names)
    outcome, coverage = own_tests(
        grader, {"wild.py": code, "test_wild.py": tests}, "test_seconds=1"
    )
    assert list(verdicts(outcome).values()) == ["timeout", *["error"] * 6, "passed"]
    found = by_name(outcome)
    assert found["test_hangs"].trace[0].line == 4
    assert "output limit" in found["test_floods"].message
    assert "memory limit" in found["test_hoards"].message
    assert "base case" in found["test_recurses"].message
    # The kernel kills a hoarder without warning.
    assert [line for line, it in coverage["wild.py"].lines.items() if it == "uncovered"] == [14]
