"""Where a biome can ever get to, if nobody digs or builds. It errs on the side of too far."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from terravane.defence.reach import closure_kernel, squares
from terravane.defence.reach.squares import Bits
from terravane.game.biomes import EVILS, Biome
from terravane.game.ids import Block
from terravane.spread.cells import EDGE, KINDS, STRIP, Trait, UpdateZone
from terravane.spread.processes.ground_kernel import CellGrid
from terravane.spread.processes.sand_kernel import Overhangs
from terravane.spread.rules import Rules, spreads, taken_by
from terravane.world.area import Area, Box, Coordinates, Mask, dilate
from terravane.world.tile import TileFlag, has_flag
from terravane.world.tiles import TileView

# A window's rim acts as the world's edge does, and a vine can start this far outside a place.
WINDOW_MARGIN = EDGE + 18
_THORNS_RISE = 6
_CLEANSED_SQUARES = 2
_VEIN_SQUARES = 5  # Ore starts within 10 tiles of jungle grass, and creeps on until it is crowded.
_LANES = 4
_ROWS_AT_ONCE = 64


class Ways(NamedTuple):
    """How one thing spreads."""

    takeable: Bits  # From three tiles away.
    creeps_upper: Bits  # From grass beside it in the upper zone.
    creeps_lower: Bits
    living: Bits  # Where grass or a carrier may be.
    upper_rows: Mask
    thorn_rows: Mask  # Where its grass grows thorns.
    infects: bool  # False for plain jungle grass, which only creeps and grows thorns.
    under_sunflowers: int  # The traits of the blocks that it creeps onto even there.
    shielded: Bits  # What it could take but for a sunflower or Chlorophyte.


class Reached(NamedTuple):
    tiles: Bits
    vines: Bits
    thorns: Bits
    falls: Bits  # Hanging sand, and its way down.


class Survey:
    """A window on some tiles, sorted into the sets that the rules speak of.

    The tiles of `doomed` count as what may be empty one day. A `wary` survey counts on no
    sunflower or Chlorophyte, and allows for jungle grass that creeps in from beyond the window.
    """

    def __init__(
        self,
        rules: Rules,
        tiles: TileView,
        around: Box | None,
        doomed: tuple[Coordinates, Coordinates],
        *,
        wary: bool = False,
    ) -> None:
        self.rules, self._wary = rules, wary
        wanted = (around or tiles.box).grown(WINDOW_MARGIN).within(tiles.box)
        wanted = _up_to_the_sand(rules, tiles, wanted)
        self.window = squares.tiles_of(squares.covering(wanted)).within(tiles.box)
        self._strips = rules.kinds.cells_in_strips(tiles, self.window)
        # A newer game's block may be one that is cut away, or one that carries infection.
        blocks = tiles.palette["block"]
        unknown = tiles.find(Block.unknown[blocks], self.window)
        self.unknown = self.pack(Area.of_cells(*unknown))
        sunflowers = tiles.find((blocks == Block.SUNFLOWER) & wary, self.window)
        gone = np.concatenate([doomed, unknown, sunflowers], axis=1)
        xs, ys = gone[:, self.window.holds_each(*gone)]
        strips, rows = np.divmod(ys - self.window.top, STRIP)
        self._strips[strips, xs - self.window.left, rows] = rules.kinds.OTHER_FRAGILE
        self._ground = CellGrid(self._strips, self.window.height, rules)
        overhangs = Overhangs(self._ground)
        self._ground.start([overhangs])
        self._ground.stop()
        self.inner = self.pack(Area.of_box(self.window.grown(-EDGE).within(self.window)))
        # The stacks that can fall, and those of them that have sand.
        self._loose, self._loose_sand = np.zeros((2, *self.inner.shape), np.uint16)
        overhangs.mark(self._loose, self._loose_sand)
        self._ways: dict[bool, Ways] = {}

        self._rows = np.arange(self.window.top, self.window.bottom)
        self._updated = rules.rates()[:, self.window.top : self.window.bottom] > 0
        traits = [
            *map(spreads, Biome),
            taken_by(Biome.HALLOW),
            taken_by(Biome.CORRUPTION),  # The two evils take the same blocks.
            *(Trait.OPEN, Trait.FRAGILE, Trait.GRASS, Trait.SOIL, Trait.MUDDY),
            *(Trait.CHLOROPHYTE, Trait.SEEDED),
        ]
        self._sets: dict[Trait, Bits] = {}
        for first in range(0, len(traits), _LANES):
            self._pack_traits(traits[first : first + _LANES])
        self._sets[Trait.GRASS] &= self.ground  # Nothing ever takes mushroom grass.

    def __getitem__(self, trait: Trait) -> Bits:
        return self._sets[trait]

    def pack(self, area: Area) -> Bits:
        return squares.pack(area, self.window)

    def unpack(self, bits: Bits, box: Box) -> Mask:
        return squares.unpack(bits, self.window, box)

    def sources(self, biome: Biome) -> Bits:
        return self[spreads(biome)] & self.inner

    @cached_property
    def rim(self) -> Bits:
        """The outermost tiles that spread, where the world goes on beyond them."""
        left, top, right, bottom = self.window
        within = self.window.grown(-EDGE - self.rules.tables.spread.reach)
        layout = self.rules.layout
        core = Box(
            within.left if left else 0,
            within.top if top else 0,
            within.right if right < layout.width else right,
            within.bottom if bottom < layout.height else bottom,
        )
        return self.inner & ~self.pack(Area.of_box(core.within(self.window)))

    @cached_property
    def any_source(self) -> Bits:
        hallow, corruption, crimson = (self[spreads(biome)] for biome in Biome)
        return hallow | corruption | crimson

    @cached_property
    def ground(self) -> Bits:
        """The solid blocks that are infected or could be."""
        taken = self[taken_by(Biome.HALLOW)] | self[taken_by(Biome.CORRUPTION)]
        return (taken | self.any_source | self[Trait.SOIL]) & ~self[Trait.OPEN]

    def reach(self, biome: Biome, seeds: Bits, stops: Bits, also: Bits | None = None) -> Reached:
        """All that `seeds` lead to. `stops` lead nowhere; `also` can be taken too."""
        ways = self.ways(biome)
        if also is not None:
            ways = ways._replace(takeable=ways.takeable | also & self.inner)
        return self._close(ways, seeds, stops)

    def ways(self, biome: Biome) -> Ways:
        evil = biome in EVILS
        if evil not in self._ways:
            self._ways[evil] = self._evil_ways() if evil else self._hallow_ways()
        return self._ways[evil]

    @cached_property
    def jungle(self) -> Reached:
        """Where jungle grass and its thorns are, or can grow."""
        # Chlorophyte turns dirt into mud.
        mud = self._exposed & self[Trait.SOIL] & (self[Trait.MUDDY] | self._cleansed)
        grass: Bits = self[Trait.GRASS] & (self[Trait.MUDDY] | self._cleansed)
        none = np.zeros_like(mud)
        upper, lower = self._updated
        anywhere = Trait.SOIL | Trait.GRASS
        ways = Ways(none, mud, mud, mud | grass, upper, lower, False, anywhere, none)
        return self._close(ways, grass | mud & self.rim if self._wary else grass, none)

    def _hallow_ways(self) -> Ways:
        takeable = self[taken_by(Biome.HALLOW)] | self._turf | self._cleansed & self.any_source
        no_rows = np.zeros(len(self._rows), np.bool_)
        ways = self._guarded_ways(takeable, self._turf, np.zeros_like(takeable), no_rows, guards=0)
        return ways._replace(under_sunflowers=Trait.MOWED)

    def _evil_ways(self) -> Ways:
        soil = self._exposed & self[Trait.SOIL]
        takeable = self[taken_by(Biome.CORRUPTION)] | self._turf | self.jungle.tiles
        takeable |= soil & self[Trait.MUDDY]
        takeable |= self._cleansed & self.any_source & ~self[spreads(Biome.HALLOW)]
        upper = self._updated[UpdateZone.UPPER]
        thorn_rows = np.convolve(upper, np.ones(1 + _THORNS_RISE))[: len(upper)] > 0
        guards = len(self.rules.stopped_by_chlorophyte) - 1
        return self._guarded_ways(takeable, soil | self._turf, soil, thorn_rows, guards=guards)

    def _guarded_ways(
        self, takeable: Bits, upper: Bits, lower: Bits, thorn_rows: Mask, *, guards: int
    ) -> Ways:
        takeable = (takeable | self.unknown) & self.inner
        shielded = takeable.copy()
        closure_kernel.spare_the_guarded(self._ground, takeable, 0 if self._wary else guards)
        # No guard helps hanging sand, which also falls when its neighbour is converted.
        takeable |= self._loose_sand & ~self.any_source & self.inner
        living = self[Trait.GRASS] | self[Trait.SOIL] | self[Trait.FRAGILE]
        shielded &= ~takeable
        upper_rows = self._updated[UpdateZone.UPPER]
        return Ways(takeable, upper, lower, living, upper_rows, thorn_rows, True, 0, shielded)

    @cached_property
    def _exposed(self) -> Bits:
        return squares.with_neighbours(self[Trait.OPEN] | self._loose_sand)

    @cached_property
    def _turf(self) -> Bits:
        """Dirt near the surface that has grass or can get it. It can go to any side, and back."""
        upper = self._updated[UpdateZone.UPPER]
        rows = (self._rows < self.rules.layout.surface) | upper | np.roll(upper, 1)
        dirt = (self[Trait.GRASS] | self._exposed & self[Trait.SOIL]) & ~self[Trait.MUDDY]
        return dirt & squares.of_rows(rows)

    @cached_property
    def _cleansed(self) -> Bits:
        """Where Chlorophyte, now or once grown, can make a block one that another biome takes."""
        deep = squares.of_rows(self._rows >= self.rules.chlorophyte_from_row)
        muddy = self[Trait.MUDDY] & deep
        may_grow = dilate(muddy & self[Trait.GRASS] > 0, _VEIN_SQUARES) & (
            muddy & self[Trait.SOIL] > 0
        )
        ore = self[Trait.CHLOROPHYTE] & deep > 0
        return squares.whole(dilate(ore | may_grow, _CLEANSED_SQUARES))

    def _close(self, ways: Ways, seeds: Bits, stops: Bits) -> Reached:
        closure = closure_kernel.Closure(self._ground, ways, self._loose, stops | ~self.inner)
        return Reached(*closure.grow(seeds & self.inner))

    def _pack_traits(self, traits: list[Trait]) -> None:
        lanes = np.zeros((KINDS, _LANES), np.uint16)
        for lane, trait in enumerate(traits):
            lanes[:, lane] = self.rules.having(trait)
        packed = np.zeros(
            (len(self.inner), len(self._strips) * STRIP // squares.SIDE, _LANES), np.uint16
        )
        closure_kernel.pack(
            self._strips, lanes.view(np.uint64)[:, 0], packed.view(np.uint64)[..., 0]
        )
        for lane, trait in enumerate(traits):
            self._sets[trait] = np.ascontiguousarray(packed[:, : self.inner.shape[1], lane])


def _up_to_the_sand(rules: Rules, tiles: TileView, window: Box) -> Box:
    """The window, made high enough to hold all the sand that can fall into it."""
    records = tiles.palette
    falls = rules.each(records, Trait.FALLS)
    stops = falls | ~(rules.each(records, Trait.OPEN) | has_flag(records, TileFlag.ACTUATED))
    while window.top > 0 and not window.is_empty:
        start = bottom = min(window.top + EDGE + rules.tables.spread.reach, window.bottom)
        is_open, highest = np.ones(window.width, np.bool_), start
        while bottom > 0 and is_open.any():
            strip = Box(window.left, max(bottom - _ROWS_AT_ONCE, 0), window.right, bottom)
            upwards = tiles.look_up(stops, strip)[:, ::-1]
            closed = np.flatnonzero(is_open & upwards.any(axis=1))
            rows = bottom - 1 - upwards[closed].argmax(axis=1)
            hanging = falls[tiles.grid[window.left + closed, rows]] & (rows < start - 1)
            highest = int(rows[hanging].min(initial=highest))
            is_open[closed], bottom = False, strip.top
        if highest == start:
            break
        window = window._replace(top=max(highest - WINDOW_MARGIN, 0))
    return window
