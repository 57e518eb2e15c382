"""`terravane purify`."""

import click

from terravane.answers.purify import answer_purify
from terravane.cli.command import world_command
from terravane.cli.options import AREA_HELP, GAME
from terravane.game.biomes import BIOMES_BY_NAME

command = world_command(
    "purify",
    answer_purify,
    """Remove infection: its blocks, its walls and what grows on them.

    \b
    terravane purify My_World --only corruption --area jungle
    terravane purify My_World --spare "Hallow Pylon"
    """,
    [
        click.Option(
            ["--area"],
            metavar="AREA",
            multiple=True,
            callback=lambda _context, _option, areas: areas or None,
            help=f"Purify only here. {AREA_HELP}",
        ),
        click.Option(
            ["--only"],
            type=click.Choice(list(BIOMES_BY_NAME), case_sensitive=False),
            multiple=True,
            help="Remove only this biome.",
        ),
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
