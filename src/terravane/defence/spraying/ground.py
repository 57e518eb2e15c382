"""What it costs to dig a shaft at each place, and where nobody may."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from terravane.cores import on_both_cores
from terravane.defence.spraying.passes import SHAFT_WIDTH
from terravane.defence.spraying.targets import TileList
from terravane.game.aether_tables import block_groups
from terravane.game.digging import CLEAR_OF_SHIMMER
from terravane.game.ids import AIR, NO_WALL, Liquid, id_table, tile_set
from terravane.game.units import OUT_OF_REACH
from terravane.world.area import Box, Mask, dilate
from terravane.world.builds import is_scenery, looks_built
from terravane.world.flood import flood, regions
from terravane.world.places import ground_rows
from terravane.world.tile import Records, is_solid
from terravane.world.world import World

BAND = 8  # The ground is priced in bands of this many rows: a 64-bit word of one-byte prices.
BLOCK = 4  # The price of digging a block. Every other price is a share or a multiple of it.
FORBIDDEN = 0x7FFF
BARRED = 1e7  # Where prices are added up. Their sums are exact, and so the same on every machine.

_CLEAR_OF_BUILDS = 1
_WIDEST_MOUTH = 6
_ROUND_THE_SPAWN = 60
# A band's prices must add up within a byte.
_HARD_GOING = 31
_LIQUIDS = {Liquid.WATER: 1, Liquid.HONEY: BLOCK, Liquid.LAVA: 2 * BLOCK}
_PRICE, _SOLID, _NOT_NATURAL = 0x3F, 0x40, 0x80
_COLUMNS_AT_ONCE = 128
_SUM_OF_BYTES = np.uint64(0x0101010101010101)  # Multiplying by it leaves that in the top byte.


class Underground:
    """Its arrays are `[x, band]`. Only the `columns` that a route could use are looked at."""

    def __init__(self, world: World, columns: Mask) -> None:
        self.tiles = tiles = world.tiles
        palette = tiles.palette
        self.solid = is_solid(palette)
        # One look at the grid gives all three.
        self._marks = _prices(palette)
        self._marks[self.solid] |= _SOLID
        self._marks[self.solid & ~_is_natural(palette)] |= _NOT_NATURAL
        self._guarded = looks_built(palette) | _is_object(palette)

        self.shimmer = TileList(*tiles.find(palette["liquid"] == Liquid.SHIMMER))
        self._world, self._ground_rows = world, ground_rows(world)
        self._survey_all(columns)
        self.outside = self._open_air(~self.solid & (palette["wall"] == NO_WALL))

    def _survey_all(self, columns: Mask) -> None:
        tiles = self.tiles
        # Of one column, as a tunnel crosses it.
        self.tunnel_price = np.full((tiles.width, -(-tiles.height // BAND)), FORBIDDEN, np.uint16)
        reach = tiles.box.grown(-OUT_OF_REACH)
        bands = slice(-(-reach.top // BAND), reach.bottom // BAND)
        rows = reach._replace(top=BAND * bands.start, bottom=BAND * bands.stop)
        strips = [] if rows.is_empty else rows.strips(_COLUMNS_AT_ONCE * rows.height)
        on_both_cores(self._survey, (box for box in strips if columns[box.slices[0]].any()))
        self._keep_clear_of_shimmer()

        # Of the columns x and x + 1.
        self.price = self.tunnel_price.copy()
        self.price[:-1] += self.tunnel_price[1:]
        np.minimum(self.price, FORBIDDEN, out=self.price)

    def forbid(self, boxes: Iterable[Box], sparing: Iterable[Box]) -> None:
        """No shaft will touch them, but those that are spared."""
        spared = [(cells, self.price[cells].copy()) for cells in map(_bands_of, sparing)]
        for box in boxes:
            self.price[_bands_of(box._replace(left=box.left - SHAFT_WIDTH + 1))] = FORBIDDEN
        for cells, prices in spared:
            self.price[cells] = prices

    def mouth(self, x: int, band: int) -> int:
        """The row at which a shaft from the open air begins: an old one, from its top."""
        sides = (
            slice(max(x - _WIDEST_MOUTH, 0), x + 1),
            slice(x + 1, x + SHAFT_WIDTH + _WIDEST_MOUTH),
        )
        level = max(int(self._ground_rows[side].min()) for side in sides)
        while BAND * band > level and self.outside[x, band - 1]:
            band -= 1
        return BAND * band + BAND - 1

    def look_further(self) -> None:
        """At every column. A way in may then start under a roof, if the sky's air gets there."""
        self._survey_all(np.ones(self.tiles.width, np.bool_))
        self.outside = self._open_air(~self.solid)

    def forbid_the_enclosed(self) -> None:
        """All that builds cut off from the open air."""
        for cells in regions(self.price < FORBIDDEN):
            if not self.outside[cells].any():
                self.price[cells] = FORBIDDEN

    def lengthening(self, shaft: Box) -> NDArray[np.float64]:
        """The price of taking a shaft on to each band."""
        column = self.price[shaft.left]
        prices = np.where(column < FORBIDDEN, column, BARRED)
        top, end = shaft.top // BAND, -(-shaft.bottom // BAND)
        above, below = prices[:top][::-1].cumsum()[::-1], prices[end:].cumsum()
        return np.concatenate([above, np.zeros(end - top), below])

    def _survey(self, box: Box) -> None:
        """A player can pass through open air anywhere, so only blocks are ever in the way."""
        tiles = self.tiles
        around = box.grown(_CLEAR_OF_BUILDS)
        guarded = dilate(tiles.look_up(self._guarded, around), _CLEAR_OF_BUILDS)
        marks = tiles.look_up(self._marks, box)
        stays = (marks >= _NOT_NATURAL) | (marks >= _SOLID) & guarded[box.slices_in(around)]
        prices = (marks & _PRICE).view(np.uint64) * _SUM_OF_BYTES >> np.uint64(56)
        prices[stays.view(np.uint64) != 0] = FORBIDDEN
        self.tunnel_price[box.left : box.right, box.top // BAND : box.bottom // BAND] = prices

    def _keep_clear_of_shimmer(self) -> None:
        xs, ys = self.shimmer
        near = np.zeros(self.tunnel_price.shape, np.bool_)
        for dy in (*range(-CLEAR_OF_SHIMMER, CLEAR_OF_SHIMMER, BAND), CLEAR_OF_SHIMMER):
            near[xs, np.clip((ys + dy) // BAND, 0, near.shape[1] - 1)] = True
        # One more, since a Compass reading leaves a shaft's side open.
        self.tunnel_price[dilate(near, CLEAR_OF_SHIMMER + 1, axis=0)] = FORBIDDEN

    def _open_air(self, passable: Mask) -> Mask:
        """Where a player gets to without digging: all that is open to the sky."""
        world = self._world
        sky = Box(0, 0, world.width, int(world.layout.surface) + BAND)
        outside = np.zeros(self.price.shape, np.bool_)
        _, clear = self._clear_bands(passable, sky)
        xs, ys = flood(np.pad(clear, ((0, 0), (1, 0)), constant_values=True), 0, 0)
        outside[xs[ys > 0], ys[ys > 0] - 1] = True
        outside &= self.price < FORBIDDEN
        if not outside.any():  # The world has no sky, and its people live round the spawn.
            spawn = Box.around(world.header["spawn_x"], world.header["spawn_y"], _ROUND_THE_SPAWN)
            bands, clear = self._clear_bands(~self.solid, spawn)
            outside[bands.slices] = clear & (self.price[bands.slices] < FORBIDDEN)
        return outside

    def _clear_bands(self, passable: Mask, box: Box) -> tuple[Box, Mask]:
        """The whole bands of a box, and in which of them a shaft's two columns are passable."""
        left, top, right, bottom = box.within(self.tiles.box)
        bands = Box(left, top // BAND, right, bottom // BAND)
        rows = Box(left, BAND * bands.top, right, BAND * bands.bottom)
        clear = self.tiles.look_up(~passable, rows).view(np.uint64) == 0
        clear[:-1] &= clear[1:].copy()
        return bands, clear


def _bands_of(box: Box) -> tuple[slice, slice]:
    return np.s_[max(box.left, 0) : box.right, max(box.top, 0) // BAND : -(-box.bottom // BAND)]


def _is_natural(records: Records) -> Mask:
    natural = id_table([*tile_set("wild_ground"), *tile_set("hard_going")])
    natural |= block_groups("terrain", "ores")
    found: Mask = natural[records["block"]] | is_scenery(records)
    return found


def _is_object(records: Records) -> Mask:
    """Chests, altars, furniture and the like, which the blocks round them may hold up."""
    harmless = block_groups("trail") | id_table([AIR, *tile_set("needs_no_support")])
    objects: Mask = ~(is_solid(records) | _is_natural(records) | harmless[records["block"]])
    return objects


def _prices(records: Records) -> NDArray[np.uint8]:
    prices = np.zeros(len(records), np.uint8)
    for liquid, price in _LIQUIDS.items():
        prices[records["liquid"] == liquid] = price
    prices[is_solid(records)] = BLOCK
    prices[id_table(tile_set("hard_going"))[records["block"]]] = _HARD_GOING
    return prices
