"""Which words of a failure may reach a student."""

import pytest
from gradeline_plugins.java.web_cat.messages import hint_in, wordings_in
from gradeline_plugins.java.web_cat.scoring import words_of
from gradeline_plugins.java.web_cat.support import uses_library

SOURCE = r"""class T extends student.TestCase {
    static final String EMPTY = "Hint: is it \"empty\"" + " at first?";
    void test() {
        assertEquals("hidden answer", f("hidden input", 1));
        assertEquals("size, after add(" + x + ", " + g("no", 2) + ")", 1, size());
        assertTrue("size", size() > 0);  // fail("a comment");
        fail("hint: " + answer);
        assertNull(name + " is lost", it);
        check(ok ? "hint: caf\u00e9" : "other");
    }
}"""


@pytest.mark.parametrize(
    ("message", "hint"),
    [
        ('Hint: is it "empty" at first? expected:<0> but was:<7>', 'is it "empty" at first?'),
        ("size, after add(41, 42) expected:<1> but was:<0>", "size, after add(…, …)"),
        ("size and whatever the code made up", "size"),
        ("Bo is lost", "… is lost"),
        ("IllegalStateException: hint: café", "café"),
        ("hint: the code's own words", ""),
        ("hidden answer", ""),
        ("hidden input", ""),
        ("a comment", ""),
    ],
)
def test_a_hint_has_only_the_instructors_message(message, hint):
    assert hint_in(message, wordings_in(SOURCE)) == hint


def test_the_first_of_three_is_no_message_in_junit_5():
    source = 'import org.junit.jupiter.api.*; assertEquals("secret", f("secret"), "why");'
    assert hint_in("secret", wordings_in(source)) == ""


def test_a_methods_name_becomes_words():
    assert words_of("testAddWhenFull12") == "add when full"
    assert words_of("test_cStack__mPush_keepsLIFOOrder_2") == "Stack.push() keeps LIFO order 2"
    assert words_of("test1") == "test1"


def test_only_code_that_names_the_library_gets_it():
    assert uses_library({"T.java": "import student.TestCase;".encode("utf-16")})
    assert uses_library({"T.java": b"import student.*; class T extends TestCase {}"})
    assert not uses_library({"T.java": b"import student.*; class T { int a = student.test(); }"})
