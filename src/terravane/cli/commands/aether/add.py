"""`terravane aether add`."""

from typing import Any

import click

from terravane.answers.answer import Answer
from terravane.cli.command import world_command
from terravane.cli.options import GAME, RANDOM_SEED
from terravane.world.world import World


def add(world: World, **options: Any) -> Answer:
    from terravane.answers.aether.add import answer_aether_add  # `find` starts sooner without it.

    return answer_aether_add(world, **options)


command = world_command(
    "add",
    add,
    """Build the game's own Aether in a world that has none, harming nothing built.

    \b
    terravane aether add My_Old_World --dry-run --map aether.png
    """,
    [
        click.Option(
            ["--at"],
            metavar="POSITION",
            help='The centre, such as "3400 east, 600 deep".  [default: the least harmful of the '
            "game's sites]",
        ),
        click.Option(["--another"], is_flag=True, help="Build one though the world has one."),
        click.Option(
            ["--refill"], is_flag=True, help="Restore the drained pool of the one that it has."
        ),
        click.Option(
            ["--drain"], is_flag=True, help="Also empty the lakes around it, as the game does."
        ),
        GAME,
        RANDOM_SEED,
    ],
    draws=True,
    writes=True,
)
