"""`terravane freeze`."""

import click

from terravane.answers.freeze import answer_freeze
from terravane.cli.command import world_command

command = world_command(
    "freeze",
    answer_freeze,
    """Switch the spread off, in any game mode.

    \b
    terravane freeze Server.wld --in-place
    """,
    [click.Option(["--undo"], is_flag=True, help="Switch the spread on again.")],
    writes=True,
)
