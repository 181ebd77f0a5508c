"""The pure rules: arithmetic, waivers, following code, masks, shares and order."""

from collections import Counter

import pytest
from gradeline_sdk import Factor, Result, StepResult
from gradeline_server.marking.arithmetic import ManualTotal, Subtotal, lines_of, sum_of
from gradeline_server.marking.entries import typed_points
from gradeline_server.marking.following import Follower
from gradeline_server.marking.marks import Place
from gradeline_server.marking.masks import Mask, Person
from gradeline_server.marking.models import Kind, Mark
from gradeline_server.marking.piles import Order, Paper, State, Student, next_ungraded, ordered
from gradeline_server.marking.sharing import shared
from gradeline_server.marking.waivers import identity, matched, points_back
from gradeline_server.refusal import Refusal

from tests.marking.support import CODE, finding, styled


def test_a_cap_limits_deductions_and_no_credit():
    subtotals = [
        Subtotal("Design", 3, 4.5, 1),
        Subtotal("Free", 0, 2, 0),
        Subtotal(None, None, 0.1 + 0.2, 0),
    ]
    lines = lines_of(10, subtotals)
    assert lines == [
        ("Manual points", 10),
        ("Design (capped at 3)", -3),
        ("Free (capped at 0)", 0),
        ("Deductions", -0.3),
        ("Extra credit", 1),
    ]
    assert sum_of(lines) == 7.7
    assert ManualTotal(points=-12).added_to(5) == 0


def test_points_are_read_as_people_type_them():
    assert [typed_points(it) for it in ("2", " -0.5 ", "−0,5", "+1", ".25")] == [
        2,
        -0.5,
        -0.5,
        1,
        0.25,
    ]
    for typed in ("", "two", "nan", "inf", "1e9", "1,000", "1,2,3"):
        with pytest.raises(Refusal):
            typed_points(typed)


def waivers(result, *indexes):
    step = result.steps[0]
    return [
        Mark(
            id=at + 1,
            kind=Kind.WAIVER,
            file=it.file,
            first_line=it.line,
            finding=identity(step, it),
        )
        for at, it in enumerate(step.findings)
        if at in indexes
    ]


def test_a_waiver_gives_back_what_its_finding_cost_under_the_cap():
    result = styled({}, (finding(1), finding(2), finding(2)))
    assert [points_back(result, waivers(result, *range(n))) for n in range(4)] == [0, 0, 1, 2]
    assert matched(result, waivers(result, 1, 2)) == {2: (0, 1), 3: (0, 2)}


def test_a_waiver_outlives_a_new_wording_and_goes_to_no_other_finding():
    waiver = waivers(styled({}, (finding(1),)), 0)
    reworded = finding(1, message="Add a comment.", deduction=0.2)
    renamed = finding(1, "Docs", message="Javadoc is missing.")
    assert points_back(styled({}, (finding(1, "Other"), reworded)), waiver) == 2
    assert points_back(styled({}, (renamed,)), waiver) == 1
    assert points_back(styled({}, (finding(1, "Other"), finding(2))), waiver) == 0


def test_a_waiver_works_through_a_factor_and_only_where_findings_made_the_fraction():
    def result(fraction):
        steps = (
            StepResult(
                use="a", title="", factor=Factor.VALIDITY, fraction=fraction, findings=(finding(1),)
            ),
            StepResult(use="b", title="", factor=Factor.CORRECTNESS, fraction=0.5),
        )
        return Result(status="graded", points=100, score=50 * fraction, steps=steps)

    assert points_back(result(0.9), waivers(result(0.9), 0)) == 5
    assert points_back(result(0.4), waivers(result(0.4), 0)) == 0


PAY = "    public void pay(int cents) {\n        minutes += cents / 5;\n    }\n\n"


@pytest.mark.parametrize(
    ("new", "lines", "expected"),
    [
        ({"Meter.java": "// a\n// b\n" + CODE}, (5, 7), Place("Meter.java", 7, 9)),
        ({"Meter.java": CODE.replace("\n", "  \r\n")}, (5, 7), Place("Meter.java", 5, 7)),
        ({"src/Meter.java": "\n" + CODE}, (6, 6), Place("src/Meter.java", 7, 7)),
        ({"Parking.java": CODE}, (7, 7), Place("Parking.java", 7, 7)),
        ({"Meter.java": CODE.replace(PAY, ""), "Pay.java": PAY}, (5, 7), Place("Pay.java", 1, 3)),
        ({"Meter.java": CODE.replace(PAY, "") + PAY}, (5, 6), Place("Meter.java", 9, 10)),
        ({"Meter.java": CODE.replace("/ 5", "/ RATE")}, (5, 7), None),
        ({"Meter.java": CODE.replace("5;\n", "5;\n        log();\n")}, (5, 7), None),
        ({"Meter.java": CODE.replace("        minutes +", "minutes +")}, (6, 6), None),
        ({"Meter.java": "class Other {\n    void f() {\n    }\n}\n"}, (7, 7), None),
        ({"A.java": PAY, "B.java": PAY}, (5, 7), None),
    ],
)
def test_a_comment_follows_unchanged_code_only(new, lines, expected):
    follower = Follower({"Meter.java": CODE.encode()}, {k: v.encode() for k, v in new.items()})
    assert follower.follow(Place("Meter.java", *lines)) == expected


def test_a_comment_on_a_page_or_on_the_whole_needs_the_same_bytes():
    old, pin = {"a.pdf": b"1", "b.txt": b"x"}, Place("a.pdf", page=1, x_percent=5, y_percent=5)
    assert Follower(old, old | {"b.txt": b"y"}).follow(pin) == pin
    assert Follower(old, old | {"a.pdf": b"2"}).follow(pin) is None
    assert Follower(old, old).follow(Place()) == Place()
    assert Follower(old, old | {"b.txt": b"y"}).follow(Place()) is None


ZOE = Person("Zoë O'Quill-Díaz", "zq7", "zoe.q@example.edu", "0090210")
MASK = Mask((ZOE, Person("Max Long", "mlong"), Person("王小明", "xw3")))


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("// ZOE DIAZ, zq7, #90210", "// Anon, Anon, #0"),
        ("// Zoe\u0308 wrote it", "// Anon wrote it"),
        ("class QuillMeter extends meter_quill2 {", "class AnonMeter extends meter_Anon2 {"),
        ("/home/zq7/zoequill/zdiaz/A.java:3", "/home/Anon/Anon/Anon/A.java:3"),
        ("/** @author Zozo the great */ int a;", "/** @author Anon*/ int a;"),
        ("# Name: Zozo\n# Student ID: 77\nx = 1", "# Name: Anon\n# Student ID: 0\nx = 1"),
        ('__author__ = "Zozo"', '__author__ = "Anon"'),
        ("mail cat@home.example.org now", "mail Anon now"),
        ("Long n = Math.max(1, 2); // Max did this", "Long n = Math.max(1, 2); // Anon did this"),
        ('print("Max Long")', 'print("Anon")'),
        ("// 作者王小明写", "// 作者Anon写"),
        ("tranquillity = 1902100;\n    name: str", "tranquillity = 1902100;\n    name: str"),
    ],
)
def test_a_mask_hides_people_and_leaves_code(text, masked):
    assert MASK.text(text) == masked


def test_masked_files_keep_apart_and_hold_no_document():
    files = {"zoe.py": "# Zoë".encode("cp1252"), "max.py": b"", "Quill.pdf": b"%PDF-1 Quill"}
    masked = MASK.files(files)
    assert masked.keys() == {"Anon.py", "Anon2.py", "Anon.pdf.txt"}
    assert b"Quill" not in masked["Anon.pdf.txt"] and b"Zo" not in masked["Anon2.py"]


def test_shares_are_even_though_some_may_take_only_some():
    chosen = shared([{1, 2}] * 4 + [{1}] * 2 + [set()], Counter())
    assert Counter(chosen) == {1: 3, 2: 3, None: 1} and chosen[4:6] == [1, 1]


def test_like_work_is_in_a_row_and_next_goes_round():
    states = [State.UNGRADED, State.FINISHED, State.STALE, State.WAITING, State.STARTED]
    papers = [
        Paper(id, id, [Student(id, name, name, None, False)], score, state)
        for id, name, score, state in zip(
            range(1, 6), "eDcBa", (5, 9, 7, None, 5), states, strict=True
        )
    ]

    def ids(order, blind=False):
        failures = {1: "3 7", 2: "", 3: "3", 5: "3 7"}
        return [it.team_id for it in ordered(papers, order, failures, blind=blind)]

    assert ids(Order.NAME) == [5, 4, 3, 2, 1] and ids(Order.NAME, blind=True) == [1, 2, 3, 4, 5]
    assert ids(Order.SCORE) == [2, 3, 1, 5, 4] and ids(Order.FAILURES) == [2, 4, 1, 5, 3]
    assert [next_ungraded(papers, it, ()).team_id for it in (None, 1, 3, 5)] == [1, 3, 5, 1]
    assert next_ungraded(papers, 1, [3]).team_id == 5 and not next_ungraded(papers, 1, [3, 5])
