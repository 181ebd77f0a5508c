"""Each way of comparing, and the diff that a student reads."""

import pytest
from gradeline_sdk import Comparer, GraderError, difference


def differ(expected, actual, comparer="lines", **tolerances):
    sides = (side.encode() if isinstance(side, str) else side for side in (expected, actual))
    return difference(*sides, Comparer(comparer), **tolerances)


@pytest.mark.parametrize(
    ("comparer", "expected", "same", "different"),
    [
        ("exact", "a\n", ["a\n"], ["a", "a \n", "a\r\n", "a\n\n"]),
        ("exact", b"\xff\x00", [b"\xff\x00"], [b"\xfe\x00"]),
        ("lines", "a b\nc", ["a b \t\r\nc\r\n\r\n \n"], ["a  b\nc", " a b\nc", "a b\n\nc", ""]),
        ("lines", "a", [], ["\na", "A", "a\u00a0", "a\0", "a\nb"]),
        ("lines", "", ["\n \n"], ["0"]),
        ("ignore-case", "Straße é", ["STRASSE É \n"], ["strasse e"]),
        ("tokens", "1 2\n3", ["\n1\t2   3"], ["1 2", "12 3", "1 2 3 4", "1 2 3.0"]),
        ("numbers", "x=1.50, y=-2", ["x= 1.51,y=-2e0", "x=1.49, y=-2"], ["x=1.52, y=-2"]),
        ("numbers", "0", ["-0.0", ".004"], ["nan", "inf", "", "0 0", "1e999", "9" * 5000]),
        ("numbers", "10000000000000000001", [], ["10000000000000000000"]),
        ("pattern", "Took [0-9]+ ms\nyes", ["Took 12 ms \r\nyes\n"], ["Took  ms\nyes"]),
        ("pattern", "a|b", ["a", "b"], ["ab", "a\nb", "a|b"]),
        ("pattern", "(?s:.*)done", [b"\xff\n1\ndone"], ["done!"]),
        ("pattern", "(a+)+b", [], ["a" * 100_000]),
        ("any-order", "a\nb\na", ["b \na\na\n"], ["a\nb", "a\nb\nb", "a\nb\na\na"]),
    ],
)
def test_what_each_comparer_lets_differ(comparer, expected, same, different):
    assert [it for it in same if differ(expected, it, comparer, tolerance=0.01)] == []
    assert [it for it in different if not differ(expected, it, comparer, tolerance=0.01)] == []


def test_a_relative_tolerance_grows_with_the_expected_number():
    assert differ("1000 1", "1010 1.01", "numbers", relative_tolerance=0.01) is None
    assert "- 1.02" in differ("1000 1", "1010 1.02", "numbers", relative_tolerance=0.01)


def test_a_bad_pattern_is_the_assignments_fault():
    with pytest.raises(GraderError, match="unclosed group"):
        differ("(a", "a", "pattern")


@pytest.mark.parametrize(
    ("actual", "shown"),
    [
        ("a\tb\n", "- a→b↵"),
        ("a  b\n", "- a··b↵"),
        ("a b \r\n", "- a b·␍↵"),
        ("a b", "- a b\n"),
        ("a\u00a0b\n", "- a<U+00A0>b↵"),
        ("\ufeffa\x1b b\n", "- <U+FEFF>a<U+001B> b↵"),
        (b"a \xe9\n", "- a <byte E9>↵"),
    ],
)
def test_the_diff_reveals_invisible_characters(actual, shown):
    message = differ("a b\n", actual, "exact")
    assert "+ a b↵\n" in message
    assert shown in message


def test_the_diff_shows_only_what_counts():
    assert differ("One\nTwo\nThree", "ONE  \ntoo\nthree", "ignore-case").split("\n") == [
        "@@ from line 1 of yours @@",
        "  ONE",
        "+ Two",
        "- too",
        "  three",
        "(+ is expected, - is yours)",
    ]


def test_a_near_miss_is_named():
    assert differ("Yes", "yes").startswith("Only capital and small letters differ.")
    assert differ("1 2", "1\n2").startswith("Only spaces or line ends differ.")


def test_a_long_output_is_shown_where_it_differs():
    lines = "same\n" * 50_000
    message = differ(f"{lines}{'x' * 9000}left", f"{lines}{'x' * 9000}right\n{lines}")
    assert "from line 49999" in message
    assert "xleft\n" in message
    assert "xright\n" in message
    assert len(message) < 1000
