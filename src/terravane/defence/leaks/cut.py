"""Where the barrier lies between the infection and an area.

Nothing in a world file says what the player meant as a barrier. It is taken to be the narrowest
place between the infection and the area, where ground that is cut straight, as shafts, tunnels and
linings are and caves are not, counts as far narrower than any other.
"""

from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.cores import beside
from terravane.defence.leaks import lines_kernel
from terravane.defence.leaks.cut_kernel import Network
from terravane.defence.reach import squares
from terravane.defence.reach.squares import Bits
from terravane.defence.reach.survey import Survey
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
_SAMPLES, _LEAST_SAMPLES = 128, 6
_WORTH_OF_A_SAMPLE = 30  # As a width.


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
    by_an_edge = _straight_edges(survey)
    widths[by_an_edge] = _BESIDE_A_CUT
    for distance in range(1, _BESIDE + 1):
        nearer, by_an_edge = by_an_edge, dilate(by_an_edge, 1)
        widths[by_an_edge & ~nearer] = _BESIDE_A_CUT + distance
    bridges, barrier = _bridges(survey, reached), by_an_edge.copy()
    for x, y, flanks, _ in reversed(bridges):
        near = squares.covering(Box.around(x, y, 2).within(survey.window)).slices
        widths[near], barrier[near] = max(_SURELY_A_CUT // flanks, 1), True

    # What grows in a trench can infect but not be infected, so it would link sides that are apart.
    # Where it does cross, that shows when the spread is followed up to the cut.
    linked = reached & ~(survey[Trait.OPEN] & squares.whole(by_an_edge) & ~seeds)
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
