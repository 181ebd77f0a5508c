"""The `gradeline` command, which loads a subcommand only when it is needed."""

import importlib
import os
import pkgutil
import sys
from pathlib import Path

import click


class Commands(click.Group):
    """Each module `NAME.py` here that defines `command` is the command NAME.

    A module with an underscore in its name supports a command. It may import heavy things, because
    `--help` never loads it.
    """

    def list_commands(self, ctx: click.Context) -> list[str]:
        modules = pkgutil.iter_modules([str(Path(__file__).parent)])
        return sorted(module.name for module in modules if "_" not in module.name)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return getattr(importlib.import_module(f"gradeline_cli.{cmd_name}"), "command", None)


@click.group("gradeline", cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gradeline", message="gradeline %(version)s")
@click.pass_context
def main(context: click.Context) -> None:
    """Grades programming assignments, and how well students test them."""
    platform: str = sys.platform
    if platform != "linux" and context.invoked_subcommand != "submit":
        where = "WSL 2 (wsl --install)" if platform == "win32" else "a Linux VM (Lima, UTM)"
        raise click.ClickException(f"Gradeline's sandbox needs Linux. Run it in {where}.")


def start() -> None:
    """Students' files have names in any script, which a locale's older encoding can't hold."""
    if sys.getfilesystemencoding() != "utf-8":
        os.environ["PYTHONUTF8"] = "1"  # For the server's children.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    main()
