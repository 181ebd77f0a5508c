"""The command that checks that performance tests tell n log n from n² on a busy machine."""

import tomllib
from contextlib import ExitStack

import click
import tomlkit
from gradeline_pipeline import Grader, read_assignment
from gradeline_sdk import Files, StepResult, under
from gradeline_server.demo.examples import read_example

from .steadiness import every_core_busy
from .workload import EXAMPLES

JAVA = """
import java.util.*;
public class Sort {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int[] a = new int[in.nextInt()];
        for (int i = 0; i < a.length; i++) a[i] = in.nextInt();
        SORT
        StringBuilder out = new StringBuilder();
        for (int value : a) out.append(value).append('\\n');
        System.out.print(out);
    }
}"""
PYTHON = "input()\na = list(map(int, input().split()))\nSORT\nprint(*a, sep='\\n')"
SORTS = {
    "java": (
        "Arrays.sort(a);",
        "var heap = new PriorityQueue<Integer>(); for (int v : a) heap.add(v);"
        "for (int i = 0; i < a.length; i++) a[i] = heap.poll();",
        "for (int i = 1; i < a.length; i++) { int v = a[i], j = i;"
        "for (; j > 0 && a[j - 1] > v; j--) a[j] = a[j - 1]; a[j] = v; }",
    ),
    "python": (
        "a.sort()",
        "import heapq\nheapq.heapify(a)\na = [heapq.heappop(a) for _ in range(len(a))]",
        "a = [a.pop(a.index(min(a))) for _ in range(len(a))]",
    ),
}
"""The model, another sort in n log n, and one in n²."""
C_HEAPSORT = b"""
static void sift(int *a, int at, int n) {
    for (int child; (child = 2 * at + 1) < n; at = child) {
        if (child + 1 < n && a[child + 1] > a[child]) child++;
        if (a[at] >= a[child]) return;
        int v = a[at]; a[at] = a[child]; a[child] = v;
    }
}
void mergesort(int *a, int n) {
    for (int at = n / 2 - 1; at >= 0; at--) sift(a, at, n);
    while (n-- > 1) { int v = a[0]; a[0] = a[n]; a[n] = v; sift(a, 0, n); }
}"""


def _contest(language: str) -> tuple[Files, Files, Files]:
    """An assignment with the example's performance step, a good program and a quadratic one."""
    example = read_example(EXAMPLES / "c-mergesort")
    step = tomllib.loads(example.files["assignment.toml"].decode())["steps"][-1]
    settings = {"title": "Growth", "steps": [{"use": f"{language}.compile"}, step]}
    files = {"assignment.toml": tomlkit.dumps(settings).encode()}
    if language == "c":
        files |= {f"provided/{k}": v for k, v in under(example.files, "provided").items()}
        model, good = under(example.files, "solution"), {"sort.c": C_HEAPSORT}
        quadratic = dict(example.samples["quadratic"].files)
    else:
        name, frame = ("Sort.java", JAVA) if language == "java" else ("sort.py", PYTHON)
        model, good, quadratic = (
            {name: frame.replace("SORT", it).encode()} for it in SORTS[language]
        )
    return files | {f"solution/{path}": data for path, data in model.items()}, good, quadratic


def _share_of_limit(step: StepResult) -> float:
    time = step.plots[0]
    return time.series[0].values[-1] / (time.limit or 1)


@click.command(context_settings={"show_default": True})
@click.option("--count", type=click.IntRange(1), default=20, help="Gradings of each program.")
@click.option("--language", type=click.Choice(["c", *SORTS]), default="c")
@click.option("--spin/--no-spin", default=True, help="Keep every core busy meanwhile.")
def main(count: int, language: str, spin: bool) -> None:
    """Grade a heapsort and a quadratic sort many times. Fail if one gets the wrong verdict."""
    files, good, quadratic = _contest(language)
    assignment = read_assignment(files)
    with Grader(lambda message: click.echo(message, err=True)) as grader, ExitStack() as stack:
        grader.prepare(assignment, wait=True)
        if spin:
            stack.enter_context(every_core_busy())
        fast, slow = (
            [grader.grade(assignment, program).steps[-1] for _ in range(count)]
            for program in (good, quadratic)
        )
    passed = sum(step.fraction == 1 for step in fast)
    refused = sum("took too long" in step.summary for step in slow)
    click.echo(
        f"{language}: n log n passed {passed} of {count} times, using at most "
        f"{max(map(_share_of_limit, fast)):.0%} of its time. n² failed {refused} of {count} times."
    )
    if min(passed, refused) < count:
        raise click.ClickException("Some verdicts were wrong.")


if __name__ == "__main__":
    main(prog_name="python -m benchmarks.growth")
