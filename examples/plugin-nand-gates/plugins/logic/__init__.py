"""Checks circuits of NAND gates against truth tables."""

import re
from typing import Annotated

from gradeline_sdk import Context, Finding, Options, Outcome, decode, step
from pydantic import Field

ROWS = ((0, 0), (0, 1), (1, 0), (1, 1))
MAX_FORMULA_CHARACTERS = 2000


class Gates(Options):
    file: str = "gates.txt"
    """The file with one `name = formula` on each line."""
    tables: dict[str, Annotated[str, Field(pattern="^[01]{4}$")]] = Field(min_length=1)
    """Each gate's outputs for a b = 00, 01, 10 and 11, such as "0110"."""


def output(formula: str, a: int, b: int) -> str:
    """Works out the innermost gates until one digit, or nonsense, is left."""
    text = re.sub(r"\b[ab]\b", lambda name: str(a if name[0] == "a" else b), formula)
    text, count = "".join(text.split()), 1
    while count:
        text, count = re.subn(r"nand\(([01]),([01])\)", lambda m: str(int("0" in m[0])), text)
    return text


def fault(formula: str, table: str) -> str | None:
    if len(formula) > MAX_FORMULA_CHARACTERS:
        return "This formula is too long. A few gates are enough."
    for (a, b), wanted in zip(ROWS, table, strict=True):
        got = output(formula, a, b)
        if got not in ("0", "1") or re.search(r"\d", formula):
            return "Use only a, b and nand(…, …) here, and check the brackets."
        if got != wanted:
            return f"For a = {a} and b = {b} this gives {got}, but it should give {wanted}."
    return None


@step("logic.gates")
def gates(context: Context, options: Gates) -> Outcome:
    """Truth tables"""
    written = {}
    lines = decode(context.files.get(options.file, b"")).lower().split("\n")
    for number, line in enumerate(lines, 1):
        name, _, formula = line.partition("=")
        written[name.strip()] = number, formula
    findings = []
    for name, table in options.tables.items():
        number, formula = written.get(name.lower(), (1, ""))
        message = fault(formula, table) if formula.strip() else f"Add a formula for {name}."
        if message:
            findings.append(Finding(file=options.file, line=number, message=message))
    right = len(options.tables) - len(findings)
    return Outcome(
        fraction=right / len(options.tables),
        summary=f"{right} of {len(options.tables)} gates are right.",
        findings=tuple(findings),
    )
