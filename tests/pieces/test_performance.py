"""Time and memory are judged against the model's, and drawn."""

import io

import pytest
from gradeline_feedback import Reader, report_for, to_html
from gradeline_feedback.terminal_plots import plot_lines
from gradeline_plugins.io.allowances import allowed_seconds
from gradeline_plugins.io.metering import Use
from gradeline_sdk import Plot, Result, Series, StepResult
from rich.console import Console

from tests.pieces.support import EXAMPLES, example, graded

MODEL = (EXAMPLES / "c-mergesort/solution/sort.c").read_text()


def sample(name):
    return {"sort.c": (EXAMPLES / "c-mergesort/samples" / name / "sort.c").read_text()}


def test_a_wrong_merge_leaves_mergesort_its_points(grader):
    result = graded(grader, example("c-mergesort"), sample("buggy"))
    _, merge, mergesort, _, performance = result.steps
    assert (merge.fraction, mergesort.fraction, performance.fraction) == (0, 1, 0)
    assert "only counts with right answers" in performance.summary


def test_a_quadratic_sort_earns_all_but_performance(grader):
    result = graded(grader, example("c-mergesort"), sample("quadratic"))
    assert [step.fraction for step in result.steps] == [1, 1, 1, 1, 0]
    time, _ = result.steps[-1].plots
    assert "took too long" in result.steps[-1].summary
    assert time.series[0].values[-1] >= time.limit > time.series[1].values[-1]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("count < 2", "count < 2 || count > 100000", "failed at size 128,000"),
        (
            "free(merged);",
            f'if (count < 3) merged = (int *) strdup("{"x" * 900}");',
            "too much memory",
        ),
    ],
    ids=["wrong", "leak"],
)
def test_a_fast_wrong_answer_or_a_leak_earns_nothing(grader, old, new, words):
    code = MODEL.replace(old, new)
    patient = dict(example("c-mergesort").steps[-1].options, time_factor=100, points=1)
    assignment = example("c-mergesort", steps=[0, {"use": "io.performance", **patient}])
    step = graded(grader, assignment, {"sort.c": code}).steps[-1]
    assert step.fraction == 0 and words in step.summary


def test_a_slow_start_is_not_multiplied():
    model = [Use(cpu_seconds=it, memory_mb=1) for it in (1, 1.1)]
    assert allowed_seconds(model, 10) == pytest.approx(3.05)


def test_a_plot_is_drawn_with_its_numbers_for_those_who_may_see_it():
    series = (
        Series(name="<b>[red]", values=(5, 1200), cut_short=True),
        Series(name="B", values=(0,)),
    )
    plot = Plot(
        title="Time", x_label="Size", x=(1, 2000, 3000), unit="ms", series=series, limit=900
    )
    step = StepResult(use="a.b", title="Speed", fraction=0, plots=(plot,))
    hidden = step.model_copy(update={"visibility": "hidden"})
    result = Result(status="graded", score=0, steps=(step, hidden))
    html = to_html(report_for(result, Reader(staff=False)))
    assert html.count("<figure") == 1 and "<b>[red]" not in html
    assert "<td>over 1,200 ms</td><td>not measured</td>" in html
    console = Console(file=io.StringIO(), width=80)
    console.print(*plot_lines(plot), sep="\n")
    assert f"2,000 <b>[red] over 1,200 ms {'█' * 30}" in console.file.getvalue()
