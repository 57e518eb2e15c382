"""`terravane aether add`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import click

from terravane.cli.answer import Answer
from terravane.cli.command import world_command
from terravane.cli.commands.aether.wording import center_data
from terravane.cli.options import GAME, RANDOM_SEED
from terravane.cli.terminal import table
from terravane.words import counted, listed
from terravane.world.world import World

if TYPE_CHECKING:
    from terravane.aether.building.add import AetherPlan
    from terravane.layers.layer import Layer

_KEPT = {
    "generated": "the generator's traps, tracks, hives and treasure",
    "trail": "torches, ropes and shafts",
    "modded": "modded blocks and walls",
    "built": "blocks that a player may have placed",
}


def add(world: World, **options: Any) -> Answer:
    from terravane.aether.building.add import plan_aether  # `find` starts sooner without it.

    plan = plan_aether(world, **options)
    cost, where = plan.cost, world.layout.position(*plan.center)
    data = center_data(world.layout, plan.center) | {
        "zone": plan.zone,
        "variant": plan.site and plan.site.variant,
        "shimmer": plan.shimmer,
        "gem_trees": plan.gem_trees,
        "extra_pools": plan.extra_pools,
        "plugged": plan.plugged,
        "game": str(plan.game),
        "random_seed": plan.random_seed,
        "changed_tiles": cost.tiles,
        "lost": {"ore": cost.ore, "liquid": cost.liquid, "scenery": cost.scenery},
        "kept": _kept(plan),
        "chests": [center_data(world.layout, (chest.x, chest.y)) for chest in cost.chests],
    }
    if not cost.tiles:
        return Answer([f"The Aether's pool at {where} is already full. Nothing was written."], data)

    def picture() -> "Layer":
        from terravane.layers.aether import added_layer

        return added_layer(world, plan)

    if plan.site:
        lines = [f"The new Aether is at {where}.", "", *table(list(_facts(plan))), *_notes(plan)]
    else:
        lines = [f"The Aether's pool at {where} is full again.", "", *table(list(_facts(plan)))]
    return Answer(lines, data, picture, changed=plan.world, suffix="aether")


def _kept(plan: "AetherPlan") -> dict[str, int]:
    return {claim.name.lower(): tiles for claim, tiles in plan.cost.kept.items() if tiles}


def _facts(plan: "AetherPlan") -> Iterator[list[str]]:
    cost, layout = plan.cost, plan.world.layout
    shimmer = f"{counted(plan.shimmer, 'tile')} of shimmer"
    if plan.extra_pools:
        shimmer += f", counting {counted(plan.extra_pools, 'Celebrationmk10 pool')} below"
    if plan.site:
        zone = f"in zone {plan.zone}" if plan.zone else "outside the game's zones"
        trees = counted(plan.gem_trees, "gem tree")
        yield ["Built", f"a {plan.site.variant} cavern {zone}, with {trees} and {shimmer}"]
    else:
        yield ["Added", shimmer]
    yield ["Changed", counted(cost.tiles, "tile")]
    losses = {
        "ore and gems": cost.ore,
        "liquid": cost.liquid,
        "pots, plants and rubble": cost.scenery,
    }
    if lost := [f"{counted(tiles, 'tile')} of {what}" for what, tiles in losses.items() if tiles]:
        yield ["Lost", "; ".join(lost)]
    for claim, tiles in _kept(plan).items():
        yield ["Kept", f"{counted(tiles, 'tile')} of {_KEPT[claim]}, in pockets"]
    for chest in cost.chests:
        yield ["Kept", f"the chest at {layout.position(chest.x, chest.y)}, with its items"]


def _notes(plan: "AetherPlan") -> Iterator[str]:
    yield ""
    if plan.plugged:
        yield f"The corridor is plugged to the {listed(plan.plugged)}, where liquid would run in."
    if plan.near_evil_stone:
        yield "Ebonstone or Crimstone was near, so the game would not have chosen this place."
    yield f"The shape is that of Terraria {plan.game}, from random seed {plan.random_seed}."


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
