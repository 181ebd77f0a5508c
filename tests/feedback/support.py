"""A result with something of everything, and ways to read its reports."""

import io
import json
from html.parser import HTMLParser

from gradeline_feedback import Reader, report_for, to_html, to_json, to_page
from gradeline_feedback.terminal import to_terminal
from gradeline_sdk import (
    Attachment,
    FileCoverage,
    Finding,
    Frame,
    Result,
    Source,
    StepResult,
    TestResult,
)
from rich.console import Console

STAFF = Reader(staff=True)
STUDENT = Reader(staff=False)
LATE_STUDENT = Reader(staff=False, after_due=True)

WALLET = """\
/** Holds money, in cents. */
public class Wallet {
    private int Cents;

    public void spend(int price) {
        if (price > Cents) {
            throw new IllegalStateException("Not enough: " + price);
        }
        Cents -= price * 1;
    }

    @Override
    public String toString() {
        return Cents + " cents";
    }
}
"""
WALLET_TEST = """\
class WalletTest {
    @Test
    void startsEmpty() {
        assertEquals("0 cents\\nempty", new Wallet().toString());
    }
}
"""


def step(use="any.step", title="A step", fraction=1, **rest):
    return StepResult(use=use, title=title, fraction=fraction, **rest)


def graded(*steps, **rest):
    fields = {"title": "Wallet", "score": 50, "max_score": 100, **rest}
    return Result(status="graded", steps=steps, **fields)


COMPILE = step("java.compile", "Compiling", summary="Everything compiled.")
BROKEN_COMPILE = step(
    "java.compile",
    "Compiling",
    0,
    findings=[
        Finding(
            file="Wallet.java",
            line=9,
            column=27,
            severity="error",
            message="';' expected",
            explanation="A statement ends with a semicolon.",
            source_line="        Cents -= price * 1",
        )
    ],
)
OWN_TESTS = step(
    "java.student-tests",
    "Your tests",
    0.75,
    factor="correctness",
    tests=[
        *(TestResult(name=f"spends{n}", status="passed", group="WalletTest") for n in range(3)),
        TestResult(name="later", status="skipped"),
        TestResult(
            name="startsEmpty",
            status="failed",
            group="WalletTest",
            message="The text differs:\n  0 cents\n- empty\n+ full",
            trace=[Frame(file="WalletTest.java", line=4, function="startsEmpty")],
            output="checking the wallet\n",
        ),
    ],
)
COVERAGE = step(
    "java.coverage",
    "Coverage",
    10 / 11,
    factor="completeness",
    summary="Your tests run 10 of 11 lines.",
    coverage=[
        FileCoverage(
            file="Wallet.java",
            lines={2: "covered", 6: "partly", 7: "uncovered", 9: "covered", 14: "covered"},
        )
    ],
    attachments=[Attachment(name="coverage.xml", content=b"<report/>")],
)
REFERENCE = step(
    "java.reference-tests",
    "Instructor's tests",
    0.8,
    factor="validity",
    visibility="hints",
    tests=[
        *(TestResult(name=f"ok{n}", status="passed") for n in range(4)),
        TestResult(name="earns(73421)", status="error", hint="earning adds up", message="73421"),
    ],
)
STYLE = step(
    "java.style",
    "Style",
    0.9,
    points=10,
    summary="1 thing to tidy.",
    findings=[
        Finding(
            file="Wallet.java",
            line=3,
            rule="MemberName",
            message="Start the name Cents with a small letter.",
            explanation="Capitals mark the names of classes.",
            deduction=0.1,
        )
    ],
)
SOURCES = [
    Source(path="Wallet.java", text=WALLET),
    Source(path="WalletTest.java", text=WALLET_TEST),
]


def sample(*steps, **rest):
    fields = {
        "score": 58.09,
        "points": 90,
        "factors": {"correctness": 0.75, "completeness": 10 / 11, "validity": 0.8},
        "sources": SOURCES,
        "other_files": ["README.md"],
        **rest,
    }
    return graded(*(steps or (COMPILE, OWN_TESTS, COVERAGE, REFERENCE, STYLE)), **fields)


def printed(renderable, **options):
    console = Console(file=io.StringIO(), **{"width": 100, **options})
    console.print(renderable, crop=False)
    return console.file.getvalue()


def terminal(result, reader=STUDENT, **options):
    return printed(to_terminal(report_for(result, reader), "upload.zip"), **options)


def html(result, reader=STUDENT):
    return str(to_html(report_for(result, reader)))


def renderings(result, reader):
    """Everything that can be made of the result for this reader."""
    report = report_for(result, reader)
    return {
        "json": json.dumps(to_json(report), ensure_ascii=False),
        "html": to_page(report, "upload.zip"),
        "terminal": terminal(result, reader, width=400),
    }


class Parsed(HTMLParser):
    """The tags, attributes and text of some HTML."""

    def __init__(self, markup):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(markup)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.text += data

    def values(self, name):
        return [value for key, value in self.attributes if key == name]
