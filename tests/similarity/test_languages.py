"""Renaming, comments, layout and the order of functions change nothing."""

import pytest

from tests.similarity.support import compare, scores

JAVA = (
    """import java.util.List;
public class Stats {
    private int calls;
    public int total(int[] values) {
        int sum = 0;
        for (int i = 0; i < values.length; i++) { sum += values[i]; }
        return sum;
    }
    public String grade(double score) {
        calls++;
        if (score >= 90.5) { return "top // marks"; }
        return "other";
    }
}""",
    """package mine; /* by me */ class Figures { int n;
  String letter(final double x) { this.n += 1; // count
    if (x>=90.5) return "top // marks"; return "other"; }
  /** Adds { up. */ static int add(int [] xs)
  { int t; t = 0; for (int k=0; k<xs.length; k++) t = t + xs[k]; return t; } }""",
    """class Other { boolean isPrime(long n) { if (n < 2) throw new IllegalArgumentException();
    switch ((int) n % 6) { case 1: case 5: return true; default: return n == 3; } } }""",
)
PYTHON = (
    '''import math
class Stats:
    """Sums."""
    def total(self, values):
        sum = 0
        for value in values:
            sum += math.floor(value)
        return sum

    @staticmethod
    def grade(score):
        if score >= 90.5:
            print(f"top # {score}", [1, 2])
        return None
''',
    """class Figures:  # mine
\t@staticmethod
\tdef letter(x):
\t\t'''My "own" work.'''
\t\tif x>=90.5: print(f"top # {x}", [1,
2,])
\t\treturn None
\tdef add(me,
\t        xs):
\t\tt = 0
\t\tfor x in xs:
\t\t\tt = t + \\
\t\t\t\tmath.floor(x)
\t\treturn t""".replace(": print", ":\n\t\t\tprint"),
    "while True:\n    try:\n        n = int(input('n? '))\n    except ValueError:\n        break\n",
)
C = (
    """#include <stdio.h>
#define SIZE 10
int total(const int *values) {
    int sum = 0;
    for (int i = 0; i < SIZE; i++) sum += values[i];
    return sum;
}
void show(struct node *head) {
    while (head != NULL) { printf("%d /* */", head->data); head = head->next; }
}""",
    """#include <stdlib.h> /* mine
*/
#define N \\
  10
static void dump(struct cell* p){while(p!=NULL){printf("%d /* */",p->v); // it's shown
p=p->link;}}
int add(int*xs){int t=0;for(int k=0;k<N;k++){t+=xs[k];}return t;}""",
    "char *dup(char *s) { char *d = malloc(strlen(s) + 1); if (!d) exit(2); return strcpy(d, s); }",
)
CPP = (
    """class Pile { public: void push(int x) { items.push_back(x * 1'000); }
    void show() const { for (auto x : items) std::cout << x << std::endl; }
    private: std::vector<int> items; };""",
    """using namespace std; class Heap { vector<int> v; public:
    void dump() { for (auto e : v) { cout << e << endl; } } // all
    void add(int e) { this->v.push_back(e * 1'000); } };""",
    "template <typename T> bool odd(T a) { try { return a % 2 == 1; } catch (...) { throw; } }",
)
JAVASCRIPT = (
    """function total(values) { let sum = 0; for (const v of values) { sum += v; } return sum; }
function grade(score) { if (score > 90) { return 'top // it'; } return null; }""",
    """// it's mine
function letter(x) {
  if (x > 90) { return 'top // it'; } /* or */ return null;
}
function add(xs) { let t = 0; for (const x of xs) { t += x; } return t; }""",
    "class A extends B { constructor() { super(); throw new Error(`no`); } }",
)
HASKELL = (
    "total xs = if null xs then 0 else let y = head xs in y + total (tail xs)",
    "{- mine -}\nadd l = if null l -- it's empty\n  then 0 else let h = head l in h + add (tail l)",
    'data Shape = Circle | Square deriving Show\nname s = case s of { Circle -> "round" }',
)
LANGUAGES = {"java": JAVA, "py": PYTHON, "c": C, "cpp": CPP, "js": JAVASCRIPT, "hs": HASKELL}


@pytest.mark.parametrize("suffix", LANGUAGES)
def test_a_disguised_copy_scores_1_and_other_work_little(suffix):
    texts = zip("abc", LANGUAGES[suffix], strict=True)
    found = scores({name: {f"{name}.{suffix}": text.encode()} for name, text in texts})
    assert found["ab"] == 1
    assert found["ac"] == found["bc"] < 0.3


@pytest.mark.parametrize("suffix", [*LANGUAGES, "txt", "unknown"])
def test_text_that_is_no_program_is_still_read(suffix):
    texts = ['x """ \\', "} ) ] /* (", "'" * 999 + "{(" * 999, "++ += = \\\n#", "é λ 日本 \\"]
    files = {f"{n}.{suffix}": f"if a {text}".encode() for n, text in enumerate(texts)}
    comparison = compare({"a": files, "b": files})
    (pair,) = comparison.pairs()
    assert pair.similarity == 1
    assert comparison.passages(pair)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_line_ends_change_nothing(encoding):
    text = JAVA[0].replace("other", "déjà vu, garçon")
    saved = text.replace("\n", "\r\n").encode(encoding)
    assert scores({"a": {"A.java": text.encode()}, "b": {"A.JAVA": saved}}) == {"ab": 1}


def test_unlike_prose_is_not_alike():
    found = scores({"a": {"a.txt": b"one two three four"}, "b": {"b.txt": b"red green blue pink"}})
    assert found == {"ab": 0}
