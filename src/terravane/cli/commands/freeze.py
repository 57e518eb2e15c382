"""`terravane freeze`."""

import click

from terravane.biomes.purify import freeze as set_switch
from terravane.cli.answer import Answer
from terravane.cli.command import world_command
from terravane.world.world import World

_WHAT_CREEPS = (
    "This is the game's own switch from Journey mode, which by its rules holds in every mode.",
    "Still creeping: above the Underground, infected grass grows onto bare dirt and mud, and "
    "sprouts plants, thorns and vines. Stone, sand, ice, other grass and walls are safe.",
    "It does not stop the V itself.",
)


@click.option("--undo", is_flag=True, help="Switch the spread on again.")
def freeze(world: World, undo: bool) -> Answer:
    """Switch the spread off, in any game mode.

    \b
    terravane freeze Server.wld --in-place
    """
    changed = set_switch(world, undo=undo)
    data = {"name": world.name, "frozen": not undo}
    state = "on" if undo else "off"
    if changed.frozen == world.frozen:
        return Answer([f"The spread is already {state}, so nothing was written."], data)
    notes = () if undo else _WHAT_CREEPS[: 2 if world.hardmode else None]
    suffix = "unfrozen" if undo else None
    return Answer(
        [f"The spread is switched {state}.", *notes], data, changed=changed, suffix=suffix
    )


command = world_command(freeze, writes="frozen")
