"""`java.rules`: nothing hides what is forbidden, and nothing else looks like it."""

import pytest
from gradeline_pipeline import InvalidAssignment

from tests.io.support import JAVA, grade, last_step

LINKED = {"classes": ["java.util.LinkedList"]}


@pytest.fixture
def check(grader):
    def check(code, assignment=None, **options):
        files = {"P.java": code} if isinstance(code, str) else code
        steps = [JAVA, {"use": "java.rules", "points": 1, **options}]
        result = grade(grader, steps, files, assignment)
        assert {finding.file for finding in result.steps[0].findings} <= {"Broken.java"}
        return last_step(result)

    return check


FORBIDDEN = [
    (
        LINKED,
        """import java.util.*;
        import java.util.LinkedList;
        class P {
            // new LinkedList<>()
            String text = "java.util.LinkedList";
            List<String> fine = new ArrayList<>();
            Object wild = new LinkedList<>(); //!
            java.util.LinkedList<String>[] qualified; //!
            java.util.function.Supplier<Object> maker = LinkedList::new; //!
            class Heir extends LinkedList<String> { } //!
            void use(Heir heir) {
                var inferred = qualified[0]; //!
                heir.clear(); //!
            }
        }""",
    ),
    (
        {"classes": ["LinkedList", "Node"]},
        "class LinkedList { class Node { } Node head = new Node(); LinkedList rest; }",
    ),
    (
        {"classes": ["java.util.*", "java.io.*"], "allow": ["Iterator"]},
        """class P {
            java.util.Iterator<String> fine;
            void use() {
                System.out.println("x".chars().sum());
                var list = "x".lines().toList(); //!
            }
        }""",
    ),
    (
        {"methods": ["Arrays.sort", "java.util.List.sort", "String.toUpperCase()"]},
        """import static java.util.Arrays.*;
        class P {
            class Inner { void sort() { sort(); } }
            void use(int[] numbers, java.util.ArrayList<String> words) {
                sort(numbers); //!
                words
                    .sort(null); //!
                words.replaceAll(String::toUpperCase); //!
                words.replaceAll(String::toLowerCase);
            }
        }""",
    ),
    (
        {"imports": ["java.util.regex", "java.math.BigInteger"]},
        """import java.util.regex.*; //!
        import java.math.*;
        class P {
            BigDecimal fine;
            BigInteger hidden; //!
            java.util.regex.Matcher qualified; //!
        }""",
    ),
    (
        {"loops": ["while", "do"]},
        """class P { void use(int[] all) {
            for (int each : all) { /* while (true) */ }
            while (all == null) { } //!
            Runnable later = () -> { do { } while (all == null); }; //!
        } }""",
    ),
    (
        {"loops": True, "in_method": "P.sum"},
        """class P {
            void sum() { helper(); }
            void helper() { for (;;) { } } //!
            void other() { for (;;) { } }
        }""",
    ),
    (
        {"loops": True, "in_method": "sum", "helpers": False},
        "class P { void sum() { helper(); } void helper() { for (;;) { } } }",
    ),
    (
        {"recursion": True},
        """class P implements Comparable<P> {
            boolean even(int n) { return n == 0 || odd(n - 1); } //!
            boolean odd(int n) { return n != 0 && even(n - 1); } //!
            void overload() { overload(1); }
            void overload(int n) { even(n); }
            Object item;
            public String toString() { return item.toString() + super.toString(); }
            public int compareTo(P other) { return "a".compareTo("b"); }
            interface Chain { int size(); }
            record Link(Chain rest) implements Chain {
                public int size() { return 1 + rest.size(); } //!
            }
            static Runnable again = () -> P.again.run(); //!
            P(int depth) { item = new P(depth - 1); } //!
        }""",
    ),
    (
        {"loops": True, "in_method": "main"},
        """void main() {
            for (;;) { } //!
        }""",
    ),
]


@pytest.mark.parametrize(("rule", "code"), FORBIDDEN)
def test_findings_are_at_the_marked_lines(check, rule, code):
    marked = [number for number, line in enumerate(code.split("\n"), 1) if line.endswith("//!")]
    step = check(code, forbid=[rule])
    assert [finding.line for finding in step.findings] == marked
    assert step.fraction == (not marked)


def test_each_requirement_names_what_it_lacks(check):
    code = """class P {
        int sum(int n) { return add(n); }
        int add(int n) { return n == 0 ? 0 : Math.abs(n) + add(n - 1); }
    }"""
    kept = {"recursion": True, "methods": ["Math.abs"], "in_method": "sum", "weight": 2}
    lacking = {"loops": True, "definitions": ["P", "Node"], "hint": "See chapter 3."}
    step = check(code, require=[kept, lacking, {"loops": True, "in_method": "total"}])
    assert (step.fraction, step.summary) == (0.5, "Your code keeps 1 of 3 rules.")
    assert [(finding.message, finding.explanation) for finding in step.findings] == [
        ("The assignment asks for a loop.", "See chapter 3."),
        ("The assignment asks for a definition of `Node`.", "See chapter 3."),
        ("The assignment asks for `total`, and your code lacks it.", ""),
    ]


def test_tests_provided_code_and_other_files_are_exempt(check):
    uses = "Object it = new java.util.LinkedList<>();"
    files = {
        "P.java": "class P { Given given; }",
        "PTest.java": f"class PTest {{ {uses} @org.junit.jupiter.api.Test void a() {{ }} }}",
    }
    provided = {"provided/Given.java": f"class Given {{ {uses} }}"}
    assert check(files, provided, forbid=[LINKED]).findings == ()
    files["Other.java"] = f"class Other {{ {uses} }}"
    step = check(files, provided, forbid=[LINKED | {"in_file": "p.java"}, LINKED])
    assert (step.fraction, [finding.file for finding in step.findings]) == (0.5, ["Other.java"])


def test_a_broken_file_hides_nothing_in_the_files_that_need_it(check):
    files = {
        "P.java": "class P {\n void a() { new Broken(); }\n Object b = new java.util.Stack<>(); }",
        "Broken.java": "class Broken { int ",
    }
    rules = [{"classes": ["Vector"]}, {"loops": True, "in_file": "Broken.java"}]
    step = check(files, forbid=rules)
    assert step.fraction == 0
    assert step.findings[0].line == 3
    assert step.findings[0].message.endswith("`java.util.Vector`. That includes `java.util.Stack`.")


@pytest.mark.parametrize("options", [{}, {"forbid": [{"in_method": "sum"}]}])
def test_a_step_that_checks_nothing_is_refused(check, options):
    with pytest.raises(InvalidAssignment, match=r"steps\.forbid|a rule needs"):
        check("class P { }", **options)
