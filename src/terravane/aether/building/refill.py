"""Filling an Aether's drained pool again."""

import numpy as np

from terravane.aether.building.liquids import (
    beside_or_under,
    holds_liquid_back,
    inflow,
    pool_amounts,
)
from terravane.aether.building.survey import Surveyor
from terravane.aether.building.worksite import Worksite
from terravane.aether.finding.find import Aether
from terravane.aether.finding.shell import POOL_SQUASH, distances
from terravane.errors import RefusedError
from terravane.game.ids import AIR, Block, Liquid
from terravane.world.area import Box, Mask
from terravane.world.builds import has_house_wall, is_scenery
from terravane.world.flood import regions
from terravane.world.tiles import Draft
from terravane.world.world import World

_WIDEST_POOL = 37
_SLACK = 4  # The rim is ragged, and the generator smooths it further.
_ROOM_TO_TIDY = 30


def refill(world: World, aether: Aether) -> Draft:
    """Shimmer up to the old surface. Holes that were dug in the basin are closed with stone."""
    center, site = aether.center, aether.site
    assert center is not None
    x, y = center
    radius = (site.pool_radius if site else _WIDEST_POOL) + _SLACK
    surveyor = Surveyor(world, aether)
    work = Worksite(surveyor, world.tiles.draft(), Box.around(x, y, radius + _ROOM_TO_TIDY))
    palette = work.draft.palette
    block = work.plane(palette["block"])
    # Aetherium is what became of the shimmer that other liquids reached.
    passable = ~work.plane(holds_liquid_back(palette)) | (block == Block.SHIMMER_BLOCK)
    passable[:, : y - work.box.top] = False
    bowl = distances(work.box, x, y, POOL_SQUASH) < radius
    basin = np.zeros_like(bowl)
    if hollows := regions(passable & bowl):
        basin[max(hollows, key=lambda cells: len(cells[0]))] = True
    if not basin.any():
        raise RefusedError(
            "The Aether's basin has been filled in. Dig it out, then refill it.", at=center
        )

    def refuse_for(obstacle: Mask, problem: str) -> None:
        if obstacle.any():
            xs, ys = work.cells(obstacle)
            at = int(xs[0]), int(ys[0])
            raise RefusedError(
                f"{problem} at {world.layout.position(*at)}. Clear it in the game, then refill.",
                at=at,
            )

    loose = (block == AIR) | work.plane(is_scenery(palette))
    dry = basin & work.plane(palette["liquid"] != Liquid.SHIMMER)
    harmless = loose | np.isin(block, [Block.SHIMMER_BLOCK, Block.PLATFORMS, Block.ROPE])
    lived_in = work.plane(has_house_wall(palette))
    refuse_for(dry & (~harmless | lived_in), "Shimmer would flood something that was built")
    leaks = beside_or_under(basin) & passable & ~basin & (block != Block.SHIMMER_BLOCK)
    refuse_for(leaks & ~loose, "The basin has a hole that cannot be closed, as something is in it")

    work.petrify(leaks)
    work.set(basin & (block == Block.SHIMMER_BLOCK), block=AIR)
    work.tidy()
    xs, ys = work.cells(basin)
    tiles = work.draft.at_each(xs, ys)
    present = np.where(tiles["liquid"] == Liquid.SHIMMER, tiles["liquid_amount"], 0)
    amounts = np.maximum(pool_amounts(ys, y), present)
    work.draft.set_each(xs, ys, liquid=Liquid.SHIMMER, liquid_amount=amounts)

    top = int(ys.argmin())
    if source := inflow(work.draft, int(xs[top]), int(ys[top])):
        raise RefusedError(
            f"Liquid at {world.layout.position(*source)} would run into the pool and spoil it. "
            "Drain it or wall it off in the game, then refill.",
            at=source,
        )
    return work.draft
