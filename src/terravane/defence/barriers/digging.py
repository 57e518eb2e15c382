"""Digging and lining trenches until nothing can live in their three tiles of width."""

import math
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from terravane.defence.barriers import materials
from terravane.defence.barriers.blocks import put_blocks
from terravane.defence.barriers.site import DigSite
from terravane.defence.barriers.stakes import Stakes
from terravane.defence.barriers.trenches import FIRST, LAST, MIDDLE, WIDTH, Stretch, Trench
from terravane.defence.leaks.findings import union
from terravane.defence.reach import squares
from terravane.defence.reach.squares import Bits
from terravane.defence.reach.survey import WINDOW_MARGIN, Survey
from terravane.defence.reach.threat import Threat
from terravane.game.biomes import Biome
from terravane.game.digging import BLAST_RADIUS, TILES_PER_BOMB, blast_proof
from terravane.game.ids import AIR, id_table
from terravane.spread.cells import EDGE, Trait
from terravane.world.area import Area, Box, Coordinates, Mask
from terravane.world.tiles import Draft

Cells = tuple[Coordinates, Coordinates]

_TALLEST_CLUTTER = 3
_LOOKED_AROUND = 16
_BLAST = slice(-BLAST_RADIUS, BLAST_RADIUS + 1)
_WORTH_A_LOOK = 200_000  # Tiles that take as long to look at as another look takes to begin.


class Digger:
    """The work on some rings. `inside` is what they enclose."""

    def __init__(
        self, threat: Threat, stakes: Stakes, band: list[Trench], inside: Area, lining: int
    ) -> None:
        self._threat, self._rules, self._stakes = threat, threat.rules, stakes
        self._band, self._inside, self._lining = band, inside, lining
        self._trenches = band  # With the ways down.

    def seal(self, site: DigSite, work: Sequence[Stretch]) -> tuple[Draft, list[Box]]:
        """The site dug, and lined until nothing lives in the band; and where that cannot be done.

        The lining of an earlier call stays.
        """
        self._trenches = self._band + [part.trench for each in work for part in each.way_down]
        snags = []
        if site.blast:  # The lining has to hold beside the wider holes too.
            snags += self._tighten_all(self._blasted(site), work)
        draft = self._dug(site)
        snags += self._tighten_all(draft, work)
        for stretch in work:
            if stretch.is_dug:
                stretch.join_linings()
        self._place(draft, self._trenches)
        return draft, snags

    def _dug(self, site: DigSite) -> Draft:
        """With the lining that is known so far."""
        draft = site.world.tiles.draft(folded=True)
        cleared = (t.dug[:, None] & (t.diggable | t.weeds) for t in self._trenches)
        xs, ys = _cells(self._trenches, cleared)
        self._hold_up_sand(draft)
        put_blocks(draft, xs, ys, AIR, prop=self._lining)
        self._place(draft, self._trenches)
        return draft

    def _blasted(self, site: DigSite) -> Draft:
        """Likewise, as bombs would leave it, each a few tiles on from the last."""
        draft = site.world.tiles.draft(folded=True)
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
        return draft

    def hold_back_liquid(self, draft: Draft) -> None:
        """Walls off each pool where it touches what was dug, and bails out the rest."""
        xs, ys = _cells(self._trenches, (t.dug[:, None] & t.may_fill for t in self._trenches))
        is_open = self._rules.each(draft.at_each(xs, ys), Trait.OPEN)
        xs, ys = xs[is_open], ys[is_open]
        draft.set_each(xs, ys, liquid_amount=0)
        for dx, dy in ((-1, 0), (1, 0), (0, -1)):
            beside = draft.at_each(xs + dx, ys + dy)
            wet, fills = beside["liquid_amount"] > 0, self._rules.each(beside, Trait.FRAGILE)
            fills &= ~materials.among(beside, "never_disturbed")
            walls = np.array([xs + dx * fills, ys + dy * fills], np.int32)[:, wet]
            put_blocks(draft, walls[0], walls[1], self._lining, prop=self._lining)

    def _tighten_all(self, draft: Draft, work: Sequence[Stretch]) -> list[Box]:
        windows = _windows(work, draft.box.grown(-EDGE))
        return [snag for window in windows for snag in self._tighten(draft, window)]

    def _tighten(self, draft: Draft, box: Box) -> list[Box]:
        around = box.grown(_LOOKED_AROUND)
        trenches = [trench for trench in self._band if trench.box.overlaps(box)]
        in_sight = [t for t in self._trenches if t.box.overlaps(around.grown(WINDOW_MARGIN))]
        while True:
            survey = self._threat.survey(
                draft, around, self._left_standing(draft, in_sight), wary=True
            )
            near = (trench.box for trench in self._band if trench.box.overlaps(survey.window))
            band = union(squares.of_box(side, survey.window) for side in near)
            living, falls = self._living(survey, band)
            living &= band & squares.of_box(box, survey.window)
            if not living.any():
                return []
            before = _lined(trenches)
            # One block where it comes in stops a fall, however long.
            falling = falls & living
            tops = falling & ~squares.shifted(falling, 0, 1)
            self._line_under_sand(*squares.cells_of(tops, survey.window))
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
        sources = union(self._threat.seeds(survey, biome) for biome in biomes)
        # The two evils spread alike.
        for biome in {biome is Biome.HALLOW: biome for biome in biomes}.values():
            ways = survey.ways(biome)
            lost = (ways.takeable | ways.creeps_lower & survey.rim) & infected & ~band
            seeds = union([lost, sources & (infected | band)])
            reached = survey.reach(biome, seeds, clean & ~band)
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
        xs, ys = _cells(self._trenches, (np.tile(t.dug[:, None], WIDTH) for t in self._trenches))
        places = np.sort(xs * draft.height + ys)
        above_it = xs * draft.height + ys - 1
        bears = places[np.searchsorted(places, above_it).clip(max=len(places) - 1)] != above_it
        unsafe = np.zeros_like(bears)
        for height in range(1, _TALLEST_CLUTTER + 2):
            above = draft.at_each(xs[bears], ys[bears] - height)
            unsafe[bears] = materials.among(above, "falling")
            bears[bears] = materials.is_clutter(above)
        self._line_under_sand(xs[unsafe], ys[unsafe])

    def _line_under_sand(self, xs: Coordinates, ys: Coordinates) -> None:
        """In a corner, that is the tunnel's ceiling and no plug in the shaft."""
        for trench in sorted(self._trenches, key=lambda trench: trench.vertical):
            if len(xs) and (own := trench.box.holds_each(xs, ys)).any():
                where = trench.oriented(Area.of_cells(xs[own], ys[own]).mask_over(trench.box))
                trench.under_sand |= where
                for layer in (FIRST, LAST, MIDDLE):
                    trench.line(layer, where[:, layer])
                xs, ys = xs[~own], ys[~own]

    def _place(self, draft: Draft, trenches: list[Trench]) -> bool:
        xs, ys = _cells(trenches, (trench.lined & trench.may_fill for trench in trenches))
        records = draft.at_each(xs, ys)
        wanted = self._rules.each(records, Trait.FRAGILE) | materials.is_ground(
            self._rules, records
        )
        wanted |= materials.among(records, "falling") | materials.is_clutter(records)
        # Sand falls past a rope or a stalactite.
        under_sand = np.concatenate([t.under_sand[t.lined & t.may_fill] for t in trenches])
        wanted |= under_sand & self._rules.each(records, Trait.OPEN)
        put_blocks(draft, xs[wanted], ys[wanted], self._lining, prop=self._lining)
        return bool(wanted.any())

    def _left_standing(self, draft: Draft, trenches: list[Trench]) -> Cells:
        """A build leaves wood, bricks and ropes where they are, but somebody digging may not."""
        xs, ys = _cells(trenches, (trench.dug[:, None] & ~trench.lined for trench in trenches))
        standing = ~self._rules.each(draft.at_each(xs, ys), Trait.FRAGILE)
        xs, ys = xs[standing], ys[standing]
        # A corner belongs to two trenches, and either may have lined it.
        bare = ~Area.of_cells(*_cells(trenches, (t.lined for t in trenches))).holds_each(xs, ys)
        return xs[bare], ys[bare]


def _windows(work: Sequence[Stretch], within: Box) -> Iterator[Box]:
    """Around a few parts at a time: the box of a slanting stretch would be mostly far from it."""

    def size(box: Box) -> int:
        return math.prod(box.grown(_LOOKED_AROUND + WINDOW_MARGIN).shape)

    for stretch in work:
        windows: list[Box] = []
        for box in (part.box.within(within) for part in stretch.parts if part.box.overlaps(within)):
            both = Box.enclosing([*windows[-1:], box])
            if windows and size(both) < size(windows[-1]) + size(box) + _WORTH_A_LOOK:
                windows[-1] = both
            else:
                windows.append(box)
        yield from windows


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
