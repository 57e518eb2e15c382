"""`terravane purify`."""

import click

from terravane.answers.purify import answer_purify
from terravane.cli.command import world_command
from terravane.cli.options import GAME, what_to_clean

command = world_command(
    "purify",
    answer_purify,
    """Remove infection: its blocks, its walls and what grows on them.

    \b
    terravane purify My_World --only corruption --area jungle
    terravane purify My_World --spare "Hallow Pylon"
    """,
    [
        *what_to_clean("Purify"),
        click.Option(
            ["--spare"],
            metavar="AREA",
            multiple=True,
            help="Leave this as it is, and keep its pylons working.",
        ),
        GAME,
    ],
    draws=True,
    writes=True,
)
