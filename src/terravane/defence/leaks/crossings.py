"""How the infection crosses a barrier."""

from enum import StrEnum

import numpy as np

from terravane.defence.reach import squares
from terravane.defence.reach.closure import Reached
from terravane.defence.reach.squares import Bits
from terravane.defence.reach.survey import Survey
from terravane.spread.cells import Trait
from terravane.world.area import Box, Mask, dilate
from terravane.world.flood import regions

_LOOKED_AROUND = 11  # Tiles.


class LeakReason(StrEnum):
    """How the infection gets in."""

    INSIDE = "already inside"
    V = "the V may land inside"
    OPEN = "no barrier"
    BRIDGE = "bridge"
    SOIL = "grass creeps"
    GAP_OF_ONE = "gap of one"
    GAP_OF_TWO = "gap of two"
    MUD = "mud"
    SAND = "falling sand"
    PLANT = "plant"
    VINE = "vine"
    THORN = "thorn"
    JUNGLE_THORN = "jungle thorn"


def explain(
    survey: Survey, reached: Reached, outer: Bits, ends: tuple[Bits, Bits], x: int, y: int
) -> tuple[LeakReason, int, int]:
    """The plainest way across the barrier near (x, y), and the tile where that is best seen.

    `outer` is what is reached short of the cut; `ends` are the sources and the area.
    """
    box = Box.around(x, y, _LOOKED_AROUND).within(survey.window)

    def near(bits: Bits) -> Mask:
        return survey.unpack(bits, box)

    tiles, outside = near(reached.tiles), near(outer)

    def anchors(side: Mask, known: Bits) -> Mask:
        """Tiles that are surely on one side. The cut can lie a square off the barrier itself."""
        sure = side & (~dilate(tiles & ~side, squares.SIDE) | near(known))
        return sure if (sure & tiles).any() else side

    start, end = anchors(outside, ends[0]), anchors(~outside, ends[1])

    def sides(passable: Mask, reach: int) -> tuple[Mask, Mask]:
        return _spread(passable, start, reach), _spread(passable, end, reach)

    solid = tiles & ~near(survey[Trait.OPEN] & ~survey.unknown)
    soil = near(survey[Trait.SOIL])
    firm = solid & ~(soil & near(survey[Trait.MUDDY]))
    thorns, vines = tiles & near(reached.thorns), tiles & near(reached.vines)
    jungle_thorns = tiles & near(survey.jungle.thorns)
    falls = near(reached.falls)
    before = np.zeros_like(tiles)
    ways = [
        (LeakReason.BRIDGE, solid & ~soil, 1),
        (LeakReason.SOIL, solid, 1),
        (LeakReason.GAP_OF_ONE, firm, 2),
        (LeakReason.GAP_OF_TWO, firm, 3),
        (LeakReason.MUD, solid, 3),
        (LeakReason.SAND, solid | falls, 3),
        (LeakReason.PLANT, tiles & ~thorns & ~vines | solid | falls, 3),
        (LeakReason.VINE, tiles & ~thorns | vines | falls, 3),
        (LeakReason.THORN, tiles & ~jungle_thorns | vines | falls, 3),
        (LeakReason.JUNGLE_THORN, tiles, 3),
    ]
    for way in ways:
        reason, passable, reach = way
        from_outside, from_inside = sides(passable, reach)
        crossing = from_outside & from_inside
        if crossing.any():
            break
        before = passable
    else:  # The way winds out of sight.
        if (falls & ~solid)[x - box.left, y - box.top]:
            return LeakReason.SAND, x, _under_the_sand(survey, reached, x, y)
        return (LeakReason.BRIDGE if solid[x - box.left, y - box.top] else LeakReason.PLANT), x, y

    if reason in (LeakReason.GAP_OF_ONE, LeakReason.GAP_OF_TWO):
        from_outside, from_inside = sides(passable, reach - 1)
        telling = dilate(from_outside, reach) & from_inside
    else:
        telling = crossing & ~before
    xs, ys = np.nonzero(telling if telling.any() else crossing)
    distances = abs(xs + box.left - x) + abs(ys + box.top - y)
    if reach == 1:  # A bridge is where the ground is thinnest.
        crowding = np.lib.stride_tricks.sliding_window_view(np.pad(solid, 2, "edge"), (5, 5))
        distances += 3 * crowding[xs, ys].sum(axis=(1, 2))
    best = distances.argmin()
    x, y = box.left + int(xs[best]), box.top + int(ys[best])
    return reason, x, _under_the_sand(survey, reached, x, y) if reason is LeakReason.SAND else y


def _under_the_sand(survey: Survey, reached: Reached, x: int, y: int) -> int:
    """The row in which a fall through this tile begins, however far above."""
    above = Box(x, survey.window.top, x + 1, y)
    in_the_air = survey.unpack(reached.falls, above) & survey.unpack(survey[Trait.OPEN], above)
    return y - int(np.logical_and.accumulate(in_the_air[0, ::-1]).sum())


def _spread(passable: Mask, seeds: Mask, reach: int) -> Mask:
    """The passable tiles that `seeds` lead to, in steps of up to `reach`."""
    # Tiles are within reach of each other just if their blots of that size touch.
    blots = np.pad(passable, (0, reach - 1))
    for along in (blots, blots.T):
        for _ in range(reach - 1):
            along[1:] |= along[:-1]
    wanted = np.pad(passable & seeds, (0, reach - 1))
    found = np.zeros_like(blots)
    for cells in regions(blots, diagonal=True):
        found[cells] = wanted[cells].any()
    return found[: passable.shape[0], : passable.shape[1]] & passable
