"""Sweeps, for what no pass can be sure of because a build is in the way."""

import math

import numpy as np
from numpy.typing import NDArray

from terravane.defence.spraying.cover import Cover
from terravane.defence.spraying.ground import BAND, FORBIDDEN
from terravane.defence.spraying.passes import (
    AIM_ERROR_IN_HOURS,
    HEAD,
    HOURS,
    STRIP,
    Sweep,
    o_clock,
    within,
)
from terravane.defence.spraying.shafts import (
    IN_THE_AIR,
    SHAFT,
    SOLUTION,
    TUNNEL,
    Chooser,
    shafts_of,
)
from terravane.defence.spraying.targets import TileList
from terravane.world.area import Box, dilate

_USUAL_SWEEP = 8 * SOLUTION
_STANDING_ROW = HEAD + 2  # In a band, which then holds the whole player.
_SAMPLES = 100


def add_sweeps(chooser: Chooser, cover: Cover, *, new_shafts: bool) -> None:
    if len((cells := cover.left(chooser.ground.tiles.box)).xs):
        _Sweeper(chooser, cover).sweep_the_rest(cells, new_shafts)


class _Sweeper:
    def __init__(self, chooser: Chooser, cover: Cover) -> None:
        self._cover, self._aim = cover, chooser.aim
        self._ground = ground = chooser.ground
        self._near_kept = chooser.near_kept
        # `[x, band]`: the price of standing there, where that takes no new shaft.
        self._stands = np.full(ground.price.shape, FORBIDDEN, np.uint16)
        self._stands[ground.outside & (ground.price == 0) & ~self._near_kept] = IN_THE_AIR
        self._by_column: dict[int, list[Box]] = {}
        for box, _ in shafts_of(cover.shots, ground):
            self._by_column.setdefault(box.left, []).append(box)
        for x in self._by_column:
            self._price_column(x)

    def sweep_the_rest(self, cells: TileList, new_shafts: bool) -> None:
        """But not what lies beside a kept area, which takes a visit anyway."""
        ground, radius = self._ground, self._aim.radius
        if new_shafts:
            anew = np.minimum(ground.price + np.uint16(SHAFT + TUNNEL), FORBIDDEN)
            np.minimum(self._stands, anew, out=self._stands, where=~self._near_kept)
        hopeful = dilate(dilate(self._stands < FORBIDDEN, radius, axis=0), radius // BAND, axis=1)
        hopeful &= ~self._near_kept
        cells = cells.where(hopeful[cells.xs.clip(max=len(hopeful) - 1), cells.ys // BAND])
        waiting, first = np.ones(len(cells.xs) + 1, np.bool_), 0
        while (first := first + int(waiting[first:].argmax())) < len(cells.xs):
            x, y = int(cells.xs[first]), int(cells.ys[first])
            near = slice(first, cells.columns_of(Box.around(x, y, 2 * radius)).stop)
            xs, ys = cells.where(near)
            wanted = waiting[near] & (np.abs(ys - y) <= 2 * radius)
            if sweep := self._sweep_for(TileList(xs[wanted], ys[wanted])):
                self._cover.add([sweep])
                self._stands[sweep.x, sweep.y // BAND] = 0
                waiting[near] &= ~within(xs - sweep.x - 1, ys - sweep.y, radius - 1)
            else:
                waiting[near] &= (xs >= x + BAND) | (np.abs(ys - y) >= BAND // 2)

    def _price_column(self, x: int) -> None:
        """Nothing in a shaft, and a little digging beyond its ends."""
        ground = self._ground
        prices = np.where(ground.outside[x] & (ground.price[x] == 0), IN_THE_AIR, FORBIDDEN)
        for longer in map(ground.lengthening, self._by_column[x]):
            prices = np.where(longer < TUNNEL, np.minimum(longer, prices), prices)
        self._stands[x] = np.where(self._near_kept[x], FORBIDDEN, prices)

    def _sweep_for(self, cells: TileList) -> Sweep | None:
        """Of those that reach the first cell, the one that reaches most for its price."""
        # A strip is clean only if all of it is.
        x, y, radius = int(cells.xs[0]), int(cells.ys[0]), self._aim.radius - (STRIP - 1)
        left, top, right, bottom = Box.around(x, y, radius + 1)
        window = Box(left, top // BAND, right, bottom // BAND + 1)
        window = window.within(Box(0, 0, *self._stands.shape))
        columns, bands = np.array(np.nonzero(self._stands[window.slices] < FORBIDDEN), np.int32)
        columns, rows = columns + window.left, BAND * (bands + window.top) + _STANDING_ROW
        reaching = within(x - columns - 1, y - rows, radius)
        if not reaching.any():
            return None
        columns, rows = columns[reaching], rows[reaching]
        xs, ys = (each[:: len(each) // _SAMPLES + 1] for each in cells)
        reached = within(xs - columns[:, None] - 1, ys - rows[:, None], radius)
        worth = reached.sum(axis=1) / (_USUAL_SWEEP + self._stands[columns, rows // BAND])
        # They should fill a narrow angle, without being far away.
        apart = np.hypot(xs.mean() - columns, ys.mean() - rows).round()
        equals = np.flatnonzero(worth == worth.max())
        equals = equals[apart[equals].argsort(kind="stable")]
        tried = dict.fromkeys(equals[[-1, len(equals) // 2, len(equals) // 8]].tolist())
        sweeps = (self._from(int(columns[each]), int(rows[each]), cells) for each in tried)
        return min(sweeps, key=lambda sweep: sweep.seconds)

    def _from(self, x: int, y: int, cells: TileList) -> Sweep:
        dx, dy = cells.xs - x - 1, cells.ys - y
        hit = within(dx, dy, self._aim.radius)
        farthest = math.sqrt((dx[hit] ** 2 + dy[hit] ** 2).max())
        return Sweep.out_to(farthest, x, y, *_arc(o_clock(dx[hit], dy[hit])))


def _arc(directions: NDArray[np.float64]) -> tuple[int, int]:
    """The start and the length of the fewest whole hours that hold them, however one aims."""
    directions = np.sort(directions)
    after_the_widest_gap = int(np.diff(directions, prepend=directions[-1] - HOURS).argmax())
    first, last = directions[after_the_widest_gap], directions[after_the_widest_gap - 1]
    error = AIM_ERROR_IN_HOURS + 0.001
    start, end = math.floor(first - error), math.ceil(last + HOURS * (last < first) + error)
    return (start - 1) % HOURS + 1, min(end - start, HOURS)
