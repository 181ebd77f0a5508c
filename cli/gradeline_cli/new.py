"""`gradeline new`: scaffolds an assignment or a plugin."""

from pathlib import Path

import click

NEW_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.group("new")
def command() -> None:
    """Starts an assignment or a plugin."""


@command.command()
@click.argument("folder", type=NEW_FOLDER)
@click.option("--plugin", "prefix", metavar="PREFIX", help="Start with this plugin's steps.")
def assignment(folder: Path, prefix: str | None) -> None:
    """Starts an assignment in FOLDER."""
    from .new_scaffolds import write_assignment

    write_assignment(folder, prefix)
    click.echo(
        f"Made {folder}. Edit assignment.toml and statement.md, put your tests in reference/ and "
        f"your answer in solution/, and try it:\n\n  gradeline grade {_quoted(folder)} "
        f"{_quoted(folder / 'solution')}"
    )


@command.command()
@click.argument("folder", type=NEW_FOLDER)
def plugin(folder: Path) -> None:
    """Starts a plugin in FOLDER, and names it after that."""
    from .new_scaffolds import write_plugin

    name = write_plugin(folder)
    click.echo(
        f"Made {folder}, with the step {name}.notes in __init__.py. Test it:\n\n"
        f"  pytest {_quoted(folder)}"
    )


def _quoted(path: Path) -> str:
    import shlex

    return shlex.quote(str(path))
