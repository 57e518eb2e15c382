"""The way from the surface to a stretch that begins under the ground."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from terravane.defence.barriers import prices
from terravane.defence.barriers.lattice import Point
from terravane.defence.barriers.prices import FORBIDDEN, TURN
from terravane.defence.barriers.site import NEAR_A_BUILD, DigSite
from terravane.defence.barriers.trenches import WIDTH, Part, Stretch, Trench
from terravane.spread.cells import EDGE
from terravane.world.area import Box
from terravane.world.places import places
from terravane.world.tiles import TileView

_FARTHEST = 200  # Columns to either side.
_NEAR_A_HOME = 50
_CLEAR_OF_THE_SEALED = 16  # Grass would grow on the soil that it bares.
_ABOVE_THE_GROUND = 24  # Rows in which a lake or a house would be in the way.


def with_a_way_down(
    site: DigSite, dug: TileView, stretch: Stretch, sealed: Sequence[Box]
) -> Stretch:
    """Unless it needs none, or builds bar every one.

    It spares the lining in `dug`, and keeps away from what is `sealed` without this barrier.
    """
    start = stretch.parts[0].start
    if not (stretch.is_dug and site.is_buried(*start)) or _is_lived_by(site, stretch):
        return stretch
    corners = _corners(site, dug, start, sealed)
    trenches = [Trench(site, ends, contains=False) for ends in pairwise(corners)]
    for trench in trenches:
        trench.dug[:] = True
    way = (Part(trench, slice(0, len(trench.dug)), trench.forwards) for trench in trenches)
    return stretch._replace(way_down=tuple(way))


def _is_lived_by(site: DigSite, stretch: Stretch) -> bool:
    """Whoever has a home or a pylon down there has a way to it."""
    near = Box.enclosing(part.box for part in stretch.parts).grown(_NEAR_A_HOME)
    settled = (place for place in places(site.world) if place.kind in ("town", "pylon"))
    return any(near.holds(p.x, p.y) and site.cover(p.x, p.y) for p in settled)


def _corners(site: DigSite, dug: TileView, start: Point, sealed: Sequence[Box]) -> list[Point]:
    """Of the cheapest shaft, and of a tunnel from its foot unless it is right above the start."""
    x, y = start
    window = Box(x - _FARTHEST, 0, x + _FARTHEST + 1, y + 2)
    window = window.within(dug.box.grown(-EDGE)._replace(top=0))
    plane, (shaft, tunnel) = prices.marks_over(site, dug, window), prices.of_a_way_down()
    for box in sealed:
        plane[box.grown(_CLEAR_OF_THE_SEALED).within(window).slices_in(window)] |= NEAR_A_BUILD
    xs = np.arange(window.left + 1, window.right - 1)
    tops = np.minimum.reduce([site.skyline[xs + dx] for dx in (-1, 0, 1)])
    from_row = site.skyline[window.left : window.right, None] - _ABOVE_THE_GROUND
    in_the_way = np.arange(window.bottom - WIDTH) >= from_row
    down = (shaft.take(plane[:, :-WIDTH]) * in_the_way).sum(axis=1)
    # The way ends right beside the three tiles by three that the stretch begins with.
    across = tunnel.take(plane[:, -WIDTH:]).sum(axis=1, dtype=np.float64)
    across += prices.of_a_barrier()[2].take(plane[:, -WIDTH - 1])
    west, east = max(x - 1 - window.left, 0), x + 2 - window.left
    tunnels = np.zeros(window.width)
    tunnels[:west], tunnels[east:] = across[:west][::-1].cumsum()[::-1], across[east:].cumsum()
    totals = np.convolve(down, np.ones(WIDTH), "valid") + np.maximum(tunnels[:-2], tunnels[2:])
    totals += TURN * (xs != x)
    totals[(xs != x) & (abs(xs - x) <= WIDTH) | (tops >= y - 2 * WIDTH)] = FORBIDDEN
    best = int(totals.argmin())
    if totals[best] >= FORBIDDEN:
        return []
    column = int(xs[best])
    top = column, int(tops[best]) + 1
    if column == x:
        return [top, (x, y - WIDTH)]
    return [top, (column, y), (x + WIDTH * (1 if column > x else -1), y)]
