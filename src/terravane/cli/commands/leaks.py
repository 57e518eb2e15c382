"""`terravane leaks`."""

import click

from terravane.answers.leaks import answer_leaks
from terravane.cli.command import world_command
from terravane.cli.options import AREA_HELP, GAME

command = world_command(
    "leaks",
    answer_leaks,
    """Say whether infection can ever get into an area, and where.

    \b
    terravane leaks My_World --protect towns --map leaks.png
    """,
    [
        click.Option(
            ["--protect"],
            metavar="AREA",
            multiple=True,
            required=True,
            help=f"The area. {AREA_HELP}",
        ),
        GAME,
    ],
    draws=True,
)
