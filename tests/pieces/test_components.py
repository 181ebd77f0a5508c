"""One function of the student's is tested with the model solution in place of the rest."""

import pytest

from tests.pieces.support import EXAMPLES, example, graded, seen_by_student

MODEL = """
def merge(left, right):
    merged = []
    while left and right:
        merged.append((left if left[0] <= right[0] else right).pop(0))
    return merged + left + right

def insertion_sort(items):
    done = []
    for item in items:
        done.insert(sum(other <= item for other in done), item)
    return done

def _sort_secretly(items, low, high):
    if high - low < 3:
        return insertion_sort(items[low:high])
    middle = (low + high) // 2
    return merge(_sort_secretly(items, low, middle), _sort_secretly(items, middle, high))

def mergesort(items):
    return _sort_secretly(items, 0, len(items))
"""
TESTS = """
from primes import merge, mergesort
def test_merge(): assert merge([1, 3], [2]) == [1, 2, 3]
def test_nothing(): assert not mergesort([])
def test_two(): assert mergesort([2, 1]) == [1, 2]
def test_many(): assert mergesort([5, 3, 4, 1, 2]) == [1, 2, 3, 4, 5]
"""
RIGHT = """
def mergesort(items):
    if len(items) < 2:
        return items
    half = len(items) // 2
    return merge(mergesort(items[:half]), mergesort(items[half:]))
"""
WRONG_MERGE = "def merge(a, b):\n    return a + b\n"
OWN_WAYS = """
import conio
from math import floor
from parts import halves
SMALLEST = 2

def insertion_sort(items):
\treturn f"{_first(items)}" and items

def _first(items): return items[:floor(1)]

def mergesort(items):
\tif len(items) < SMALLEST:
\t\treturn insertion_sort(items)
\treturn merge(*map(mergesort, halves(items)))
"""


def sorting(**options):
    step = {"use": "python.component-tests", "function": "mergesort", "points": 1, **options}
    files = {"solution/primes.py": MODEL, "reference/test_primes_reference.py": TESTS}
    return example("python-components-primes", files, [0, {"visibility": "visible", **step}])


@pytest.mark.parametrize(
    ("code", "fraction"),
    [
        (WRONG_MERGE + RIGHT, 1),
        (RIGHT, 1),
        ("def merge(a, b):\n    return (a +\n" + RIGHT, 1),
        (WRONG_MERGE + OWN_WAYS, 1),
        (
            "def merge(a, b): return sorted(a + b)\ndef mergesort(a): return merge(a, [])",
            1,
        ),
        (WRONG_MERGE + RIGHT.replace("< 2", "< 3"), 0),
        (WRONG_MERGE + RIGHT.replace("items[half:]", "items[half:3]"), 2 / 3),
        ("def mergesort(items):\n    pass", 0),
        ("def mergesort(items):\n    return insertion_sort(items)", 0),
        ("def mergesort(a):\n    for _ in 'x':\n        return insertion_sort(a)", 0),
        ("def mergesort(a):\n    for _ in 'x':\n        return _sort_secretly(a, 0, len(a))", 0),
        ("def mergesort(a):\n    return globals()['_sort' + '_secretly'](a, 0, len(a))", 0),
        ("def mergesort(a):\n    return globals()['insertion' + '_sort'](a)", 0),
    ],
)
def test_a_python_function_earns_what_it_does_itself(grader, code, fraction):
    halves = "def halves(a):\n    return a[: len(a) // 2], a[len(a) // 2 :]\n"
    step = graded(grader, sorting(), {"primes.py": code, "parts.py": halves}).steps[-1]
    assert step.fraction == pytest.approx(fraction), step.attachments
    assert [test.name for test in step.tests] == ["test_nothing", "test_two", "test_many"]


def test_a_python_method_joins_the_models_class_whatever_its_indentation(grader):
    model = "class Tally:\n    def __init__(self):\n        self.seen = []\n\n"
    model += "    def add(self, n):\n        self.seen.append(abs(n))\n"
    test = "from primes import Tally\ndef test_add():\n    it = Tally()\n    it.add(-2)\n"
    files = {"solution/primes.py": model}
    files["reference/test_primes_reference.py"] = test + "    assert it.seen == [2]"
    step = {"use": "python.component-tests", "function": "Tally.add", "points": 1}
    code = "class Tally:\n  def __init__(self): 1 / 0\n  @staticmethod\n  def size(n):\n"
    code += '    """Never\nnegative"""\n    return max(n, -n)\n'
    code += "  def add(self,\n n):\n    self.seen += [self.size(n)]\n"
    assignment = example("python-components-primes", files, [0, step])
    assert graded(grader, assignment, {"primes.py": code}).score == 1


def test_the_instructor_can_lend_any_function(grader):
    code = {"primes.py": "def mergesort(items):\n    return insertion_sort(items)"}
    assert graded(grader, sorting(uses=["insertion_sort"]), code).score == 1


def test_an_empty_function_earns_nothing_from_code_that_does_without_it(grader):
    code = {"primes.py": "def merge(a, b):\n    pass\ndef mergesort(a):\n    return sorted(a)"}
    assert graded(grader, sorting(function="merge"), code).score == 0


def test_a_missing_function_is_named(grader):
    step = graded(grader, sorting(), {"primes.py": WRONG_MERGE}).steps[-1]
    assert (step.fraction, step.summary[:29]) == (0, "Your code has no mergesort().")


def test_nothing_of_the_model_reaches_the_student(grader):
    code = "def mergesort(a):\n    print(n := merge.__code__.co_varnames)\n    raise OSError(n)"
    result = graded(grader, sorting(), {"primes.py": code})
    assert b"merged" in result.steps[-1].attachments[0].content
    assert "merged" not in seen_by_student(result)


@pytest.mark.parametrize(
    ("function", "words"),
    [("merge_sort", "Did you mean `mergesort`?"), ("unused", "No test in reference/")],
)
def test_a_function_that_cannot_be_tested_is_never_a_score(grader, function, words):
    step = {"use": "python.component-tests", "function": function, "points": 1}
    files = {"solution/primes.py": MODEL + "def unused(): pass\n"}
    files["reference/test_primes_reference.py"] = TESTS
    assignment = example("python-components-primes", files, [0, step])
    result = grader.grade(assignment, {"primes.py": RIGHT.encode()}, replenish=False)
    assert result.status == "grader_error" and words in result.message


STACK = """
import java.util.List;
import static java.lang.Math.max;
import no.such.Thing;

public class IntStack {
    private static final int STEP = 3;
    private int[] values = new int[2];
    private int count, spare;

    public int pop() {
        POP
    }

    public void push(int value) {
        if (count == values.length) grow();
        this.values[count++] = List.of(new Box(value)).get(0).value();
    }

    private void grow() { values = Copies.longer(values, max(STEP, spare)); }

    private record Box(int value) { }
}
"""
COPIES = "class Copies { static int[] longer(int[] a, int n) { return java.util.Arrays.copyOf(a, a.length + n); } }"  # noqa: E501


@pytest.mark.parametrize("pop", ["return 7;", "if (true) { return values["])
def test_a_java_method_brings_its_helpers_past_a_broken_other_one(grader, pop):
    files = {"IntStack.java": STACK.replace("POP", pop), "Copies.java": COPIES}
    _, push, pop = graded(grader, example("java-components-stack"), files).steps
    assert (push.fraction, pop.fraction) == (1, 0), push.attachments


def test_right_java_passes_with_fields_of_its_own(grader):
    code = (EXAMPLES / "java-components-stack/solution/IntStack.java").read_text()
    files = {"IntStack.java": code.replace("values", "items").replace("count", "top")}
    assert graded(grader, example("java-components-stack"), files).score == 10


SORT = """
#include <stdbool.h>
#include "sort.h"
#include "mine.h"

static int calls = 0;
static bool is_short(int count);

void merge(int *values, int middle, int count) {
    if (count) {
        values[0] = ;
}

void mergesort(int values[], int n) {
    calls++;
    if (is_short(n)) return;
    Halves halves = split(n);
    mergesort(values, halves.left);
    mergesort(values + halves.left, halves.right);
    merge(values, halves.left, n);
}

static bool is_short(int count) { return count < LEAST; }
"""
OTHERS = {
    "mine.h": "#define HALF(n) ((n) / 2)\nenum { LEAST = 2 };\n"
    "typedef struct halves { int left, right; } Halves;\nHalves split(int n);\n",
    "mine.c": '#include "mine.h"\nHalves split(int n) { return (Halves){HALF(n), n - HALF(n)}; }\n',
}


def test_a_c_function_brings_its_helpers_past_a_broken_other_one(grader):
    result = graded(grader, example("c-mergesort"), {"sort.c": SORT, **OTHERS})
    _, merge, mergesort, *_ = result.steps
    assert (merge.fraction, mergesort.fraction) == (0, 1), mergesort.attachments
    assert "does not compile" in merge.summary
