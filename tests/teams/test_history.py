"""The plot of attempts, and the comparison of two."""

from gradeline_sdk import Factor, Source, StepResult, TestResult, Visibility

from tests.teams.support import configure
from tests.web.support import SECRET, on_sqlite, result

pytestmark = on_sqlite


def attempt(score, visibility, code, **verdicts):
    hidden = result(score, visibility)
    tests = tuple(TestResult(name=name, status=status) for name, status in verdicts.items())
    share = list(verdicts.values()).count("passed") / len(verdicts)
    own = StepResult(
        use="java.student-tests",
        title="Your tests",
        factor=Factor.CORRECTNESS,
        fraction=share,
        tests=tests,
        visibility=Visibility.VISIBLE,
    )
    changes = {
        "steps": (own, *hidden.steps),
        "factors": {Factor.CORRECTNESS: share, **hidden.factors},
        "sources": (Source(path="Meter.java", text=code),),
    }
    return hidden.model_copy(update=changes)


def hand_in_two(world, visibility):
    world.hand_in(graded_as=attempt(37, visibility, "a\nold\n", adds="failed", stays="passed"))
    second = attempt(73, visibility, "a\n<b>new\n", adds="passed", stays="passed", more="passed")
    return f"/submissions/{world.hand_in(graded_as=second).id}/compare"


def test_two_attempts_are_plotted_and_compared(world):
    url, student = hand_in_two(world, Visibility.HINTS), world.browser("student")
    plot = student.read(f"{world.assignment_url}/submissions")
    assert "Submission Correctness Validity 1 50% 37% 2 100% 73%" in plot
    page = student.read(url)
    for shown in ("adds Failed Passed", "more Not there Passed", "-old +<b>new", "37% 73%"):
        assert shown in page
    assert "stays" not in page and SECRET not in page
    assert "-<b>new +old" in student.read(f"{url}?from=2&to=1")
    assert student.get(f"{url}?from=3").status_code == 404
    world.hand_in()
    assert "Both must be graded" in student.read(f"{url}?from=1&to=3")


def test_nothing_withheld_shows(world):
    url = hand_in_two(world, Visibility.AFTER_DUE)
    pages = (url, f"{world.assignment_url}/submissions")
    seen = " ".join(map(world.browser("student").read, pages))
    assert "1 50% 2 100%" in seen and "adds Failed Passed" in seen
    assert not any(each in seen for each in ("37%", "73%", "37 /", "73 /", "time stops"))
    assert "37% 73%" in world.browser("ta").read(url)

    hand_in_two(world, Visibility.HINTS)
    configure(world, due_at="2090-01-01T00:00Z", policy={"withhold_scores": True})
    seen = " ".join(map(world.browser("student").read, (f"{url}?from=3&to=4", pages[1])))
    assert not any(each in seen for each in ("37%", "73%", "37 /", "73 /"))
