"""Where a biome can ever get to, if nobody digs or builds. It errs on the side of too far."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from terravane.cores import beside
from terravane.defence.reach import sand, squares
from terravane.defence.reach.closure import Reached, Ways
from terravane.defence.reach.closure_kernel import Closure
from terravane.defence.reach.squares import Bits
from terravane.game.biomes import EVILS, Biome
from terravane.game.ids import Block
from terravane.spread.cells import EDGE, THORN_ENVELOPE, Trait, UpdateZone
from terravane.spread.rules import Rules, spreads, taken_by
from terravane.world.area import Area, Box, Coordinates, Mask, dilate
from terravane.world.tile import TileFlag, has_flag
from terravane.world.tiles import TileView

# A window's rim acts as the world's edge does, and a vine can start this far outside a place.
WINDOW_MARGIN = EDGE + 18
_THORNS_RISE = -int(THORN_ENVELOPE[:, 1].min())
_CLEANSED_SQUARES = 2
_VEIN_SQUARES = 5  # Ore starts within 10 tiles of jungle grass, and creeps on until it is crowded.
_TILE, _UNDER_IT = Box.around(0, 0), Box.around(0, 1)

_KEPT = (
    *map(spreads, Biome),
    taken_by(Biome.HALLOW),
    taken_by(Biome.CORRUPTION),  # The two evils take the same blocks.
    *(Trait.OPEN, Trait.FRAGILE, Trait.GRASS, Trait.SOIL, Trait.MUDDY, Trait.THORN, Trait.VINE),
    *(Trait.CHLOROPHYTE, Trait.SEEDED),
)
_NEEDED_ONLY_AT_FIRST = (Trait.FALLS, Trait.HOLDS_SAND, Trait.GIVES_WAY, Trait.SUNFLOWER)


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
        wanted = sand.up_to_the_sand(rules, tiles, wanted, WINDOW_MARGIN)
        self.window = squares.tiles_of(squares.covering(wanted)).within(tiles.box)
        self.inner = squares.of_box(self.window.grown(-EDGE), self.window)
        self.nothing = squares.nothing(self.window)
        self._rows = np.arange(self.window.top, self.window.bottom)
        self._updated = rules.rates()[:, self.window.top : self.window.bottom] > 0
        self._ways: dict[bool, Ways] = {}

        sets, self.actuated, self.unknown = self._sort(tiles, doomed)
        self._sets = {trait: sets[trait] for trait in _KEPT}
        self.loose = sand.loose_stacks(sets, self.actuated)
        self._sunflowers = xs, ys = squares.cells_of(sets[Trait.SUNFLOWER], self.window)
        on_a_lawn = rules.each(tiles.at_each(xs, ys + 1), Trait.MOWED)
        self._unmowed_sunflowers = xs[~on_a_lawn], ys[~on_a_lawn]

    def _sort(
        self, tiles: TileView, doomed: tuple[Coordinates, Coordinates]
    ) -> tuple[dict[Trait, Bits], Bits, Bits]:
        """The tiles with each trait, those that are actuated, and those that are unknown."""
        rules, blocks = self.rules, tiles.palette["block"]
        # A newer game's block may be one that is cut away, or one that carries infection.
        unknown = Block.unknown[blocks]
        gone = unknown | (blocks == Block.SUNFLOWER) & self._wary
        when_gone = rules.traits[rules.kinds.OTHER_FRAGILE]
        traits = np.where(gone, when_gone, rules.traits[rules.kinds.of_block[blocks]])
        wanted = {trait: traits & int(trait) != 0 for trait in _KEPT + _NEEDED_ONLY_AT_FIRST}
        wanted[Trait.GRASS] &= traits & int(Trait.GROUND) != 0  # Nothing ever takes mushroom grass.
        is_actuated = has_flag(tiles.palette, TileFlag.ACTUATED) & ~gone
        *found, actuated, unknown_tiles = squares.of_records(
            tiles, self.window, [*wanted.values(), is_actuated, unknown]
        )
        sets = dict(zip(wanted, found, strict=True))

        xs, ys = (each[self.window.holds_each(*doomed)] for each in doomed)
        if len(xs):
            emptied = squares.stamped(xs, ys, _TILE, self.window)
            spots = squares.occupied(emptied)
            for bits in (*found, actuated):
                if bits[spots].any():
                    bits[spots] &= ~emptied[spots]
            sets |= {trait: bits | emptied for trait, bits in sets.items() if trait & when_gone}
        return sets, actuated, unknown_tiles

    def __getitem__(self, trait: Trait) -> Bits:
        return self._sets[trait]

    def pack(self, area: Area) -> Bits:
        return squares.pack(area, self.window)

    def unpack(self, bits: Bits, box: Box) -> Mask:
        return squares.unpack(bits, self.window, box)

    def sources(self, biome: Biome) -> Bits:
        return self[spreads(biome)] & self.inner

    @property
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
        return self.inner & ~squares.of_box(core, self.window)

    @property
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
        return self._closure(biome, seeds, stops, also).grow()

    def reach_each(
        self, seeds: Mapping[Biome, Bits], stops: Bits, also: Bits | None = None
    ) -> dict[Biome, Reached]:
        """The same for several biomes, of which the Hallow comes last and gets the second core."""
        if Biome.HALLOW not in seeds:
            return {biome: self.reach(biome, own, stops, also) for biome, own in seeds.items()}
        hallow = beside(self._closure(Biome.HALLOW, seeds[Biome.HALLOW], stops, also).grow)
        evils = {biome: own for biome, own in seeds.items() if biome in EVILS}
        return self.reach_each(evils, stops, also) | {Biome.HALLOW: hallow()}

    def _closure(self, biome: Biome, seeds: Bits, stops: Bits, also: Bits | None) -> Closure:
        ways = self.ways(biome)
        if also is not None and also.any():
            ways = ways._replace(takeable=ways.takeable | also & self.inner)
        return Closure(self, ways, seeds, stops)

    def ways(self, biome: Biome) -> Ways:
        evil = biome in EVILS
        if evil not in self._ways:
            self._ways[evil] = self._evil_ways() if evil else self._hallow_ways()
        return self._ways[evil]

    def shielded(self, biome: Biome) -> Bits:
        """What it could take but for a sunflower or Chlorophyte."""
        return self._unguarded(biome in EVILS) & ~self.ways(biome).takeable

    @cached_property
    def jungle(self) -> Reached:
        """Where jungle grass and its thorns are, or can grow."""
        # Chlorophyte turns dirt into mud.
        muddy = self[Trait.MUDDY] | squares.whole(self._cleansed)
        mud, grass = self._bare_soil & muddy, self[Trait.GRASS] & muddy
        upper, lower = map(squares.of_rows, self._updated)
        ways = Ways(self.nothing, mud, mud, upper, lower, infects=False)
        seeds = grass | mud & self.rim if self._wary else grass
        return Closure(self, ways, seeds, self.nothing).grow()

    def _hallow_ways(self) -> Ways:
        turf = self._without(self._turf, self._unmowed_sunflowers, _UNDER_IT)
        upper = squares.of_rows(self._updated[UpdateZone.UPPER])
        return Ways(self._takeable(evil=False), turf, self.nothing, upper, 0 * upper, infects=True)

    def _evil_ways(self) -> Ways:
        soil = self._without(self._bare_soil, self._sunflowers, _UNDER_IT)
        turf = self._without(self._turf, self._sunflowers, _UNDER_IT) | soil
        upper = self._updated[UpdateZone.UPPER]
        thorny = np.convolve(upper, np.ones(1 + _THORNS_RISE))[: len(upper)] > 0
        rows = squares.of_rows(upper), squares.of_rows(thorny)
        return Ways(self._takeable(evil=True), turf, soil, *rows, infects=True)

    def _unguarded(self, evil: bool) -> Bits:
        """What could be taken from three tiles away, if nothing guarded it."""
        takeable = squares.whole(self._cleansed) & self.any_source
        if evil:
            takeable &= ~self[spreads(Biome.HALLOW)]
            takeable |= self._bare_soil & self[Trait.MUDDY]
            takeable |= self.jungle.tiles
        takeable |= self[taken_by(Biome.CORRUPTION if evil else Biome.HALLOW)]
        takeable |= self._turf
        takeable |= self.unknown
        takeable &= self.inner
        return takeable

    def _takeable(self, *, evil: bool) -> Bits:
        reach = self.rules.sunflower_reach
        by_a_sunflower = _TILE.grown(reach) if reach else _UNDER_IT
        takeable = self._without(self._unguarded(evil), self._sunflowers, by_a_sunflower)
        if evil and not self._wary and (enough := len(self.rules.stopped_by_chlorophyte) - 1):
            first, last = self.rules.chlorophyte_window
            ore = squares.cells_of(self[Trait.CHLOROPHYTE], self.window)
            takeable = self._without(takeable, ore, Box(-last, -last, 1 - first, 1 - first), enough)
        # No guard helps hanging sand, which also falls when its neighbour is converted.
        takeable |= self._loose_sand & ~self.any_source & self.inner
        return takeable

    def _without(
        self, bits: Bits, guards: tuple[Coordinates, Coordinates], around: Box, enough: int = 1
    ) -> Bits:
        """Less the tiles that lie `around` enough of the guards."""
        if not len(guards[0]):
            return bits
        return bits & ~squares.stamped(*guards, around, self.window, enough)

    @cached_property
    def _loose_sand(self) -> Bits:
        return sand.sandy_stacks(self.loose, self.ground)

    @cached_property
    def _bare_soil(self) -> Bits:
        return self[Trait.SOIL] & squares.with_neighbours(self[Trait.OPEN] | self._loose_sand)

    @property
    def _turf(self) -> Bits:
        """Dirt near the surface that has grass or can get it. It can go to any side, and back."""
        upper = self._updated[UpdateZone.UPPER]
        rows = (self._rows < self.rules.layout.surface) | upper | np.roll(upper, 1)
        dirt = (self[Trait.GRASS] | self._bare_soil) & ~self[Trait.MUDDY]
        return dirt & squares.of_rows(rows)

    @cached_property
    def _cleansed(self) -> Mask:
        """Where Chlorophyte, now or once grown, can make a block one that another biome takes."""
        deep = squares.of_rows(self._rows >= self.rules.chlorophyte_from_row)
        muddy = self[Trait.MUDDY] & deep
        by_the_jungle = dilate(muddy & self[Trait.GRASS] > 0, _VEIN_SQUARES)
        may_grow = by_the_jungle & (muddy & self[Trait.SOIL] > 0)
        ore = self[Trait.CHLOROPHYTE] & deep > 0
        return dilate(ore | may_grow, _CLEANSED_SQUARES)
