"""From what is at stake to a tight barrier: a route, its digging and lining, and its steps."""

from collections.abc import Callable, Iterator
from itertools import pairwise

from terravane.defence.barriers import route
from terravane.defence.barriers.barrier import Barrier, BarrierWork, DigStep, Leg
from terravane.defence.barriers.digging import Digger
from terravane.defence.barriers.lattice import PricedGround
from terravane.defence.barriers.site import DigSite
from terravane.defence.barriers.stakes import Stakes
from terravane.defence.barriers.steps import Checklist, in_order
from terravane.defence.barriers.trenches import WIDTH, Trench, stretches
from terravane.defence.barriers.ways_down import with_a_way_down
from terravane.defence.reach import squares
from terravane.defence.reach.threat import Threat
from terravane.errors import RefusedError
from terravane.game.digging import BLAST_RADIUS
from terravane.world.area import Area, Box
from terravane.world.changes import Changes

_ATTEMPTS = 6
_LEAST_DETOUR = 240  # Tiles.


class Planner:
    """Adds one barrier after another to `world`. `barrier` is all of them."""

    def __init__(
        self, threat: Threat, lining: int, *, bombs: bool, progress: Callable[[], None]
    ) -> None:
        self.world, self.barrier = threat.world, Barrier(BarrierWork.none(lining))
        self._threat, self._lining, self._progress = threat, lining, progress
        self._blast = BLAST_RADIUS - WIDTH // 2 if bombs else 0

    def add(self, stakes: Stakes) -> Area:
        """Returns what the new barrier encloses. It refuses if there is no way round a build."""
        if not (stakes.needed.any() or stakes.hoped_for.any()):
            return Area.union([])
        site = DigSite(self.world, self._threat.rules, self._blast)
        window = bounds = self.world.tiles.box
        if not stakes.hoped_for.any():
            box = squares.tiles_of(squares.extent(stakes.needed))
            window = box.grown(route.detour(box.height, _LEAST_DETOUR)).within(bounds)
        snags: list[Box] = []
        for _attempt in range(_ATTEMPTS):
            try:
                found = route.best_route(PricedGround(site, window, snags), stakes)
            except route.BlockedError as blocked:
                if window == bounds:
                    raise self._no_way(*blocked.args) from None
                window = bounds
                continue
            self._progress()
            if not (failed_at := found.rings and self._build(site, stakes, found)):
                return found.inside
            # Digging can bring to life a tile that may not be touched. Then the route must change.
            snags += [snag.grown(WIDTH) for snag in failed_at]
        raise self._no_way(*snags[-1].center)

    def _build(self, site: DigSite, stakes: Stakes, found: route.Route) -> list[Box]:
        """Adds the barrier along a route, or else returns where it cannot be made tight."""
        rings = [
            [Trench(site, ends, contains=stakes.contains) for ends in pairwise([*ring, ring[0]])]
            for ring in found.rings
        ]
        work = in_order(site, [s for ring in rings for s in stretches(site, ring)], stakes.pressing)
        band = [trench for ring in rings for trench in ring]
        digger = Digger(self._threat, stakes, band, found.inside, self._lining)
        draft, snags = digger.seal(site, work)
        if not snags:
            # It has to be tight both for those who dig the ways down and for those who have one.
            sealed = [*stakes.sealed, *(leg.box for leg in self.barrier.legs)]
            work = [with_a_way_down(site, draft, stretch, sealed) for stretch in work]
            if any(stretch.way_down for stretch in work):
                draft, snags = digger.seal(site, work)
        self._progress()
        if snags:
            return snags
        digger.hold_back_liquid(draft)

        before = self.barrier
        checklist = Checklist(site, before.steps)
        for stretch in work:
            checklist.add(stretch)
            own = next(ring for ring in rings if stretch.parts[0].trench in ring)
            own += [part.trench for part in stretch.way_down]
        self.world = self.world.with_tiles(draft.finish())
        self.barrier = Barrier(
            BarrierWork.of(Changes(self._threat.world.tiles, self.world.tiles), self._lining),
            steps=tuple(checklist.steps),
            legs=(*before.legs, *_legs(rings, checklist.pieces, len(before.rings))),
            rings=(*before.rings, *found.rings),
            sides=(*before.sides, *(trench.box for trench in band)),
        )
        return []

    def _no_way(self, x: int, y: int) -> RefusedError:
        return RefusedError(
            "No barrier gets around this without touching a build, the Dungeon, the Temple or "
            f"shimmer, at {self.world.layout.position(x, y)}. Enclose it, or keep clear of it.",
            at=(x, y),
        )


def _legs(
    rings: list[list[Trench]], pieces: list[tuple[Trench, DigStep]], rings_before: int
) -> Iterator[Leg]:
    numbers = {trench: n for n, ring in enumerate(rings, rings_before + 1) for trench in ring}
    for trench in dict.fromkeys(trench for trench, _ in pieces):
        own = tuple(step for other, step in pieces if other is trench)
        yield Leg(
            ring=numbers[trench],
            kind=own[0].kind,
            box=Box.enclosing(step.box for step in own),
            middle=trench.box.center,
            stretches=own,
            dug=sum(step.blocks for step in own if step.work == "dig"),
            placed=sum(step.blocks for step in own if step.work == "line"),
        )
