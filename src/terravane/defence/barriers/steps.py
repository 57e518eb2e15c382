"""The work in the trenches as a checklist: its order, and what lies on the way."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from terravane.defence.barriers import materials
from terravane.defence.barriers.barrier import DigHazard, DigStep
from terravane.defence.barriers.digging import bomb_spots
from terravane.defence.barriers.site import (
    DigSite,
)
from terravane.defence.barriers.trenches import (
    FIRST,
    LAST,
    WIDTH,
    Part,
    Stretch,
    Trench,
    joined,
    spans,
)
from terravane.defence.reach import squares
from terravane.game.digging import blast_proof
from terravane.game.ids import Block, Liquid
from terravane.game.pickaxes import pickaxe_needed
from terravane.spread.cells import Trait
from terravane.world.area import Area, Box, Mask

_ONE_HAZARD = 40  # Tiles between two that are told as one.
_NEAR_A_BOSS = 6
_WORTH_A_WAY_DOWN = 150  # Tiles. From deeper, a stretch is rather dug up from the Underworld.
_MOST_COMPARED = 2000  # Squares, in finding the nearest.
_HEADINGS = {
    (True, True): "down",
    (True, False): "up",
    (False, True): "east",
    (False, False): "west",
}


class _Strip(NamedTuple):
    """Some lining of a trench."""

    side: str  # As a step has it.
    span: slice
    layers: slice


def in_order(site: DigSite, stretches: Sequence[Stretch], pressing: Mask) -> list[Stretch]:
    """Those to dig first, from the nearest to what presses. Each starts at its handier end."""
    spots = np.flatnonzero(pressing)
    spots = spots[:: len(spots) // _MOST_COMPARED + 1]
    xs, ys = squares.SIDE * np.array(np.divmod(spots, pressing.shape[1]), np.int32)

    def distance(box: Box) -> float:
        dx, dy = xs.clip(box.left, box.right) - xs, ys.clip(box.top, box.bottom) - ys
        return float(np.hypot(dx, dy).min(initial=np.inf))

    def started(stretch: Stretch) -> Stretch:
        def unfit(way: Stretch) -> tuple[int, bool, bool, float]:
            first, last = way.parts[0], way.parts[-1]
            x, y = first.start
            cover = _WORTH_A_WAY_DOWN if site.is_by_the_underworld(y) else site.cover(x, y)
            goes_down = first.trench.vertical and first.forwards
            from_below = first.box.top > last.box.bottom
            return cover, not goes_down and from_below, not goes_down, distance(first.box)

        return min(stretch, stretch.reversed(), key=unfit)

    def urgency(stretch: Stretch) -> tuple[bool, float]:
        return not stretch.is_dug, min(distance(part.box) for part in stretch.parts)

    return sorted(map(started, stretches), key=urgency)


class Checklist:
    """Makes the steps of one stretch after another. The site is as it was before any of them."""

    def __init__(self, site: DigSite, earlier: Sequence[DigStep]) -> None:
        world, rules, blast = site.world, site.rules, site.blast
        self.steps = list(earlier)
        self.pieces: list[tuple[Trench, DigStep]] = []  # The new work, each in one trench.
        self._site, self._world, self._blast = site, world, blast
        self._number = earlier[-1].stretch if earlier else 0
        self._dug: list[Area] = []
        self._lined: list[Area] = []
        self._told: set[tuple[Trench, str, int]] = set()
        palette = world.tiles.palette
        blocks, solid = palette["block"], ~rules.each(palette, Trait.OPEN)
        self._inert = (
            solid & ~materials.is_ground(rules, palette) & ~materials.among(palette, "falling")
        )
        liquids = (Liquid.LAVA, Liquid.WATER, Liquid.HONEY)
        self._hazards = [
            *(
                (each.name.lower(), ~solid & (palette["liquid"] == each), 1 + blast)
                for each in liquids
            ),
            ("sand", materials.among(palette, "falling"), 1 + blast),
            ("hive", np.isin(blocks, (Block.id("Hive"), Block.id("Larva"))), 1 + blast),
            ("orb", blocks == Block.id("ShadowOrbs"), _NEAR_A_BOSS + blast),
            ("bulb", blocks == Block.id("PlanteraBulb"), _NEAR_A_BOSS + blast),
            (
                "standing",
                solid
                & ~materials.is_diggable(rules, palette)
                & ~materials.among(palette, "needs_no_support"),
                0,
            ),
        ]

    def add(self, stretch: Stretch) -> None:
        """It is dug on the way out and lined on the way back: nobody fits a lined tunnel."""
        self._number += 1
        way = [
            (part.trench, replace(step, is_way_down=True))
            for part in stretch.way_down
            for step in self._digging(part)
        ]
        out = way + [(part.trench, step) for part in stretch.parts for step in self._digging(part)]
        parts = stretch._replace(parts=stretch.way_down + stretch.parts).reversed().parts
        back = [(part.trench, step) for part in parts for step in self._lining(part)]
        if not (work := out or back):
            self._number -= 1
            return
        trench, step = work[0]
        start = _ends(step)[0].center
        if not way and self._site.is_buried(*start):
            work[0] = trench, replace(step, cover=self._site.cover(*start))
        self.pieces += out + back

        runs = _round_corners(back, out)
        # One open leg in the middle of a lining is plain from the steps on either side of it.
        untold = {n for run in runs for _, n in run[1:-1] if not out[n][1].blocks}
        untold -= {n + 1 for n in untold}
        numbers = {}
        for n, (_, step) in enumerate(out):
            self.steps += [step] * (n not in untold)
            numbers[n] = len(self.steps)
        for run in runs:
            pieces, ns = zip(*run, strict=True)
            if len(run) > 1:
                self.steps.append(replace(_as_one(pieces), along=(numbers[ns[-1]], numbers[ns[0]])))
            else:
                self.steps += pieces

    def _digging(self, part: Part) -> Iterator[DigStep]:
        trench, tiles = part.trench, self._world.tiles
        dug = np.zeros_like(trench.dug)
        dug[part.span] = trench.dug[part.span]
        for span in spans(dug)[:: 1 if part.forwards else -1]:
            box = trench.box_of(span)
            xs, ys = Area(box, trench.oriented(trench.diggable[span])).without(*self._dug).cells
            self._dug.append(Area.of_box(box))
            # Where a cave is lined, the steps have to lead through it.
            if not (len(xs) or trench.lined[span, ::LAST].all()):
                continue
            hard = {*tiles.at_each(xs, ys)["block"].tolist()} & pickaxe_needed().keys()
            if self._blast:
                hard &= blast_proof(hardmode=self._world.hardmode)
            yield DigStep(
                "dig",
                "",
                box,
                *self._way(part),
                blocks=len(xs),
                bombs=len(bomb_spots(trench, span)) if self._blast else 0,
                hardest=max(sorted(hard), key=pickaxe_needed().__getitem__, default=None),
                hazards=tuple(self._hazards_along(trench, box)),
            )

    def _lining(self, part: Part) -> Iterator[DigStep]:
        trench = part.trench
        for strips in sorted(
            _strips(trench), key=lambda s: s[0].span.start, reverse=not part.forwards
        ):
            whole = slice(min(s.span.start for s in strips), max(s.span.stop for s in strips))
            overlaps = whole.start < part.span.stop and part.span.start < whole.stop
            if not overlaps or (told := (trench, strips[0].side, whole.start)) in self._told:
                continue
            self._told.add(told)
            pieces = [piece for strip in strips if (piece := self._strip(part, strip))]
            if len(pieces) > 1:  # Nobody can go back in for the other side.
                yield replace(_as_one(pieces), side="each")
            else:
                yield from pieces

    def _strip(self, part: Part, strip: _Strip) -> DigStep | None:
        trench, (side, span, layers) = part.trench, strip
        xs, ys = trench.xs[span, layers], trench.ys[span, layers]
        stays = self._inert[self._world.tiles.indices_at(xs, ys)]
        stays &= ~(trench.dug[span, None] & trench.diggable[span, layers])
        stays |= ~trench.may_fill[span, layers]
        placed = Area.of_cells(xs[~stays], ys[~stays]).without(*self._lined)
        self._lined.append(placed)
        # A lining that is there already has to be named, or it would be dug out with the rest.
        if not (placed.size or trench.dug[span].any()):
            return None
        box = trench.box_of(span, layers)
        return DigStep("line", side, box, *self._way(part), blocks=placed.size)

    def _way(self, part: Part) -> tuple[str, str, int]:
        vertical = part.trench.vertical
        return "shaft" if vertical else "tunnel", _HEADINGS[vertical, part.forwards], self._number

    def _hazards_along(self, trench: Trench, box: Box) -> Iterator[DigHazard]:
        tiles = self._world.tiles
        for kind, which, reach in self._hazards:
            # What lies under the work stays where it is.
            around = box.grown(reach)
            if reach == 1:
                around = around._replace(bottom=box.bottom)
            around = around.within(tiles.box)
            found = trench.oriented(which[tiles.indices_in(around)])
            for span in spans(joined(found.any(axis=1), _ONE_HAZARD)):
                part = np.zeros_like(found)
                part[span] = found[span]
                where = squares.extent(trench.oriented(part)).moved(around.left, around.top)
                yield DigHazard(kind, where)


def _strips(trench: Trench) -> Iterator[list[_Strip]]:
    """Those that overlap come together."""
    first, middle, last = trench.lined.T
    names = ("west", "east") if trench.vertical else ("ceiling", "floor")
    yield from ([_Strip("all", span, slice(None))] for span in spans(middle))
    for whole in spans(first | last):
        strips = [_Strip("both", whole, slice(None, None, LAST))]
        if (first != last)[whole].any():
            strips = [
                _Strip(
                    name, slice(whole.start + span.start, whole.start + span.stop), np.s_[n : n + 1]
                )
                for name, n in zip(names, (FIRST, LAST), strict=True)
                for span in spans(trench.lined[whole, n])
            ]
        if strips := [strip for strip in strips if not middle[strip.span].all()]:
            yield strips


def _as_one(pieces: Sequence[DigStep]) -> DigStep:
    box, blocks = Box.enclosing(each.box for each in pieces), sum(each.blocks for each in pieces)
    return replace(pieces[0], box=box, blocks=blocks, pieces=tuple(pieces))


def _round_corners(
    linings: Sequence[tuple[Trench, DigStep]], diggings: Sequence[tuple[Trench, DigStep]]
) -> list[list[tuple[DigStep, int]]]:
    """Gathers linings of both sides that meet in corners, each with the index of its digging."""
    runs: list[list[tuple[DigStep, int]]] = []
    meets_next = None  # The index that the next piece must have, and the corner that it must fill.
    for trench, piece in linings:
        own = (
            n for n, (t, dug) in enumerate(diggings) if t is trench and dug.box.overlaps(piece.box)
        )
        index = next(own, -1) if piece.side == "both" else -1
        if meets_next and meets_next[0] == index and _ends(piece)[0] == meets_next[1]:
            runs[-1].append((piece, index))
        else:
            runs.append([(piece, index)])
        corner, meets_next = _ends(piece)[1], None
        if index > 0 and corner == _ends(diggings[index][1])[0] == _ends(diggings[index - 1][1])[1]:
            meets_next = index - 1, corner
    return runs


def _ends(step: DigStep) -> tuple[Box, Box]:
    """The three tiles by three in which a straight step starts, and those in which it ends."""
    left, top, right, bottom = step.box
    low = Box(left, top, left + WIDTH, top + WIDTH)
    high = Box(right - WIDTH, bottom - WIDTH, right, bottom)
    return (low, high) if step.heading in ("down", "east") else (high, low)
