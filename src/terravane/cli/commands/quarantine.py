"""`terravane quarantine`."""

from typing import Any

import click

from terravane.answers.answer import Answer
from terravane.answers.quarantine import answer_quarantine
from terravane.cli.command import world_command
from terravane.cli.options import AREA_HELP, GAME, contain_option
from terravane.defence.barriers.materials import DEFAULT_LINING
from terravane.world.world import World


def quarantine(
    world: World, protect: tuple[str, ...], contain: str | bool, **options: Any
) -> Answer:
    if not protect and not contain:
        raise click.UsageError("Give --protect AREA, --contain or both.")
    return answer_quarantine(world, protect or None, contain=contain, **options)


command = world_command(
    "quarantine",
    quarantine,
    """Plan a barrier that can be dug by hand, or build it.

    \b
    terravane quarantine My_World --protect towns --map plan.png
    """,
    [
        click.Option(
            ["--protect"], metavar="AREA", multiple=True, help=f"Keep infection out. {AREA_HELP}"
        ),
        contain_option(
            "Hold the infection in: all of it, hallow, corruption, crimson, evil, "
            "or that in an AREA."
        ),
        click.Option(["--bombs"], is_flag=True, help="Plan for digging with Bombs."),
        click.Option(["--build"], is_flag=True, help="Write the world with the barrier in it."),
        click.Option(
            ["--purify"], is_flag=True, help="Also cleanse all that a protecting barrier encloses."
        ),
        click.Option(
            ["--lining"],
            metavar="BLOCK",
            default=DEFAULT_LINING,
            help=f"[default: {DEFAULT_LINING}]",
        ),
        GAME,
    ],
    draws=True,
    writes=True,
    only_with="build",
)
