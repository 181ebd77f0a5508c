"""Ways to read what the steps that judge tests say."""

from gradeline_feedback import Reader, report_for

SECRET = "quokka"
"""A word that only the model and the faulty solutions have."""


def seen_by_student(result):
    return repr(report_for(result, Reader(staff=False, after_due=True)))


def changes(outcome, rule="UnnoticedChange"):
    """Each finding as its change, and the code from its column on."""
    return {
        (
            it.message.removeprefix("With ").removesuffix(" here, all your tests still pass."),
            it.source_line[(it.column or 1) - 1 :],
        )
        for it in outcome.findings
        if it.rule == rule
    }


def smells(outcome, text):
    """Each finding as its rule, and the name of the test on whose line it stands."""
    lines = text.split("\n")
    found = set()
    for it in outcome.findings:
        heads = (line for line in reversed(lines[: it.line]) if "void " in line or "def " in line)
        found.add((it.rule, next(heads).partition("(")[0].split()[-1]))
    return found
