import re

import pytest
from gradeline_feedback import format_percent, format_points, line_anchor, report_for, to_html
from gradeline_feedback.highlighting import lexer_for, pieces_by_line
from gradeline_sdk import Attachment, FileCoverage, Finding, Frame, Source, TestResult

from tests.feedback.support import (
    BROKEN_COMPILE,
    COVERAGE,
    OWN_TESTS,
    REFERENCE,
    STAFF,
    STUDENT,
    STYLE,
    WALLET,
    Parsed,
    graded,
    html,
    renderings,
    sample,
    step,
    terminal,
)

EVERYTHING = sample(BROKEN_COMPILE, OWN_TESTS, COVERAGE, REFERENCE, STYLE)


def page_text(result, reader=STUDENT):
    return Parsed(html(result, reader)).text


both = pytest.mark.parametrize("read", [page_text, terminal])


def with_text_everywhere(text):
    strings = dict.fromkeys(("name", "group", "hint", "message", "output"), text)
    frame = Frame(file=text, line=1, function=text)
    remarks = dict.fromkeys(("file", "rule", "message", "explanation", "source_line"), text)
    everywhere = step(
        title=text,
        summary=text,
        fraction=0.5,
        points=1,
        tests=[
            TestResult(**strings, status=status, missing=[text], trace=[frame], visibility=shown)
            for status, shown in (("failed", None), ("passed", None), ("failed", "hints"))
        ],
        findings=[Finding(**remarks, line=1, column=2, severity=s) for s in ("error", "warning")],
        coverage=[FileCoverage(file=text, lines={1: "uncovered"})],
        attachments=[Attachment(name=text, content=b"")],
    )
    sources = [Source(path=text, text=text), Source(path="A.java", text=text)]
    return graded(everywhere, title=text, sources=sources, other_files=[text])


@both
def test_the_report_reads_in_order(read):
    parts = [
        "58.09 / 100",
        "How many of your own tests pass",
        "Do this next",
        "Results",
        "Cents -= price * 1",
        "A statement ends with a semicolon.",
        "- empty",
        "WalletTest.java, line 4",
        "checking the wallet",
        "earning adds up",
        "−1 point",
        "private int Cents;",
        "Capitals mark the names of classes.",
        "public void spend",
        "README.md",
    ]
    assert re.search(".*".join(map(re.escape, parts)), read(EVERYTHING), re.DOTALL)


@both
def test_the_arithmetic_is_exact_or_says_that_it_is_not(read):
    assert "90 points × 75% × 90.9% × 80% + 9 = 58.09" in read(sample())
    thirds = graded(score=33.33, points=100, factors={"validity": 1 / 3})
    assert "100 points × 33.3% ≈ 33.33" in read(thirds)


@both
def test_a_step_that_did_not_run_gives_its_summary_and_no_failures(read):
    changes = {"ran": False, "summary": "Nothing compiled.", "fraction": 0}
    text = read(sample(*(each.model_copy(update=changes) for each in (OWN_TESTS, REFERENCE))))
    assert "Nothing compiled." in text
    assert "startsEmpty failed" not in text
    assert "earning adds up" not in text


@both
def test_findings_with_no_line_to_stand_under_are_shown_whole(read):
    findings = [
        Finding(file="", rule="Layout", message=f"problem {n}", explanation=f"because {n}")
        for n in range(2)
    ]
    text = read(sample(step(findings=findings)))
    assert all(f"problem {n}" in text and f"because {n}" in text for n in range(2))


@both
def test_staff_are_told_what_students_do_not_see(read):
    assert "Students see only hints" in read(sample(), STAFF)
    assert "Students see" not in read(sample())


@pytest.mark.parametrize(
    ("share", "shown"), [(0, "0%"), (1e-5, "0.1%"), (0.5, "50%"), (0.99999, "99.9%"), (1, "100%")]
)
def test_a_percentage_is_none_or_all_only_if_it_is(share, shown):
    assert format_percent(share) == shown


def test_points_drop_only_needless_zeros():
    assert [format_points(n) for n in (0, 100, 9.5, 54.55)] == ["0", "100", "9.5", "54.55"]


def test_every_link_leads_somewhere():
    strays = [
        Finding(file="Wallet.java", line=99, message="past the end", severity="error"),
        Finding(file="Elsewhere.java", line=1, message="no such file"),
    ]
    page = Parsed(html(sample(*EVERYTHING.steps, step(findings=strays))))
    ids = page.values("id")
    assert len(ids) == len(set(ids))
    assert {link[1:] for link in page.values("href") if link.startswith("#")} <= set(ids)
    assert page.text.count("past the end") == 2
    assert "no such file" in page.text


def test_a_line_keeps_its_anchor_whatever_else_is_in_the_report():
    alone = graded(
        sources=[Source(path="A.java", text=""), Source(path="Wallet.java", text=WALLET)]
    )
    for result in (alone, EVERYTHING):
        assert line_anchor("Wallet.java", 7) in Parsed(html(result)).values("id")


def test_attachments_are_linked_or_embedded():
    linked = to_html(report_for(sample(), STUDENT), lambda each: f"/files/{each.number}")
    assert "/files/1" in Parsed(linked).values("href")
    embedded = "data:application/octet-stream;base64,PHJlcG9ydC8+"
    assert embedded in Parsed(renderings(sample(), STUDENT)["html"]).values("href")


def test_students_text_stays_text_in_html():
    text = "\"'><script onload=x style=y>{{ 7 * 7 }}</code></pre>&lt;"
    page = Parsed(html(with_text_everywhere(text)))
    assert not page.tags & {"script", "style"}
    assert not {name for name, _ in page.attributes} & {"style", "onload"}
    assert text in page.text


def test_students_text_stays_text_in_the_terminal():
    text = "[red]x[/bad] :smile: \x1b]0;title\x07\x9b2J\r\u202e\x00"
    output = terminal(with_text_everywhere(text), width=300)
    assert all(character.isprintable() for character in output.replace("\n", ""))
    assert r"[red]x[/bad] :smile: \x1b]0;title\x07\x9b2J\r\u202e\x00" in output
    assert "\u202e" not in html(with_text_everywhere(text))


@pytest.mark.parametrize("line", ["\t\tint x = 1 ?;", "漢字 =\t1 ?;", "x" * 500 + "?" + "y" * 500])
def test_the_caret_stands_under_its_column(line):
    place = {"file": "A.java", "line": 1, "column": line.index("?") + 1, "source_line": line}
    result = graded(step(findings=[Finding(**place, message="m", severity="error")]))
    lines = terminal(result, width=80).replace("漢字", "wide").split("\n")
    (caret,) = (index for index, each in enumerate(lines) if each.strip() == "^")
    assert lines[caret - 1][lines[caret].index("^")] == "?"
    assert "<mark>?</mark>" in html(result)


@pytest.mark.parametrize("path", ["A.java", "A.JAVA", "a.py", "a.c", "Makefile", "a.unknown"])
def test_highlighting_changes_no_character(path):
    lines = ["", "\ufeff/* a", "", '\tb */ x = """', "  é", "#if 0", "", ""]
    pieces = pieces_by_line(lexer_for(path), lines)
    assert ["".join(text for _, text in line) for line in pieces] == lines


def test_code_is_highlighted():
    assert '<span class="keyword">throw</span>' in html(sample())


def test_the_terminal_folds_the_quiet_parts_of_a_long_file():
    source = Source(path="A.java", text="".join(f"call{n}();\n" for n in range(1, 301)))
    coverage = [FileCoverage(file="A.java", lines={150: "uncovered"})]
    output = terminal(graded(step(coverage=coverage), sources=[source]))
    assert re.findall(r"call(\d+)", output) == [str(n) for n in range(147, 154)]
    assert "146 lines not shown" in output


@pytest.mark.parametrize(
    "text",
    ["x" * 1_000_000, "\n" * 1_000_000, ("a " * 40 + "\n") * 600, "/* " * 300_000],
    ids=["one line", "empty lines", "slow to lex", "open comments"],
)
def test_a_hostile_source_stays_bounded_and_crowds_out_no_other(text):
    findings = [
        Finding(file="A.java", line=n % 900, rule=f"r{n}", message="m") for n in range(5000)
    ]
    tests = [TestResult(name="t", status="failed", output=text)] * 2000
    sources = [Source(path="A.java", text=text), Source(path="Wallet.java", text=WALLET)]
    result = graded(step(findings=findings, tests=tests), sources=sources)
    page = html(result)
    assert len(page) < 4_000_000
    assert '<span class="keyword">throw</span>' in page
    assert "And 1,950 more failing tests." in page
    assert "more notes" in page


def test_a_flood_of_findings_stays_bounded_in_the_terminal():
    findings = [Finding(file="A.java", line=1, rule=f"r{n}", message="m") for n in range(5000)]
    source = Source(path="A.java", text="x" * 1_000_000)
    output = terminal(graded(step(findings=findings), sources=[source]))
    assert len(output) < 20_000
    assert "998,000 more characters" in output
