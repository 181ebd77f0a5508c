"""The workloads of `io.tests`: one small program and 50 cases, in C, Java and Python."""

import random
from functools import partial

from gradeline_sdk import Files

from ...workload import Workload
from .afresh import Afresh

CASES = 50
PROGRAMS = {
    "c": (
        "peak.c",
        """#include <stdio.h>

int main(void) {
    long count, value, total = 0, peak = START;
    if (scanf("%ld", &count) != 1) return NUMBER;
    while (count-- > 0 && scanf("%ld", &value) == 1) {
        total += value;
        if (value > peak) peak = value;
    }
    printf("%ld\\n%ld\\n", total, peak);
    return 0;
}
""",
    ),
    "java": (
        "Peak.java",
        """import java.util.Scanner;

public class Peak {
    public static void main(String[] arguments) {
        Scanner in = new Scanner(System.in);
        if (!in.hasNextInt()) System.exit(NUMBER);
        long total = 0, peak = START;
        for (int count = in.nextInt(); count > 0; count--) {
            long value = in.nextLong();
            total += value;
            peak = Math.max(peak, value);
        }
        System.out.println(total);
        System.out.println(peak);
    }
}
""",
    ),
    "python": (
        "peak.py",
        """count = int(input())
values = [int(word) for word in input().split()]
assert len(values) == count, NUMBER
print(sum(values))
print(max(START, *values))
""",
    ),
}


def workloads() -> list[Workload]:
    return [
        Workload(
            name=f"io-{language}",
            assignment=_assignment(language),
            submission=partial(_submission, *program),
            baseline=partial(Afresh, language),
        )
        for language, program in PROGRAMS.items()
    ]


def _assignment(language: str) -> Files:
    steps = f'[[steps]]\nuse = "{language}.compile"\n\n[[steps]]\nuse = "io.tests"\n'
    files = {"assignment.toml": f'title = "Peak"\npoints = 100\n\n{steps}'}
    chance = random.Random(0)
    for number in range(CASES):
        values = [chance.randint(-999, 999 if number % 10 else -1) for _ in range(1 + number)]
        files[f"reference/{number}.in"] = f"{len(values)}\n{' '.join(map(str, values))}\n"
        files[f"reference/{number}.out"] = f"{sum(values)}\n{max(values)}\n"
    return {path: text.encode() for path, text in files.items()}


def _submission(file: str, code: str, number: int) -> Files:
    """Every other one is wrong when all the values are negative."""
    start = "0" if number % 2 else "-1000"
    return {file: code.replace("START", start).replace("NUMBER", str(number)).encode()}
