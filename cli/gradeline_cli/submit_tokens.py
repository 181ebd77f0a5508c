"""Finds the user's token for a server. It is never an argument, which others could see."""

import os
import re
import sys
from pathlib import Path
from urllib.parse import quote

import click
from gradeline_feedback import printable
from platformdirs import user_config_path

from .submit_client import Refused, Server

VARIABLE = "GRADELINE_TOKEN"


def signed_in(origin: str) -> Server:
    """From the environment, or kept from an earlier run, or asked for."""
    page, file = f"{origin}/account/tokens", _file_for(origin)
    if given := os.environ.get(VARIABLE):
        if server := _accepting(origin, given):
            return server
        raise click.ClickException(f"The token in {VARIABLE} is not valid. Make one at {page}")
    if file.exists():
        if server := _accepting(origin, file.read_text(errors="replace")):
            return server
        file.unlink()
        click.echo("The token that was kept here is no longer valid.", err=True)
    if not sys.stdin.isatty():
        raise click.ClickException(f"Make a token at {page} and put it in {VARIABLE}.")
    click.echo(f"Make a token at {page}", err=True)
    token = click.prompt("Paste it here (it won't be shown)", hide_input=True, err=True)
    server = _accepting(origin, token)
    if server is None:
        raise click.ClickException("That token is not valid. Copy the whole of it, and try again.")
    if click.confirm("Keep it on this computer? Say no on a shared one", err=True):
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        file.touch(mode=0o600)
        file.write_text(token)
        click.echo(f"It is kept in {file}", err=True)
    return server


def _file_for(origin: str) -> Path:
    return user_config_path("gradeline", appauthor=False) / "tokens" / quote(origin, safe="")


def _accepting(origin: str, token: str) -> Server | None:
    if not re.fullmatch(r"[!-~]+", token.strip()):
        return None
    server = Server(origin, token.strip())
    try:
        account = server.get("/api/account")
    except Refused as refusal:
        if refusal.status == 401:
            return None
        raise
    click.echo(printable(f"Signed in as {account['name']}."), err=True)
    return server
