"""The infection inside a protecting barrier: what is there, and what will be once it is dug."""

from typing import Any, NamedTuple, Self

import numpy as np

from terravane.defence.barriers.barrier import Barrier
from terravane.defence.barriers.enclosing import Yard
from terravane.defence.barriers.stakes import Front, InfectionAhead
from terravane.world.area import Area, Box, Coordinates
from terravane.world.clusters import clusters
from terravane.world.world import World

_ONE_PLACE, _AROUND = 12, 4  # Tiles.
_OTHER_DICE = 8  # Tiles that they can take the infection beyond where ours did.


class PlaceToPurify(NamedTuple):
    box: Box  # With room for what the infection there will have become.
    blocks: int  # That are infected now.
    is_fed: bool  # Whether more can come from outside until the barrier is closed.

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"box": self.box._asdict()}


class Specks(NamedTuple):
    """What is left to purify in `world`."""

    world: World
    cells: Coordinates  # A row of columns and a row of rows.
    places: tuple[PlaceToPurify, ...]

    @classmethod
    def none(cls, world: World) -> Self:
        return cls(world, np.empty((2, 0), np.int32), ())

    def with_those_in(
        self, yards: list[Yard], ahead: InfectionAhead, barrier: Barrier, *, purify: bool
    ) -> "Specks":
        world, now = self.world, _infected(yards, ahead, self.world)
        places = _places(yards, ahead, barrier, now)
        if purify:
            from terravane.edits.purify import plan_purify  # Slow to import.

            for area, biomes, _ in yards:
                world = plan_purify(world, area=area, only=biomes).after
            now = _infected(yards, ahead, world)
            places = [place._replace(blocks=0) for place in places if place.is_fed]
        largest_first = sorted([*self.places, *places], key=lambda place: -place.blocks)
        return Specks(world, np.hstack([self.cells, now]), tuple(largest_first))


def _infected(yards: list[Yard], ahead: InfectionAhead, world: World) -> Coordinates:
    found = np.empty((2, 0), np.int32)
    for area, biomes, _ in yards:
        cells = np.array(world.tiles.find(ahead.sources(world, biomes), area.box))
        found = np.hstack([found[:, ~area.holds_each(*found)], cells[:, area.holds_each(*cells)]])
    return found


def _places(
    yards: list[Yard], ahead: InfectionAhead, barrier: Barrier, now: Coordinates
) -> list[PlaceToPurify]:
    found = [now]
    for area, biomes, fronts in yards:
        if fronts is None and area.holds_each(*now).any():
            fronts = ahead.to_protect([area], biomes).fronts
        found += [_brought_in(front, area) for front in fronts or () if not ahead.world.frozen]
    (xs, ys), places, world = np.hstack(found), [], ahead.world
    for members, box, _ in clusters(xs, ys, _ONE_PLACE):
        blocks = int(np.count_nonzero(members < now.shape[1]))
        is_fed = not blocks or any(box.grown(1).overlaps(side) for side in barrier.sides)
        roomy = box.grown(_AROUND).within(world.tiles.box)
        places.append(PlaceToPurify(roomy, blocks, is_fed))
    return places


def _brought_in(front: Front, area: Area) -> Coordinates:
    """Tiles of an area that mark out how far bad luck may take a front into it."""
    steps = [(dx, dy) for dx in (-_OTHER_DICE, _OTHER_DICE) for dy in (-_OTHER_DICE, _OTHER_DICE)]
    moved = (np.array([front.xs + dx, front.ys + dy]) for dx, dy in steps)
    return np.hstack([cells[:, area.holds_each(*cells)] for cells in moved])
