"""`terravane hardmode`."""

from typing import Any

import click

from terravane.answers.answer import Answer
from terravane.answers.hardmode import answer_hardmode
from terravane.cli.command import open_save, world_command
from terravane.cli.options import ALLOW_MODDED, AREA_HELP, GAME, LAYOUT, RANDOM_SEED, YOUR_V
from terravane.world.world import World


def hardmode(world: World, before: str | None, **options: Any) -> Answer:
    if before is not None:
        from terravane.hardmode.taking_back import take_back_v

        # So the earlier save is out of memory again before the new V is laid.
        options["before"] = take_back_v(world, open_save(before), game=options["game"])
    return answer_hardmode(world, **options)


command = world_command(
    "hardmode",
    hardmode,
    """Start Hardmode, as the game would or as you choose.

    \b
    terravane hardmode My_World
    terravane hardmode My_World --avoid towns --avoid jungle --dry-run --map v.png
    terravane hardmode My_World --again --before My_World.wld.bak --avoid towns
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
        click.Option(
            ["--before"],
            metavar="OLD",
            help="First take back the world's V, by this save or backup from before the fight.",
        ),
        ALLOW_MODDED,
        LAYOUT,
        GAME,
        RANDOM_SEED,
    ],
    draws=True,
    writes=True,
)
