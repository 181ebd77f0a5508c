"""The time and memory that `gradeline similarity` takes on a generated class."""

import json
import random
import re
import resource
import subprocess
import sys
import time
from pathlib import Path

import click

from ..workload import scratch

STATEMENTS = (
    "int {v} = {e};",
    "{v} += {e};",
    "if ({e} > {e}) {v} = {e};",
    "for (int i = 0; i < {v}; i++) {v} = {e};",
    "while ({v} < {e}) {v}++;",
    'System.out.println("step {n}: " + {e});',
    "table[{v}] = Math.abs({e});",
)
LINES_PER_METHOD = 15
COPY_EVERY = 50


def expression(chance: random.Random) -> str:
    terms = (
        chance.choice(("{v}", "{v}", "{n}", "table[{v}]")) for _ in range(chance.randint(1, 3))
    )
    return "".join(f" {chance.choice('+-*/%')} {term}" for term in terms)[3:]


def method(chance: random.Random) -> str:
    body = "".join(f"        {chance.choice(STATEMENTS)}\n" for _ in range(LINES_PER_METHOD - 3))
    text = f"    int work{{n}}(int {{v}}) {{\n{body}        return {{e}};\n    }}\n"
    text = re.sub("{e}", lambda _: expression(chance), text)
    text = re.sub("{v}", lambda _: f"value{chance.randrange(6)}", text)
    return re.sub("{n}", lambda _: str(chance.randrange(100)), text)


def write_class(folder: Path, count: int, lines: int) -> set[frozenset[str]]:
    """All share one method. Returns the pairs in which one is a renamed and reordered copy."""
    chance = random.Random(0)
    shared, methods, copies = method(chance), list[str](), set()
    for number in range(count):
        if number % COPY_EVERY == 1:
            methods = [each.replace("value", "item") for each in reversed(methods)]
            copies.add(frozenset((str(number - 1), str(number))))
        else:
            methods = [shared, *(method(chance) for _ in range(lines // LINES_PER_METHOD - 1))]
        (folder / str(number)).mkdir()
        (folder / str(number) / "Work.java").write_text(f"class Work {{\n{''.join(methods)}}}\n")
    return copies


@click.command(context_settings={"show_default": True})
@click.option("--count", type=click.IntRange(2), default=1000, help="Submissions.")
@click.option("--lines", type=click.IntRange(30), default=300, help="Lines in each.")
def main(count: int, lines: int) -> None:
    """Time a comparison, and check that the planted copies come first."""
    with scratch() as folder:
        copies = write_class(folder, count, lines)
        started = time.monotonic()
        output = subprocess.check_output(
            [Path(sys.executable).with_name("gradeline"), "similarity", folder, "--json"]
        )
        seconds = time.monotonic() - started
    first = map(json.loads, output.splitlines()[: len(copies)])
    if {frozenset((pair["a"], pair["b"])) for pair in first} != copies:
        raise click.ClickException("The planted copies are not the first pairs.")
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    click.echo(
        f"{count:,} submissions of {lines} lines: {seconds:.1f} s, "
        f"{usage.ru_utime + usage.ru_stime:.1f} s of CPU, {usage.ru_maxrss / 1000:.0f} MB"
    )


if __name__ == "__main__":
    main(prog_name="python -m benchmarks.similarity.speed")
