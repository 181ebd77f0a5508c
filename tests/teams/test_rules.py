"""The pure parts: plans, lists of teams, ranges of addresses, and formulas."""

import re

import pytest
from gradeline_server.exams.addresses import admits, read_ranges
from gradeline_server.refusal import Refusal
from gradeline_server.teams.lists import People, read_teams
from gradeline_server.teams.plans import plan
from gradeline_server.teams.proposals import dealt
from gradeline_server.web.markdown import to_html
from hypothesis import given, settings
from hypothesis import strategies as st

PEOPLE = People(
    (id, [user, f"{user}@example.edu", f"00{id}", name])
    for id, (user, name) in enumerate(
        [("ana", "Ana Díaz"), ("ben", "Ben Li"), ("cy", "Sam Roe"), ("student", "Sam Roe")], 1
    )
)


def partition(labels):
    parts = {}
    for user_id, label in enumerate(labels):
        if label:
            parts.setdefault(label, []).append(user_id)
    return parts


@settings(max_examples=150, deadline=None, database=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), st.booleans()), max_size=8))
def test_no_plan_orphans_work_or_loses_a_member(people):
    old = partition([team for team, _, _ in people])
    groups = list(partition([group for _, group, _ in people]).values())
    dropped = {id for id, (team, group, gone) in enumerate(people) if gone and team and not group}
    teams = plan(old, groups, dropped)
    placed = [user_id for team in teams for user_id in team.user_ids]
    assert len(placed) == len(set(placed))
    for old_id, members in old.items():
        heirs = [team for team in teams if old_id in team.inherits]
        assert len(heirs) == (not set(members).isdisjoint(placed))
        assert not heirs or set(members) <= set(placed)
    final = [team.user_ids - dropped for team in teams] + [set(it) - dropped for it in old.values()]
    assert all(set(group) in final for group in groups)


def test_random_teams_are_even_and_leave_nobody_alone_needlessly():
    for count, size, limit, sizes in [(7, 3, 3, [3, 2, 2]), (5, 2, 3, [3, 2]), (3, 2, 2, [2, 1])]:
        assert list(map(len, dealt(range(count), size, limit))) == sizes


@pytest.mark.parametrize(
    "text",
    [
        "ana, ben\ncy, student",
        "ANA ben\r\n\r\ncy  student\r\n",
        "Team 1: ana; ben\nTeam 2: cy; student",
        "Team 1\tana@example.edu\tBen Li\nTeam 2\t003\t004",
        "sep=,\nana,Red\ncy,Blue\nben,\uff52ed.\nstudent,Blue",
        'Project groups\nname,login_id,group_name\n"Díaz, Ana",ana,A\nx,ben,A\nSam Roe,cy,B\n'
        "Sam Roe,student,B\nNo One,nobody,",
        "Team;Member 1;Member 2\nA;ana;ben\nB;cy;student",
        'Group,Members\nA,"ana, ben"\nB,cy student',
        "Ana Díaz,Ben Li\ncy,student".encode("utf-16"),
    ],
)
def test_a_list_of_teams_is_read_however_it_is_written(text):
    assert read_teams(text, PEOPLE) == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ana, ben\ncy, stduent", "Line 2: “stduent” is not a student"),
        ("ana, bne\ncy, stduent", "Line 1: “bne” is not a student"),
        ("ana, Sam Roe", "fits 2 students"),
        ("name,email\nBen Li,ben@example.edu", "no column that is headed Team"),
        ("", "names no team"),
    ],
)
def test_a_doubtful_list_is_refused(text, message):
    with pytest.raises(Refusal, match=message):
        read_teams(text, PEOPLE)


def test_a_curled_apostrophe_names_the_same_student():
    people = People([(1, ["jo", "Jo O'Neil"]), (2, ["al", "Al D’Arcy"])])
    assert read_teams("Jo O’Neil, Al D'Arcy", people) == [[1, 2]]


def test_ranges_of_addresses():
    ranges = read_ranges("192.0.2.77/28 # lab\r\n198.51.100.5 – 198.51.100.9, 2001:DB8::/32;::1")
    assert ranges == ["192.0.2.64/28", "198.51.100.5-198.51.100.9", "2001:db8::/32", "::1"]
    inside = ["192.0.2.64", "::ffff:192.0.2.79", "198.51.100.9", "2001:db8::5"]
    outside = ["192.0.2.80", "198.51.100.4", "2001:db9::", "unknown", "", None]
    assert [each for each in inside + outside if admits(ranges, each)] == inside
    for wrong in ("192.0.2.*", "192.0.2.9-192.0.2.1", "192.0.2.1-::1", "lab", "192.0.2.0/33"):
        with pytest.raises(Refusal, match="is not an address"):
            read_ranges(wrong)


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5 and $10.",
        "From $5-$10, or 20$ and 30$, or US$5/US$.",
        "Pay $5 per hour or $x.",
        "Pay $5, then run `echo $HOME` or `$x$`.",
        "$HOME/$USER, $PATH:$X and ${a}${b}",
        "```\n$x$ and $$y$$\n```\n\n    $$z$$",
        r"\$x\$, $$$ or $$, and $",
    ],
)
def test_prices_and_code_stay_text(text):
    assert "<math" not in to_html(text)
    assert to_html(text).count("$") == text.count("$")


def test_formulas_become_safe_mathml():
    page = to_html("Let $a_1 < b_1$, $f'$ and the $n$th.\n\n$$\n\\frac{n \\log n}{\\mathbb{R}}\n$$")
    assert re.findall(r'<math display="(\w+)"', page) == ["inline"] * 3 + ["block"]
    assert "<mo>&lt;</mo>" in page
    assert "<mfrac>" in page and "ℝ" in page and ">log</mo>" in page  # noqa: RUF001
    hostile = to_html(r"$\text{<img src=x>}\href{javascript:a}{b}\style{top:0}{c}$")
    assert "&lt;img" in hostile
    assert not re.search("<img|href|javascript|style=", hostile)
    for undrawable in (r"$\frac{a$", r"$\def\a{\a\a}\a$", "$x^1^2$"):
        assert to_html(undrawable) == f"<p><code>{undrawable}</code></p>\n"
