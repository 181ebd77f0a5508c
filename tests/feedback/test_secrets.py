"""Whatever the mix of visibilities, no secret reaches a student, in a report or by inference."""

from base64 import b64encode
from random import Random

from gradeline_feedback import report_for, score_visibility, visible_score
from gradeline_sdk import (
    Attachment,
    Factor,
    FileCoverage,
    Finding,
    Frame,
    TestResult,
    Verdict,
    Visibility,
)
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.feedback.support import LATE_STUDENT, SOURCES, STUDENT, graded, renderings, step

SECRET = "s3cr3t"
FAILURES = [Verdict.FAILED, Verdict.ERROR, Verdict.TIMEOUT]

visibilities = st.sampled_from(Visibility)
overrides = st.none() | visibilities
readers = st.sampled_from([STUDENT, LATE_STUDENT])
plans = st.lists(
    st.fixed_dictionaries(
        {
            "visibility": visibilities,
            "factor": st.none() | st.sampled_from(Factor),
            "ran": st.booleans(),
            "tests": st.lists(st.tuples(overrides, st.booleans()), max_size=5),
            "findings": st.lists(overrides, max_size=2),
            "attachments": st.lists(overrides, max_size=2),
        }
    ),
    min_size=1,
    max_size=3,
)


class World:
    """Builds the result of a plan. Two worlds agree only on what the reader is entitled to know."""

    def __init__(self, reader, chance):
        self.chance = chance
        self.whole = {"visible", "after-due"} if reader.after_due else {"visible"}
        self.counted = {*self.whole, "hints"}

    def text(self, public):
        return "public" if public else f"{SECRET}{self.chance.randrange(10**6)}"

    def line(self, public):
        return 3 if public else self.chance.randint(1, 16)

    def share(self, public):
        return 0.5 if public else self.chance.choice([0, 0.25, 1])

    def test(self, number, visibility, override, passed):
        whole, counted = visibility in self.whole, visibility in self.counted
        failure = Verdict.FAILED if whole else self.chance.choice(FAILURES)
        verdict = Verdict.PASSED if passed else failure
        return TestResult(
            name=self.text(whole),
            status=verdict if counted else self.chance.choice(list(Verdict)),
            weight=self.line(whole),
            group=self.text(whole),
            hint=f"{self.text(counted)} {number}",
            missing=[self.text(counted)],
            message=self.text(whole),
            trace=[Frame(file="Wallet.java", line=self.line(whole), function=self.text(whole))],
            output=self.text(whole),
            visibility=override,
        )

    def finding(self, visibility, override):
        whole = visibility in self.whole
        texts = {key: self.text(whole) for key in ("rule", "message", "explanation", "source_line")}
        severity = "warning" if whole else self.chance.choice(["error", "note"])
        place = {"file": "Wallet.java", "line": self.line(whole)}
        return Finding(**place, **texts, severity=severity, deduction=0.1, visibility=override)

    def attachment(self, visibility, override):
        text = self.text(visibility in self.whole)
        return Attachment(name=text, content=text.encode(), visibility=override)

    def scored(self, plan):
        parts = [*(override for override, _ in plan["tests"]), *plan["findings"]]
        return {plan["visibility"], *filter(None, parts)} <= self.counted

    def step(self, plan):
        own = plan["visibility"]
        tests = [
            self.test(number, override or own, override, passed)
            for number, (override, passed) in enumerate(plan["tests"])
        ]
        hidden = [test for test in tests if (test.visibility or own) not in self.whole]
        self.chance.shuffle(hidden)
        lines = {self.line(own in self.whole): "uncovered"}
        return step(
            fraction=self.share(self.scored(plan)),
            summary=self.text(self.scored(plan)),
            visibility=own,
            factor=plan["factor"],
            points=None if plan["factor"] else 10,
            ran=plan["ran"],
            tests=[test for test in tests if test not in hidden] + hidden,
            findings=[self.finding(each or own, each) for each in plan["findings"]],
            attachments=[self.attachment(each or own, each) for each in plan["attachments"]],
            coverage=[FileCoverage(file="Wallet.java", lines=lines)],
        )

    def result(self, plans):
        factors = {
            factor: self.share(all(self.scored(p) for p in plans if p["factor"] == factor))
            for factor in Factor
        }
        score = 100 * self.share(all(map(self.scored, plans)))
        fields = {"factors": factors, "score": score, "message": self.text(public=False)}
        return graded(*map(self.step, plans), **fields, points=90, sources=SOURCES[:1])


def worlds(reader, seed):
    return [World(reader, Random(seed + offset)) for offset in range(2)]


@settings(max_examples=300, deadline=None, derandomize=True, database=None)
@given(plans, readers, st.integers())
def test_results_that_differ_only_in_secrets_give_the_same_report(plans, reader, seed):
    first, second = (world.result(plans) for world in worlds(reader, seed))
    report = report_for(first, reader)
    assert report == report_for(second, reader)
    assert report.score == visible_score(first.score, score_visibility(first), reader)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(plans, readers, st.integers())
def test_no_secret_reaches_any_renderer(plans, reader, seed):
    for text in renderings(World(reader, Random(seed)).result(plans), reader).values():
        assert SECRET not in text
        assert b64encode(SECRET.encode()).decode() not in text
