"""`gradeline new`: scaffolds an assignment or a plugin."""

from pathlib import Path

import click

NEW_FOLDER = click.Path(file_okay=False, path_type=Path)
FROM_HELP = "Make it of another grader's folder, archive or file."


class New(click.Group):
    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        """`new --from PATH` is short for `new assignment --from PATH`."""
        imports = any(each.partition("=")[0] == "--from" for each in arguments)
        if imports and arguments[0] not in self.commands:
            arguments = ["assignment", *arguments]
        return super().parse_args(context, arguments)


@click.group("new", cls=New)
def command() -> None:
    """Starts an assignment or a plugin.

    `gradeline new --from PATH [FOLDER]` makes an assignment of another grader's files.
    """


@command.command()
@click.argument("folder", type=NEW_FOLDER, required=False)
@click.option("--plugin", "prefix", metavar="PREFIX", help="Start with this plugin's steps.")
@click.option("--from", "source", type=click.Path(exists=True, path_type=Path), help=FROM_HELP)
def assignment(folder: Path | None, prefix: str | None, source: Path | None) -> None:
    """Starts an assignment in FOLDER."""
    from .new_scaffolds import write_assignment, write_imported

    if source:
        folder, summary = write_imported(source, folder, prefix)
        click.echo(f"{summary}\n\nTry it:\n\n  gradeline grade {_quoted(folder)} SUBMISSION")
        return
    if not folder:
        raise click.UsageError("Name the FOLDER to make.")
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
        f"Made {folder}, with the step {name}.notes in __init__.py. Test it, with pytest installed "
        f"beside Gradeline:\n\n  pytest {_quoted(folder)}\n\n"
        f"Or in a checkout:\n\n  ./run test {_quoted(folder)}"
    )


def _quoted(path: Path) -> str:
    import shlex

    return shlex.quote(str(path))
