"""Digging and lining a ring until nothing can live in its three tiles of width."""

from collections.abc import Iterable
from itertools import pairwise
from typing import Any

import numpy as np

from terravane.defence.barriers import route, site
from terravane.defence.barriers.barrier import DigStep
from terravane.game.ids import AIR, Block
from terravane.game.misc import TileSet
from terravane.spread.cells import Trait
from terravane.spread.rules import Rules
from terravane.world.area import Area, Box, Coordinates, Mask, dilate
from terravane.world.objects import remove_objects
from terravane.world.tiles import Draft

WIDTH = 3
MIDDLE = 1

# Shorter breaks than these are worked through, so that the plan is easy to follow.
_SHORTEST_BREAK_IN_DIGGING = 24
_SHORTEST_BREAK_IN_LINING = 8
_TALLEST_CLUTTER = 3


class Trench:
    """One side of a ring. Its masks are `[along, across]`."""

    def __init__(self, start: route.Point, end: route.Point, infection_inside: bool) -> None:
        self.box = route.band(start, end)
        self.vertical = start[0] == end[0]
        # Going clockwise, the ring's outside is on the left hand.
        outside_last = end[1] > start[1] if self.vertical else end[0] < start[0]
        self.front = WIDTH - 1 if outside_last != infection_inside else 0
        self.dug = np.zeros(max(self.box.shape), np.bool_)
        self.lined = np.zeros((len(self.dug), WIDTH), np.bool_)
        xs, ys = np.mgrid[self.box.slices].astype(np.int32)
        self.xs, self.ys = self.oriented(xs), self.oriented(ys)

    def oriented(self, plane: np.ndarray) -> np.ndarray:
        """Turns a plane `[x, y]` over the box to `[along, across]`."""
        return plane.T if self.vertical else plane

    def line_against(self, living: Mask) -> None:
        """Lines the side that faces the infection, and the rest only where that was not enough."""
        living = living & ~self.lined
        taken_up = np.zeros(len(living), np.bool_)
        for layer in (self.front, WIDTH - 1 - self.front, MIDDLE):
            self.line(layer, living[:, layer] & ~taken_up)
            taken_up |= dilate(living[:, layer], _SHORTEST_BREAK_IN_LINING, axis=0)

    def line(self, layer: int, where: Mask) -> None:
        """A middle is never filled alone: a plug of the whole width is easier to follow."""
        self.lined[:, layer] = _joined(self.lined[:, layer] | where, _SHORTEST_BREAK_IN_LINING)
        self.lined[self.lined[:, MIDDLE]] = True

    def stretches(self, dug: Mask, placed: Mask) -> list[DigStep]:
        """The work that was in fact done, given as masks of the tiles."""
        lined = self.lined | placed
        plugged = lined[:, MIDDLE]
        opened = (dug & ~placed).any(axis=1)
        opened |= _joined(opened, _SHORTEST_BREAK_IN_DIGGING) & self.dug & ~plugged
        names = ("west", "east") if self.vertical else ("ceiling", "floor")
        parts = [("dig", "", opened, range(WIDTH)), ("line", "all", plugged, range(WIDTH))]
        for layer, name in zip((0, WIDTH - 1), names, strict=True):
            parts.append(("line", name, lined[:, layer] & ~plugged, range(layer, layer + 1)))
        stretches = [
            DigStep(work, side, Box.of_cells(self.xs[span][:, layers], self.ys[span][:, layers]))
            for work, side, where, layers in parts
            for span in _spans(where)
            # A lining that is there already has to be named, or it would be dug out with the rest.
            if opened[span].any() or placed[span][:, layers].any()
        ]
        return sorted(stretches, key=lambda each: each.box.top if self.vertical else each.box.left)


class RingDigger:
    """The work on one ring. `off_limits` is never changed."""

    def __init__(
        self,
        rules: Rules,
        core: Area,
        corners: list[route.Point],
        off_limits: Area,
        *,
        contains: bool,
    ) -> None:
        self.rules = rules
        self.core, self.corners = core, corners
        self.enclosed = route.enclosed(corners)
        self.trenches = [Trench(*side, contains) for side in route.sides(corners)]
        self.band = Area.union(Area.of_box(trench.box) for trench in self.trenches)
        self._off_limits = off_limits
        self._begun = False
        self._under_sand = Area.of_box(Box(0, 0, 0, 0))

    def tighten(self, draft: Draft, living: Area, falls: Area, material: int) -> bool:
        """Works against what is `living` in the band, and sand that `falls`. Says if it could."""
        state = self._progress()
        if self._begun:  # One block where it comes in stops a fall, however long.
            entries = falls.without(Area(falls.box.moved(0, 1), falls.mask))
            self._under_sand = Area.union([self._under_sand, entries])
            self._line(entries)
        for trench in self.trenches:
            found = trench.oriented(living.mask_over(trench.box) & self._allowed(trench.box))
            ground = draft.look_up(site.is_ground(self.rules, draft.palette), trench.box)
            earthy = (found & trench.oriented(ground)).any(axis=1)
            if self._begun:
                # Digging on through soil that digging laid bare would never end.
                trench.line(MIDDLE, earthy & ~trench.dug)
                trench.line_against(found)
            else:
                trench.dug = _joined(earthy, _SHORTEST_BREAK_IN_DIGGING)
        first, self._begun = not self._begun, True
        placed = self._place(draft, material)
        while self._hold_back_liquid_and_sand(draft):
            placed |= self._place(draft, material)
        _change(draft, *self._to_dig(draft), AIR, material)
        return first or placed or state != self._progress()

    def left_standing(self, draft: Draft) -> tuple[Coordinates, Coordinates]:
        """The blocks that are still in the stretches that were dug out."""
        xs, ys = self._hollow()
        solid = ~self.rules.each(draft.at_each(xs, ys), Trait.OPEN)
        return xs[solid], ys[solid]

    def _progress(self) -> int:
        return sum(int(trench.lined.sum()) for trench in self.trenches)

    def _allowed(self, box: Box) -> Mask:
        return ~self._off_limits.mask_over(box)

    def _cells(self, masks: Iterable[Mask]) -> tuple[Coordinates, Coordinates]:
        pairs = zip(self.trenches, masks, strict=True)
        xs, ys = np.concatenate([(trench.xs[mask], trench.ys[mask]) for trench, mask in pairs], 1)
        allowed = ~self._off_limits.holds_each(xs, ys)
        return xs[allowed], ys[allowed]

    def _place(self, draft: Draft, material: int) -> bool:
        xs, ys = self._cells(trench.lined for trench in self.trenches)
        records = draft.at_each(xs, ys)
        fragile = self.rules.each(records, Trait.FRAGILE)
        wanted = fragile | site.is_ground(self.rules, records) | site.among(records, "falling")
        # Sand falls past a rope or a stalactite.
        wanted |= self.rules.each(records, Trait.OPEN) & self._under_sand.holds_each(xs, ys)
        _change(draft, xs[wanted], ys[wanted], material, material)
        return bool(wanted.any())

    def _hollow(self) -> tuple[Coordinates, Coordinates]:
        """The tiles that are to be dug out and not lined, whatever they hold."""
        xs, ys = self._cells(trench.dug[:, None] & ~trench.lined for trench in self.trenches)
        lining = Area.of_cells(*self._cells(trench.lined for trench in self.trenches))
        bare = ~lining.holds_each(xs, ys)
        return xs[bare], ys[bare]

    def _to_dig(self, draft: Draft) -> tuple[Coordinates, Coordinates]:
        xs, ys = self._hollow()
        wanted = site.is_diggable(self.rules, draft.at_each(xs, ys))
        return xs[wanted], ys[wanted]

    def _hold_back_liquid_and_sand(self, draft: Draft) -> bool:
        """Lines every tile whose digging would let either move. Says whether there was one."""
        xs, ys = self._hollow()
        hollow = Area.of_cells(xs, ys)
        solid = ~self.rules.each(draft.at_each(xs, ys), Trait.OPEN)
        unsafe, bears = np.zeros_like(solid), ~hollow.holds_each(xs, ys - 1)
        for height in range(1, _TALLEST_CLUTTER + 2):
            above = draft.at_each(xs[bears], ys[bears] - height)
            unsafe[bears] = site.among(above, "falling")
            bears[bears] = site.is_clutter(above)
        for dx, dy in ((0, 0), (-1, 0), (1, 0), (0, -1)):
            unsafe |= solid & (draft.at_each(xs + dx, ys + dy)["liquid_amount"] > 0)
        self._line(Area.of_cells(xs[unsafe], ys[unsafe]))
        return bool(unsafe.any())

    def _line(self, tiles: Area) -> None:
        for trench in self.trenches:
            for layer, where in enumerate(trench.oriented(tiles.mask_over(trench.box)).T):
                trench.line(layer, where)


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


def _joined(line: Any, shortest_break: int) -> Mask:
    joined: Mask = line.copy()
    for before, after in pairwise(_spans(line)):
        if after.start - before.stop < shortest_break:
            joined[before.stop : after.start] = True
    return joined


def _spans(line: Any) -> list[slice]:
    edges = np.flatnonzero(np.diff(line, prepend=False, append=False)).tolist()
    return [slice(start, stop) for start, stop in zip(edges[::2], edges[1::2], strict=True)]
