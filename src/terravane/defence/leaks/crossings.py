"""Where the infection crosses a barrier on its way to an area, and how.

Nothing in a world file says what the player meant as a barrier. It is taken to be the narrowest
place between the infection and the area, where ground that is cut straight, as shafts, tunnels and
linings are and caves are not, counts as far narrower than any other.
"""

from enum import StrEnum
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.cores import beside
from terravane.defence.leaks import lines_kernel
from terravane.defence.leaks.cut_kernel import Network
from terravane.defence.reach import squares
from terravane.defence.reach.squares import Bits
from terravane.defence.reach.survey import Reached, Survey
from terravane.spread.cells import Trait
from terravane.world.area import Box, Mask, dilate
from terravane.world.flood import regions

# In squares of 4 x 4 tiles.
_STRAIGHT_FROM = 3
_CARRIED_ON = 4  # Past the end of a straight edge, over a cave or a flaw.
_BESIDE = 2
_NEAR_THE_AREA = 40

_SURELY_A_CUT = 64  # Tiles of flank. A bridge over one with fewer counts as wider.
_BESIDE_A_CUT = 14
_OPEN_GROUND_WIDTH = 300
_WIDEST = 16_000
_MOST_EFFORT = 12_000_000
_LOOKED_AROUND = 11
_SAMPLES, _LEAST_SAMPLES = 128, 6
_WORTH_OF_A_SAMPLE = 30  # As a width.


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


def _straight_edges(survey: Survey) -> Mask:
    """The squares along which the ground ends in a straight side or ceiling."""
    ground = survey.ground & survey.inner
    edges = np.zeros(ground.shape, np.bool_)
    # Floors are left out: the surface is often flat by nature.
    for step, whole_lines in (
        ((1, 0), squares.full_columns),
        ((-1, 0), squares.full_columns),
        ((0, -1), squares.full_rows),
    ):
        lines = whole_lines(ground & ~squares.shifted(survey.ground, *step))
        if step[0]:
            across, starts = squares.occupied(lines[:, :-2] & lines[:, 1:-1] & lines[:, 2:])
        else:
            starts, across = squares.occupied(lines[:-2] & lines[1:-1] & lines[2:])
        marks = edges.T if step[0] else edges
        for offset in range(-_CARRIED_ON, _STRAIGHT_FROM + _CARRIED_ON):
            marks[np.clip(starts + offset, 0, len(marks) - 1), across] = True
    return edges


class Bridge(NamedTuple):
    """Ground in a shaft or a tunnel."""

    x: int
    y: int
    flanks: int  # Tiles of straight side near by. The more, the surer it is that somebody dug this.
    is_whole: bool


class Cut(NamedTuple):
    inside: Mask  # The squares on the area's side of the barrier.
    barrier: Mask  # Those that look like part of one.
    bridges: list[Bridge]  # The surest first.


def _bridges(survey: Survey, reached: Bits) -> list[Bridge]:
    """Those that start in a square which is reached, the surest first and then from the west."""
    tunnels = beside(partial(lines_kernel.bridges, survey.ground, True))
    shafts = lines_kernel.bridges(survey.ground, False)
    found = []
    for rows in (shafts[:, [0, 1, 0, 2, 3, 4]], tunnels()[:, [1, 0, 2, 0, 3, 4]]):
        (columns, levels), (xs, ys) = np.divmod(rows[:, :2].T, squares.SIDE)
        order = np.lexsort((ys, xs, levels, columns))
        found += rows[order[reached[columns, levels][order] > 0], 2:].tolist()
    return sorted(map(Bridge._make, found), key=lambda bridge: -bridge.flanks)


def inner_side(survey: Survey, reached: Bits, seeds: Bits, area: Bits) -> Cut:
    starts = reached & area > 0
    cut = _cut(survey, reached, seeds, starts, _widths_by_distance(starts), None)
    return cut._replace(inside=cut.inside | starts)


def behind_barriers(survey: Survey, reached: Bits, seeds: Bits, area: Bits) -> Cut | None:
    """The same for an area of which a barrier may leave some out: the large parts behind one."""
    spots = np.flatnonzero(area)
    samples = np.zeros(area.shape, np.bool_)
    samples.ravel()[spots[:: len(spots) // _SAMPLES + 1]] = True
    samples &= reached & area > 0
    if samples.sum() < _LEAST_SAMPLES:
        return None
    widths = np.full(area.shape, _OPEN_GROUND_WIDTH, np.int16)
    cut = _cut(survey, reached, seeds, samples, widths, _WORTH_OF_A_SAMPLE)
    for part in regions(cut.inside, diagonal=True):
        cut.inside[part] = samples[part].sum() >= _LEAST_SAMPLES
    return cut if cut.inside.any() else None


def _cut(
    survey: Survey,
    reached: Bits,
    seeds: Bits,
    starts: Mask,
    widths: NDArray[np.int16],
    worth: int | None,
) -> Cut:
    by_an_edge = [_straight_edges(survey)]
    for _ in range(_BESIDE):
        by_an_edge.append(dilate(by_an_edge[-1], 1))
    for distance in reversed(range(len(by_an_edge))):
        widths[by_an_edge[distance]] = _BESIDE_A_CUT + distance
    bridges, barrier = _bridges(survey, reached), by_an_edge[-1].copy()
    for x, y, flanks, _ in reversed(bridges):
        near = squares.covering(Box.around(x, y, 2).within(survey.window)).slices
        widths[near], barrier[near] = max(_SURELY_A_CUT // flanks, 1), True

    # What grows in a trench can infect but not be infected, so it would link sides that are apart.
    # Where it does cross, that shows when the spread is followed up to the cut.
    linked = reached & ~(survey[Trait.OPEN] & squares.whole(by_an_edge[-1]) & ~seeds)
    ends = (seeds & linked > 0) & ~starts
    reach = survey.rules.tables.spread.reach
    if worth:  # What the infection gets to without passing any straight cut is behind no barrier.
        in_the_open = Network(linked & ~squares.whole(barrier), reach).joined_to(ends)
        behind = np.zeros_like(starts)
        for part in regions((linked > 0) & ~in_the_open, diagonal=True):
            if len(part[0]) > _LEAST_SAMPLES and starts[part].sum() >= _LEAST_SAMPLES:
                behind[part] = True
        if not (starts := starts & behind).any():
            return Cut(behind, barrier, bridges)
    inside = Network(linked, reach).near_side(starts, ends, widths, _MOST_EFFORT, worth)
    # So wide a way in has no narrow place, and the area's own outline serves.
    inside = np.zeros_like(starts) if inside is None else inside
    return Cut(inside, dilate(barrier, _BESIDE), bridges)


def _widths_by_distance(starts: Mask) -> NDArray[np.int16]:
    """Open ground is the wider the farther off it is: a way in is best shown near the area."""
    by_axis = []
    for axis, size in enumerate(starts.shape):
        first, last = np.flatnonzero(starts.any(axis=1 - axis))[[0, -1]]
        places = np.arange(size)
        beyond = np.maximum(first - places, places - last).clip(0) / _NEAR_THE_AREA
        by_axis.append(np.minimum(_OPEN_GROUND_WIDTH * (1 + beyond**2), _WIDEST).astype(np.int16))
    widths: NDArray[np.int16] = np.maximum.outer(*by_axis)
    return widths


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
