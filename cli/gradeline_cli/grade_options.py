"""What the commands that grade share. It imports only click, for --help."""

import click

network_option = click.option(
    "--allow-network",
    "network_hosts",
    metavar="HOST",
    multiple=True,
    help="Let an imported grader's set-up script reach this host, or every public one with '*'.",
)
