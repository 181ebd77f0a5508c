"""Small assignments, written out in the tests that use them."""

from textwrap import dedent

from gradeline_pipeline import read_assignment


def encoded(files):
    return {path: dedent(text).lstrip("\n").encode() for path, text in files.items()}


def settings(*steps, points=100):
    """Each step is its name, or that and a line of options."""
    tables = (
        f'[[steps]]\nuse = "{step}"\n' if "\n" not in step else _table(step) for step in steps
    )
    return f'title = "Trial"\npoints = {points}\n' + "".join(tables)


def _table(step):
    use, _, options = step.partition("\n")
    return f'[[steps]]\nuse = "{use}"\n{options}\n'


def assignment_of(steps, files):
    return read_assignment(encoded({"assignment.toml": settings(*steps), **files}))
