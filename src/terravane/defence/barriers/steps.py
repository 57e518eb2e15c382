"""The work in the trenches as a checklist: its order, and what lies on the way."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from terravane.defence.barriers import site
from terravane.defence.barriers.barrier import DigHazard, DigStep
from terravane.defence.barriers.digging import bomb_spots
from terravane.defence.barriers.trenches import FIRST, LAST, Part, Stretch, Trench, joined, spans
from terravane.defence.reach import squares
from terravane.game.digging import blast_proof
from terravane.game.ids import Block, Liquid
from terravane.game.pickaxes import pickaxe_needed
from terravane.spread.cells import Trait
from terravane.spread.rules import Rules
from terravane.world.area import Area, Box, Mask
from terravane.world.world import World

_ONE_HAZARD = 40  # Tiles between two that are told as one.
_NEAR_A_BOSS = 6
_MOST_COMPARED = 2000  # Squares, in finding the nearest.
_HEADINGS = {
    (True, True): "down",
    (True, False): "up",
    (False, True): "east",
    (False, False): "west",
}


def in_order(stretches: Sequence[Stretch], pressing: Mask) -> list[Stretch]:
    """The nearest to what presses first. Each starts at its top, or at the nearer of two."""
    spots = np.argwhere(pressing).astype(np.int32) * squares.SIDE
    xs, ys = spots[:: len(spots) // _MOST_COMPARED + 1].T

    def distance(box: Box) -> float:
        dx, dy = xs.clip(box.left, box.right) - xs, ys.clip(box.top, box.bottom) - ys
        return float(np.hypot(dx, dy).min(initial=np.inf))

    def started(stretch: Stretch) -> Stretch:
        def unfit(way: Stretch) -> tuple[bool, bool, float]:
            first, last = way.parts[0], way.parts[-1]
            goes_down = first.trench.vertical and first.forwards
            from_below = first.box.top > last.box.bottom
            return not goes_down and from_below, not goes_down, distance(first.box)

        return min(stretch, stretch.reversed(), key=unfit)

    return sorted(map(started, stretches), key=lambda s: min(distance(p.box) for p in s.parts))


class Checklist:
    """Makes the steps of one stretch after another. `world` is as it was before any of them."""

    def __init__(self, world: World, rules: Rules, blast: int, earlier: Sequence[DigStep]) -> None:
        self.steps = list(earlier)
        self.pieces: list[tuple[Trench, DigStep]] = []  # The new work, each in one trench.
        self._world, self._blast = world, blast
        self._number = earlier[-1].stretch if earlier else 0
        self._dug: list[Area] = []
        self._lined: list[Area] = []
        self._told: set[tuple[Trench, str, int]] = set()
        palette = world.tiles.palette
        blocks, solid = palette["block"], ~rules.each(palette, Trait.OPEN)
        self._inert = solid & ~site.is_ground(rules, palette) & ~site.among(palette, "falling")
        liquids = (Liquid.LAVA, Liquid.WATER, Liquid.HONEY)
        self._hazards = [
            *(
                (each.name.lower(), ~solid & (palette["liquid"] == each), 1 + blast)
                for each in liquids
            ),
            ("sand", site.among(palette, "falling"), 1 + blast),
            ("hive", np.isin(blocks, (Block.id("Hive"), Block.id("Larva"))), 1 + blast),
            ("orb", blocks == Block.id("ShadowOrbs"), _NEAR_A_BOSS + blast),
            ("bulb", blocks == Block.id("PlanteraBulb"), _NEAR_A_BOSS + blast),
            (
                "standing",
                solid
                & ~site.is_diggable(rules, palette)
                & ~site.among(palette, "needs_no_support"),
                0,
            ),
        ]

    def add(self, stretch: Stretch) -> None:
        """It is dug on the way out and lined on the way back: nobody fits a lined tunnel."""
        self._number += 1
        out = [(part.trench, step) for part in stretch.parts for step in self._digging(part)]
        parts = stretch.reversed().parts
        back = [(part.trench, step) for part in parts for step in self._lining(part)]
        self.pieces += out + back
        self._number -= not (out or back)

        numbers = {step.box: n for n, (_, step) in enumerate(out, len(self.steps) + 1)}
        self.steps += [step for _, step in out]
        last = None  # The digging that the step before lines from end to end.
        for _, step in back:
            number = numbers.get(step.box) if step.side == "both" else None
            if number and last == number + 1:
                before = self.steps.pop()
                self.steps.append(
                    replace(
                        before,
                        box=Box.enclosing([before.box, step.box]),
                        blocks=before.blocks + step.blocks,
                        along=(number, before.along[1] if before.along else number + 1),
                    )
                )
            else:
                self.steps.append(step)
            last = number

    def _digging(self, part: Part) -> Iterator[DigStep]:
        trench, tiles = part.trench, self._world.tiles
        dug = np.zeros_like(trench.dug)
        dug[part.span] = trench.dug[part.span]
        for span in spans(dug)[:: 1 if part.forwards else -1]:
            box = trench.box_of(span)
            xs, ys = Area(box, trench.oriented(trench.diggable[span])).without(*self._dug).cells
            self._dug.append(Area.of_box(box))
            if not len(xs):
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
        first, middle, last = trench.lined.T
        names = ("west", "east") if trench.vertical else ("ceiling", "floor")
        found = [("all", span, slice(None)) for span in spans(middle)]
        for whole in spans(first | last):
            if (first == last)[whole].all():
                found += [("both", whole, slice(None, None, LAST))] * (not middle[whole].all())
                continue
            for name, layer in zip(names, (FIRST, LAST), strict=True):
                for span in spans(trench.lined[whole, layer]):
                    moved = slice(whole.start + span.start, whole.start + span.stop)
                    found += [(name, moved, slice(layer, layer + 1))] * (not middle[moved].all())
        for side, span, layers in sorted(
            found, key=lambda f: f[1].start, reverse=not part.forwards
        ):
            overlaps = span.start < part.span.stop and part.span.start < span.stop
            if not overlaps or (trench, side, span.start) in self._told:
                continue
            self._told.add((trench, side, span.start))
            xs, ys = trench.xs[span, layers], trench.ys[span, layers]
            stays = self._inert[self._world.tiles.grid[xs, ys]]
            stays &= ~(trench.dug[span, None] & trench.diggable[span, layers])
            stays |= ~trench.may_fill[span, layers]
            placed = Area.of_cells(xs[~stays], ys[~stays]).without(*self._lined)
            self._lined.append(placed)
            # A lining that is there already has to be named, or it would be dug out with the rest.
            if placed.size or trench.dug[span].any():
                box = trench.box_of(span, layers)
                yield DigStep("line", side, box, *self._way(part), blocks=placed.size)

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
            found = trench.oriented(which[tiles.grid[around.slices]])
            for span in spans(joined(found.any(axis=1), _ONE_HAZARD)):
                part = np.zeros_like(found)
                part[span] = found[span]
                where = squares.extent(trench.oriented(part)).moved(around.left, around.top)
                yield DigHazard(kind, where)
