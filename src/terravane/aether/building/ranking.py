"""Which of thousands of sites would do a played world the least harm."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from terravane.aether.building.survey import MARGIN, Claim, Surveyor
from terravane.aether.finding.find import biome_rows
from terravane.aether.finding.shell import POOL_SQUASH, SHELL_SQUASH_ABOVE, SHELL_SQUASH_BELOW
from terravane.aether.finding.sites import WORLD_BORDER, Site
from terravane.game.ids import Block, id_table
from terravane.world.area import Box
from terravane.world.world import World

# What it costs to leave one tile of each claim walled in; in the hollow it is in the way as well.
_HARM = {Claim.GENERATED: 1, Claim.MODDED: 3, Claim.TRAIL: 10, Claim.BUILT: 100}
_CHEST_HARM = 100
_HOLLOW_FACTOR = 10
_BANDS = (0.0, 0.35, 0.6, 0.8, 0.92, 1.0)  # Half an egg as a stack of boxes, by share of height.
_ROWS_TO_SPARE = 5

Numbers = NDArray[np.int64]


def usable_rows(world: World) -> range:
    """Where a centre makes a biome that works, with some rows to spare."""
    rows = biome_rows(world.layout)
    return range(rows.start + _ROWS_TO_SPARE + 1, rows.stop - _ROWS_TO_SPARE + 1)


def inside_border(world: World, site: Site) -> bool:
    return site.square.within(world.tiles.box.grown(-WORLD_BORDER)) == site.square


def is_evil_stone(world: World) -> NDArray[np.bool_]:
    """For each record: whether one such tile in a site's square makes the game pass it over."""
    evil: NDArray[np.bool_] = id_table([Block.EBONSTONE, Block.CRIMSTONE])[
        world.tiles.palette["block"]
    ]
    return evil


def rank_sites(
    surveyor: Surveyor, sites: Sequence[Site], *, shun_evil: bool = True
) -> list[tuple[Site, int]]:
    """The sites that the game would accept and that spare every landmark, least harmful first.

    Each comes with the number of tiles of a player's that it might enclose. Among equals the
    game's order holds.
    """
    world = surveyor.world
    if not sites:
        return []
    x, y, radius, dome, squash, pool, corridor = np.array(
        [
            (s.x, s.y, s.radius, s.dome_radius, s.dome_squash, s.pool_radius, s.corridor_height)
            for s in sites
        ]
    ).T
    rows = usable_rows(world)
    inland = world.tiles.box.grown(-WORLD_BORDER)
    fits = inland.holds_each(x - radius, y - radius) & inland.holds_each(x + radius, y + radius)
    fits &= (rows.start <= y) & (y < rows.stop)
    if not fits.any():
        return []
    centers = Box.of_cells(x, y)
    region = centers.grown(int(radius.max()) + MARGIN + 1).within(world.tiles.box)
    x, y = x - region.left, y - region.top

    if shun_evil:
        evil = world.tiles.look_up(is_evil_stone(world), region)
        fits &= _Sums(evil).within(x, radius, y - radius, y + radius + 1) == 0

    def in_shell(sums: _Sums) -> Numbers:
        total = np.zeros(len(sites), np.int64)
        above, below = radius / SHELL_SQUASH_ABOVE + MARGIN, radius / SHELL_SQUASH_BELOW + MARGIN
        for near, far in pairwise(_BANDS):
            reach = radius * (1 - near**2) ** 0.5 + MARGIN
            total += sums.within(x, reach, y - far * above, y - near * above)
            total += sums.within(x, reach, y + near * below, y + far * below + (far == 1))
        return total

    claims = surveyor.claims(region)
    fits &= in_shell(_Sums(claims == Claim.LANDMARK)) == 0
    built = in_shell(_Sums(claims == Claim.BUILT))
    harm_of_tile = np.array([_HARM.get(claim, 0) for claim in Claim], np.uint8)[claims]
    for chest in world.chests:
        if region.holds(chest.x, chest.y):
            harm_of_tile[chest.x - region.left, chest.y - region.top] = _CHEST_HARM
    harms = _Sums(harm_of_tile)
    rim = 2 * MARGIN + 1
    fits &= harms.within(x, pool + rim, y - rim, y + pool / POOL_SQUASH + rim + 1) == 0
    in_hollow = harms.within(x, radius, y - corridor - MARGIN, y + MARGIN)
    in_hollow += harms.within(x, dome, y - dome / squash - MARGIN, y - corridor - MARGIN)
    harm = in_shell(harms) + _HOLLOW_FACTOR * in_hollow
    order = np.argsort(harm, kind="stable")
    return [(sites[number], int(built[number])) for number in order[fits[order]].tolist()]


class _Sums:
    """A summed-area table: the total of a plane over many boxes at once."""

    def __init__(self, plane: NDArray[np.bool_ | np.uint8]) -> None:
        self._table = np.zeros((plane.shape[0] + 1, plane.shape[1] + 1), np.int32)
        if plane.any():
            np.cumsum(plane, 1, np.int32, out=self._table[1:, 1:])
            for before, column in pairwise(self._table):  # NumPy is slow at this across columns.
                column += before

    def within(
        self,
        x: NDArray[np.float64],
        reach: NDArray[np.float64],
        top: NDArray[np.float64],
        bottom: NDArray[np.float64],
    ) -> Numbers:
        """Over the columns within `reach` of `x`, from row `top` to just before `bottom`."""
        table = self._table
        left, right = np.clip([x - reach, x + reach + 1], 0, len(table) - 1).astype(np.intp)
        top, bottom = np.clip([top, bottom], 0, table.shape[1] - 1).astype(np.intp)
        total = table[right, bottom] - table[left, bottom] - table[right, top] + table[left, top]
        return np.asarray(total, np.int64)
