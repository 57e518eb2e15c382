"""`terravane aether`."""

import click

from terravane.cli.commands.aether import add, find, zones

command = click.Group(
    "aether",
    commands=[find.command, zones.command, add.command],
    help="Find the Aether and its shimmer, show where it can be, or add one.",
)
