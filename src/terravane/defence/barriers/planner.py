"""From what is at stake to a tight barrier: a route, its digging and lining, and its steps."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from terravane.defence.barriers import route, site
from terravane.defence.barriers.barrier import Barrier, BarrierWork, DigStep, Leg
from terravane.defence.barriers.digging import Digger
from terravane.defence.barriers.lattice import Lattice
from terravane.defence.barriers.stakes import Stakes
from terravane.defence.barriers.steps import Checklist, in_order
from terravane.defence.barriers.trenches import WIDTH, Trench, stretches
from terravane.defence.reach import squares
from terravane.defence.reach.threat import Threat
from terravane.errors import RefusedError
from terravane.game.digging import BLAST_RADIUS
from terravane.world.area import Area, Box
from terravane.world.changes import Changes

_ATTEMPTS = 6
_EASILY_PURIFIED = 40  # Squares.
_LEAST_DETOUR = 240  # Tiles.


class Planner:
    """Adds one barrier after another to a world. `barrier` is all of them."""

    def __init__(
        self, threat: Threat, lining: int, *, bombs: bool, progress: Callable[[], None]
    ) -> None:
        self.world = threat.world
        self.barrier = Barrier.none(self.world.tiles, lining)
        self._threat, self._lining, self._progress = threat, lining, progress
        self._blast = BLAST_RADIUS - WIDTH // 2 if bombs else 0

    def add(self, stakes: Stakes) -> Area:
        """Returns what the new barrier encloses. It refuses if there is no way round a build."""
        wanted, bounds = stakes.needed | stakes.hoped_for, self.world.tiles.box
        if not wanted.any():
            return Area.union([])
        box = squares.tiles_of(squares.extent(wanted))
        window = box.grown(route.detour(box.height, _LEAST_DETOUR)).within(bounds)
        if stakes.hoped_for.any():
            window = bounds
        snags: list[Box] = []
        for _attempt in range(_ATTEMPTS):
            try:
                found = self._attempt(stakes, window, snags)
            except route.BlockedError as blocked:
                if window == bounds:
                    raise self._no_way(*blocked.args) from None
                window = bounds
                continue
            if isinstance(found, Area):
                return found
            # Digging can bring to life a tile that may not be touched. Then the route must change.
            snags += [snag.grown(WIDTH) for snag in found]
        raise self._no_way(*snags[-1].center)

    def _attempt(self, stakes: Stakes, window: Box, snags: list[Box]) -> Area | list[Box]:
        world, rules = self.world, self._threat.rules
        clearances = site.Clearances(world.tiles, self._blast)
        lattice = Lattice(world, rules, window, clearances, snags)
        needed, hoped_for = map(lattice.cells_touching, (stakes.needed, stakes.hoped_for))
        cells = route.choose_inside(lattice, needed, hoped_for, lattice.summed(stakes.prices))
        if needed.any() and not stakes.contains:
            # To get round a build, it may have gone round the infection too. That is no barrier.
            infection = stakes.pressing & ~stakes.needed
            shut_in = lattice.summed(infection.astype(np.float32))[cells & ~needed].sum()
            if shut_in > max(np.count_nonzero(infection) / 2, _EASILY_PURIFIED):
                raise route.BlockedError(*route.dearest_point(lattice, needed))
        self._progress()
        if not cells.any():
            return Area.union([])
        inside, outlines = lattice.area_of(cells), list(route.outlines(lattice, cells))
        del lattice
        rings = [
            [
                Trench(world, rules, ends, clearances, contains=stakes.contains)
                for ends in pairwise([*corners, corners[0]])
            ]
            for corners in outlines
        ]
        work = in_order(
            [each for ring in rings for each in stretches(world, ring)], stakes.pressing
        )
        work.sort(key=lambda stretch: not stretch.is_dug)
        trenches = [trench for ring in rings for trench in ring]
        digger = Digger(self._threat, stakes, trenches, inside, self._lining)
        found: list[Box] = []
        if self._blast:  # The lining has to hold beside the wider holes too.
            blasted = world.tiles.draft()
            digger.blast(blasted)
            found += digger.tighten(blasted, work)
            del blasted
        draft = world.tiles.draft()
        digger.dig(draft)
        found += digger.tighten(draft, work)
        self._progress()
        if found:
            return found
        digger.hold_back_liquid(draft)

        before = self.barrier
        checklist = Checklist(world, rules, self._blast, before.steps)
        for stretch in work:
            checklist.add(stretch)
        band = [Area.of_box(trench.box) for trench in trenches]
        for side in band:
            inside.mask[side.box.within(inside.box).slices_in(inside.box)] = False
        self.world = world.with_tiles(tiles := draft.finish())
        self.barrier = replace(
            before,
            tiles=tiles,
            work=BarrierWork.of(Changes(self._threat.world.tiles, tiles), self._lining),
            steps=tuple(checklist.steps),
            legs=(*before.legs, *_legs(rings, checklist.pieces, len(before.rings))),
            rings=(*before.rings, *map(tuple, outlines)),
            sides=(*before.sides, *(trench.box for trench in trenches)),
        )
        return inside

    def _no_way(self, x: int, y: int) -> RefusedError:
        return RefusedError(
            "No barrier gets around this without touching a build, the Dungeon, the Temple or "
            f"shimmer, at {self.world.layout.position(x, y)}. Enclose it, or keep clear of it.",
            at=(x, y),
        )


def _legs(
    rings: list[list[Trench]], steps: list[tuple[Trench, DigStep]], rings_before: int
) -> Iterator[Leg]:
    numbers = {trench: n for n, ring in enumerate(rings, rings_before + 1) for trench in ring}
    for trench in dict.fromkeys(trench for trench, _ in steps):
        own = tuple(step for other, step in steps if other is trench)
        yield Leg(
            ring=numbers[trench],
            kind=own[0].kind,
            box=Box.enclosing(step.box for step in own),
            middle=trench.box.center,
            stretches=own,
            dug=sum(step.blocks for step in own if step.work == "dig"),
            placed=sum(step.blocks for step in own if step.work == "line"),
        )
