"""`terravane hardmode`."""

import click

from terravane.answers.hardmode import answer_hardmode
from terravane.cli.command import world_command
from terravane.cli.options import ALLOW_MODDED, AREA_HELP, GAME, LAYOUT, RANDOM_SEED, YOUR_V

command = world_command(
    "hardmode",
    answer_hardmode,
    """Start Hardmode, as the game would or as you choose.

    \b
    terravane hardmode My_World
    terravane hardmode My_World --avoid towns --avoid jungle --dry-run --map v.png
    """,
    [
        *YOUR_V,
        click.Option(
            ["--evil"],
            type=click.Choice(["corruption", "crimson"], case_sensitive=False),
            help="[default: the world's own]",
        ),
        click.Option(
            ["--only"],
            type=click.Choice(["hallow", "evil"], case_sensitive=False),
            help="Run one stripe.",
        ),
        click.Option(
            ["--avoid"],
            metavar="AREA",
            multiple=True,
            help=f"Pick a V that the game could make and that misses this. {AREA_HELP}",
        ),
        click.Option(
            ["--least-harmful"],
            is_flag=True,
            help="If no V misses it all, take the one that costs least.",
        ),
        click.Option(
            ["--spare"],
            metavar="AREA",
            multiple=True,
            help="Run the V, but leave this as it is, with its homes and pylons working.",
        ),
        click.Option(
            ["--again"], is_flag=True, help="Place a V in a world that is already in Hardmode."
        ),
        ALLOW_MODDED,
        LAYOUT,
        GAME,
        RANDOM_SEED,
    ],
    draws=True,
    writes=True,
)
