"""Digging and lining trenches until nothing can live in their three tiles of width."""

from collections.abc import Iterable, Sequence

import numpy as np

from terravane.defence.barriers import site
from terravane.defence.barriers.stakes import Stakes
from terravane.defence.barriers.trenches import FIRST, LAST, MIDDLE, WIDTH, Stretch, Trench
from terravane.defence.reach import squares
from terravane.defence.reach.squares import Bits
from terravane.defence.reach.survey import WINDOW_MARGIN, Survey
from terravane.defence.reach.threat import Threat
from terravane.game.biomes import Biome
from terravane.game.digging import BLAST_RADIUS, TILES_PER_BOMB, blast_proof
from terravane.game.ids import AIR, Block, id_table
from terravane.game.misc import TileSet
from terravane.spread.cells import EDGE, Trait
from terravane.world.area import Area, Box, Coordinates, Mask
from terravane.world.objects import remove_objects
from terravane.world.tiles import Draft

Cells = tuple[Coordinates, Coordinates]

_TALLEST_CLUTTER = 3
_LOOKED_AROUND = 16
_BLAST = slice(-BLAST_RADIUS, BLAST_RADIUS + 1)
_PARTS_AT_ONCE = 4  # Of a slanting stretch, whose whole box would be mostly far from it.


class Digger:
    """The work on some rings. `inside` is what they enclose, to their middle lines."""

    def __init__(
        self, threat: Threat, stakes: Stakes, trenches: list[Trench], inside: Area, lining: int
    ) -> None:
        self._threat, self._rules, self._stakes = threat, threat.rules, stakes
        self._trenches, self._inside, self._lining = trenches, inside, lining
        self._under_sand: list[Area] = []

    def dig(self, draft: Draft) -> None:
        """Digs, and places the lining that is known so far."""
        xs, ys = _cells(self._trenches, (t.dug[:, None] & t.diggable for t in self._trenches))
        self._hold_up_sand(draft)
        _change(draft, xs, ys, AIR, self._lining)
        self._place(draft, self._trenches)

    def blast(self, draft: Draft) -> None:
        """Widens what is to be dug as bombs would, each a few tiles on from the last."""
        spots = [
            (int(trench.xs[along, MIDDLE]), int(trench.ys[along, MIDDLE]))
            for trench in self._trenches
            for along in bomb_spots(trench)
        ]
        offsets = np.argwhere(np.hypot(*np.ogrid[_BLAST, _BLAST]) < BLAST_RADIUS) - BLAST_RADIUS
        xs, ys = (np.reshape(spots, (-1, 1, 2)) + offsets).reshape(-1, 2).T.astype(np.int32)
        blocks = draft.at_each(xs, ys)["block"]
        broken = ~id_table(blast_proof(hardmode=self._threat.world.hardmode))[blocks]
        draft.set_each(xs[broken], ys[broken], block=AIR)
        self._place(draft, self._trenches)

    def tighten(self, draft: Draft, stretches: Sequence[Stretch]) -> list[Box]:
        """Lines until nothing lives in the trenches. Returns where that could not be done."""
        spreads = draft.box.grown(-EDGE)
        windows = [
            Box.enclosing(box.within(spreads) for box in boxes[first : first + _PARTS_AT_ONCE])
            for stretch in stretches
            for boxes in [[part.box for part in stretch.parts if part.box.overlaps(spreads)]]
            for first in range(0, len(boxes), _PARTS_AT_ONCE)
        ]
        return [snag for window in windows for snag in self._tighten_in(draft, window)]

    def hold_back_liquid(self, draft: Draft) -> None:
        """Walls off each pool where it touches what was dug, and bails out the rest."""
        xs, ys = _cells(self._trenches, (t.dug[:, None] & t.may_fill for t in self._trenches))
        is_open = self._rules.each(draft.at_each(xs, ys), Trait.OPEN)
        xs, ys = xs[is_open], ys[is_open]
        draft.set_each(xs, ys, liquid_amount=0)
        for dx, dy in ((-1, 0), (1, 0), (0, -1)):
            beside = draft.at_each(xs + dx, ys + dy)
            wet, fills = beside["liquid_amount"] > 0, self._rules.each(beside, Trait.FRAGILE)
            fills &= ~site.among(beside, "never_disturbed")
            wall_xs, wall_ys = (xs + dx * fills)[wet], (ys + dy * fills)[wet]
            _change(
                draft,
                wall_xs.astype(np.int32),
                wall_ys.astype(np.int32),
                self._lining,
                self._lining,
            )

    def _tighten_in(self, draft: Draft, box: Box) -> list[Box]:
        around = box.grown(_LOOKED_AROUND)
        trenches = [trench for trench in self._trenches if trench.box.overlaps(box)]
        in_sight = [t for t in self._trenches if t.box.overlaps(around.grown(WINDOW_MARGIN))]
        while True:
            survey = self._threat.survey(
                draft, around, self._left_standing(draft, in_sight), wary=True
            )
            near = (trench.box.within(survey.window) for trench in self._trenches)
            band = survey.pack(Area.union(Area.of_box(part) for part in near if not part.is_empty))
            living, falls = self._living(survey, band)
            living &= band & survey.pack(Area.of_box(box))
            if not living.any():
                return []
            before = _lined(trenches)
            falling = Area.of_cells(*squares.cells_of(falls & living, survey.window))
            # One block where it comes in stops a fall, however long.
            self._line_under_sand(falling.without(Area(falling.box.moved(0, 1), falling.mask)))
            self._line_against(survey, trenches, box, living & ~falls)
            placed = self._place(draft, trenches)
            if not placed and before == _lined(trenches):
                xs, ys = squares.cells_of(living, survey.window)
                return [Box.around(x, y) for x, y in zip(xs.tolist(), ys.tolist(), strict=True)]

    def _living(self, survey: Survey, band: Bits) -> tuple[Bits, Bits]:
        """All that is reached if all on the infection's side is lost, and where sand falls then."""
        inside = survey.pack(self._inside)
        infected, clean = (inside, ~inside) if self._stakes.contains else (~inside, inside)
        living, falls = np.zeros_like(band), np.zeros_like(band)
        biomes = self._stakes.biomes
        # The two evils spread alike.
        for biome in {biome is Biome.HALLOW: biome for biome in biomes}.values():
            ways = survey.ways(biome)
            sources = np.bitwise_or.reduce([self._threat.seeds(survey, each) for each in biomes])
            lost = (ways.takeable | ways.creeps_lower & survey.rim) & infected & ~band
            reached = survey.reach(biome, lost | sources & (infected | band), clean & ~band)
            living |= reached.tiles
            falls |= reached.falls
        return living, falls & survey[Trait.OPEN]

    def _line_against(self, survey: Survey, trenches: list[Trench], box: Box, living: Bits) -> None:
        def over(trench: Trench, bits: Bits) -> Mask:
            part = trench.box.within(box)
            mask: Mask = trench.oriented(
                Area(part, survey.unpack(bits, part)).mask_over(trench.box)
            )
            return mask

        wild = living & survey.jungle.thorns
        found = [over(trench, living) for trench in trenches]
        before = _lined(trenches)
        # What lives in a corner mostly comes along one trench, and needs no lining in the other.
        for corner in (WIDTH, 0):
            for trench, mask in zip(trenches, found, strict=True):
                along = np.zeros_like(mask)
                along[corner : len(mask) - corner] = mask[corner : len(mask) - corner]
                if along.any():
                    trench.line_against(along, along & over(trench, wild))
            if _lined(trenches) > before:
                return
        for trench, mask in zip(trenches, found, strict=True):  # A plug is the last resort.
            trench.line(MIDDLE, mask[:, MIDDLE])

    def _hold_up_sand(self, draft: Draft) -> None:
        xs, ys = self._hollow()
        places = np.sort(xs * draft.height + ys)
        above_it = xs * draft.height + ys - 1
        bears = places[np.searchsorted(places, above_it).clip(max=len(places) - 1)] != above_it
        unsafe = np.zeros_like(bears)
        for height in range(1, _TALLEST_CLUTTER + 2):
            above = draft.at_each(xs[bears], ys[bears] - height)
            unsafe[bears] = site.among(above, "falling")
            bears[bears] = site.is_clutter(above)
        self._line_under_sand(Area.of_cells(xs[unsafe], ys[unsafe]))

    def _line_under_sand(self, tiles: Area) -> None:
        """In a corner, that is the tunnel's ceiling and no plug in the shaft."""
        self._under_sand.append(tiles)
        for trench in sorted(self._trenches, key=lambda trench: trench.vertical):
            if tiles.within(trench.box).size:
                where = trench.oriented(tiles.mask_over(trench.box))
                for layer in (FIRST, LAST, MIDDLE):
                    trench.line(layer, where[:, layer])
                tiles = tiles.without(Area.of_box(trench.box))

    def _place(self, draft: Draft, trenches: list[Trench]) -> bool:
        xs, ys = _cells(trenches, (trench.lined & trench.may_fill for trench in trenches))
        records = draft.at_each(xs, ys)
        wanted = self._rules.each(records, Trait.FRAGILE) | site.is_ground(self._rules, records)
        wanted |= site.among(records, "falling") | site.is_clutter(records)
        # Sand falls past a rope or a stalactite.
        for tiles in self._under_sand:
            wanted |= self._rules.each(records, Trait.OPEN) & tiles.holds_each(xs, ys)
        _change(draft, xs[wanted], ys[wanted], self._lining, self._lining)
        return bool(wanted.any())

    def _hollow(self) -> Cells:
        return _cells(self._trenches, (np.tile(t.dug[:, None], WIDTH) for t in self._trenches))

    def _left_standing(self, draft: Draft, trenches: list[Trench]) -> Cells:
        """A build leaves wood, bricks and ropes where they are, but somebody digging may not."""
        xs, ys = _cells(trenches, (trench.dug[:, None] & ~trench.lined for trench in trenches))
        standing = ~self._rules.each(draft.at_each(xs, ys), Trait.FRAGILE)
        xs, ys = xs[standing], ys[standing]
        # A corner belongs to two trenches, and either may have lined it.
        bare = ~Area.of_cells(*_cells(trenches, (t.lined for t in trenches))).holds_each(xs, ys)
        return xs[bare], ys[bare]


def bomb_spots(trench: Trench, span: slice = np.s_[:]) -> list[int]:
    """Where along a trench the bombs go off."""
    spots: list[int] = []
    for along in np.arange(len(trench.dug))[span][(trench.dug & trench.diggable.any(axis=1))[span]]:
        if not spots or along > spots[-1] + TILES_PER_BOMB // 2:
            spots.append(min(int(along) + TILES_PER_BOMB // 2, len(trench.dug) - 2))
    return spots


def _lined(trenches: list[Trench]) -> int:
    return sum(int(trench.lined.sum()) for trench in trenches)


def _cells(trenches: list[Trench], masks: Iterable[Mask]) -> Cells:
    pairs = zip(trenches, masks, strict=True)
    xs, ys = np.concatenate([(trench.xs[mask], trench.ys[mask]) for trench, mask in pairs], 1)
    return xs, ys


def _change(draft: Draft, xs: Coordinates, ys: Coordinates, block: int, material: int) -> None:
    """Digs or places blocks, and clears away what they held or displace."""
    if not len(xs):
        return
    held = Block.having("solid")[draft.at_each(xs, ys)["block"]]
    loose = [(xs, ys), (xs[held], ys[held] - 1)]
    for dx, dy in ((0, 1), (-1, 0), (1, 0)):
        beside = xs[held] + dx, ys[held] + dy
        attached: list[TileSet] = ["clinging", "hanging"] if dy else ["clinging"]
        clings = site.among(draft.at_each(*beside), *attached)
        loose.append((beside[0][clings], beside[1][clings]))
    loose_xs, loose_ys = np.concatenate(loose, axis=1)
    clutter = site.is_clutter(draft.at_each(loose_xs, loose_ys))
    _clear_away(draft, loose_xs[clutter], loose_ys[clutter], material)
    draft.set_each(xs, ys, block=AIR)
    if block != AIR:
        draft.set_each(xs, ys, block=block, liquid_amount=0)


def _clear_away(draft: Draft, xs: Coordinates, ys: Coordinates, material: int) -> None:
    """Removes objects whole, with the vine under and the stalk above them."""
    while len(xs):
        xs, ys = remove_objects(draft, xs, ys)
        above, below = draft.at_each(xs, ys - 1), draft.at_each(xs, ys + 1)
        under_sand = site.among(above, "falling")
        draft.set_each(xs[under_sand], ys[under_sand], block=material, liquid_amount=0)
        up, down = site.among(above, "stalks"), site.among(below, "hanging")
        xs, ys = np.concatenate([(xs[up], ys[up] - 1), (xs[down], ys[down] + 1)], axis=1)
