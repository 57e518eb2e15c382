"""The two ways to spray, and what each is sure to clean and may touch."""

import math
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.game.sprayers import ROWS_FALLEN_PER_SHOT, SHOTS_PER_SECOND, Sprayer
from terravane.world.area import Area, Box, Coordinates, Mask

Facing = Literal["west", "east"]
SIDES: tuple[Facing, Facing] = ("west", "east")

AIM_ERROR = 10  # Degrees above or below level.
# What must be cleaned is kept in strips of this many columns. Line n is the west edge of strip n.
STRIP = 2
SHAFT_WIDTH = 2
HEAD = 2  # Rows that a player fills above the one at their feet.
HOURS = 12  # On a clock's face.
AIM_ERROR_IN_HOURS = AIM_ERROR * HOURS / 360
_BETWEEN_SWEPT_SHOTS = 3  # Tiles. A shot cleans 5 across, which leaves room for an uneven hand.


class SprayPass(NamedTuple):
    """A fall in the columns `x` and `x + 1`, spraying from row `top` to row `bottom`, inclusive."""

    x: int
    top: int
    bottom: int
    side: Facing

    @property
    def box(self) -> Box:
        """Where the player must have room."""
        return Box(self.x, self.top - HEAD, self.x + SHAFT_WIDTH, self.bottom + 2)

    def solution(self, sprayer: Sprayer) -> int:
        shots = (self.bottom - self.top) / ROWS_FALLEN_PER_SHOT + 1
        return math.ceil(shots / sprayer.shots_per_solution)

    def swept(self, sprayer: Sprayer) -> Area:
        """All that it converts with a true aim."""
        west, east = (math.ceil(sprayer.flight) * (self.side == side) for side in SIDES)
        flown = Box(self.x - west, self.top, self.x + SHAFT_WIDTH + east, self.bottom + 1)
        return Area.of_box(flown.grown(sprayer.brush))


class Sweep(NamedTuple):
    """A steady turn of the aim, clockwise, by a player who hangs in the columns `x` and `x + 1`."""

    x: int
    y: int
    start: int  # O'clock, from 1 to 12.
    hours: int
    seconds: int

    @classmethod
    def out_to(cls, distance: float, x: int, y: int, start: int, hours: int) -> "Sweep":
        """Slow enough to leave no gaps that far away."""
        shots = distance * hours * math.tau / HOURS / _BETWEEN_SWEPT_SHOTS + 1
        return cls(x, y, start, hours, math.ceil(shots / SHOTS_PER_SECOND + 1e-6))

    @property
    def gapless(self) -> float:
        """How far away its shots are still close enough together."""
        gaps = self.seconds * SHOTS_PER_SECOND - 1
        return _BETWEEN_SWEPT_SHOTS * gaps / (self.hours * math.tau / HOURS)

    @property
    def end(self) -> int:
        return (self.start + self.hours - 1) % HOURS + 1

    @property
    def box(self) -> Box:
        """Where the player must have room."""
        return Box(self.x, self.y - HEAD, self.x + SHAFT_WIDTH, self.y + 2)

    def solution(self, sprayer: Sprayer) -> int:
        return math.ceil(self.seconds * SHOTS_PER_SECOND / sprayer.shots_per_solution)

    def swept(self, sprayer: Sprayer) -> Area:
        """All that it converts with a true aim."""
        sector = _sector(sprayer, self.start, self.hours)
        return Area(sector.box.moved(self.x + 1, self.y), sector.mask)


Shots = SprayPass | Sweep


def within(dx: Coordinates, dy: Coordinates, radius: float) -> Mask:
    return np.square(dx, dtype=np.float32) + np.square(dy, dtype=np.float32) <= radius * radius


@cache
def _sector(sprayer: Sprayer, start: int, hours: int) -> Area:
    flight = math.ceil(sprayer.flight)
    dx, dy, directions = _round_the_gun(flight)
    flown = ((directions - start) % HOURS <= hours) & within(dx, dy, flight)
    shots = Area.of_cells(dx[flown], dy[flown])
    return shots.grown(sprayer.brush, shots.box.grown(sprayer.brush))


@cache
def _round_the_gun(reach: int) -> tuple[Coordinates, Coordinates, NDArray[np.float64]]:
    """The offsets of a square of tiles, and their directions."""
    dx, dy = np.mgrid[-reach : reach + 1, -reach : reach + 1].astype(np.int32)
    return dx, dy, o_clock(dx, dy)


def o_clock(dx: Coordinates, dy: Coordinates) -> NDArray[np.float64]:
    """Directions, from 0 to below 12. Rounded, since machines differ in the last digit."""
    hours: NDArray[np.float64] = np.round(np.arctan2(dx, -dy) * HOURS / math.tau, 6) % HOURS
    return hours


def runs(mask: Mask, joining: int = 0) -> list[tuple[int, int]]:
    """The start and the end of each run of set values. Gaps up to `joining` long are filled."""
    edges = _edges(mask).tolist()
    found: list[tuple[int, int]] = []
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        if found and start - found[-1][1] <= joining:
            start = found.pop()[0]
        found.append((start, end))
    return found


def _edges(mask: Mask) -> NDArray[np.intp]:
    """Where runs along the last axis start and end, as flat indices with that axis one longer."""
    changes = np.zeros((*mask.shape[:-1], mask.shape[-1] + 1), np.bool_)
    changes[..., :-1] = mask
    changes[..., 1:] ^= mask
    return np.flatnonzero(changes)


class Aim:
    """What a sprayer is sure to hit, and what it may, when it is held up to `AIM_ERROR` off."""

    def __init__(self, sprayer: Sprayer, width: int) -> None:
        self.sprayer, error = sprayer, math.radians(AIM_ERROR)
        # Rounding down leaves most of a column to spare, for a player who stands a little off.
        self.reach = int(sprayer.flight * math.cos(error)) + sprayer.brush
        self.radius = int(sprayer.flight)  # Of a sweep.
        self.strips = (self.reach + STRIP // 2) // STRIP
        middles = np.arange(1, width + 1)
        ends = middles - self.reach + STRIP - 1, middles + STRIP // 2, middles + self.reach
        # `[x]`: the lines at which a shaft's reach begins, at which it is, and at which that ends.
        self.lines = (np.stack(ends, axis=1) // STRIP).clip(0, -(-width // STRIP)).astype(np.intc)
        # For each strip from the shaft out, a pass must start early, less what the brush covers.
        # It must stop later still: its last shot may come three rows before the end, and the Depth
        # Meter reads the feet.
        out = STRIP * np.arange(1, self.strips + 1)
        drift = np.ceil(out * math.tan(error)).astype(np.int32)
        self.early, self.late = np.maximum(drift - sprayer.brush, 0), drift + 2
        # How far a shot can stray, in whole strips from the line and in rows from the pass.
        self.strips_ahead = math.ceil((sprayer.flight + sprayer.brush + STRIP) / STRIP)
        self.strips_behind = math.ceil((sprayer.brush + STRIP - 1) / STRIP)
        self.stray = math.ceil(sprayer.flight * math.sin(error)) + sprayer.brush + HEAD

    def sure_of(self, one: Shots, strips: NDArray[np.int8]) -> tuple[NDArray[np.int8], Mask]:
        """A view of `strips[strip, y]`, and which of that is sure to be hit.

        For a pass it runs from the shaft outwards, and from its top down.
        """
        if isinstance(one, Sweep):
            return self._sure_of_sweep(one, strips)
        west, line, east = self.lines[one.x].tolist()
        rows = strips[:, one.top : one.bottom + 1]
        view = rows[west:line][::-1] if one.side == "west" else rows[line:east]
        out, ys = len(view), np.arange(one.top, one.top + view.shape[1], dtype=np.int32)
        first, last = one.top + self.early[:out, None], one.bottom - self.late[:out, None]
        return view, (first <= ys) & (ys <= last)

    def _sure_of_sweep(self, one: Sweep, strips: NDArray[np.int8]) -> tuple[NDArray[np.int8], Mask]:
        reach = self.radius + STRIP
        dx, dy, hours = _round_the_gun(reach)
        hit, error = within(dx, dy, min(one.gapless, self.radius)), AIM_ERROR_IN_HOURS
        if one.hours < HOURS:
            hit &= (hours - one.start - error) % HOURS <= one.hours - 2 * error
        square = Box.around(one.x + 1, one.y, reach)
        left, top, right, bottom = square.within(Box(0, 0, STRIP * len(strips), strips.shape[1]))
        first, end = -(-left // STRIP), right // STRIP
        hit = hit[Box(STRIP * first, top, STRIP * end, bottom).slices_in(square)]
        return strips[first:end, top:bottom], hit.reshape(end - first, STRIP, -1).min(axis=1)

    def rows_to_spray(self, wanted: Mask) -> Mask:
        """From where to fire to be sure of `wanted[strip, y]`, whose strips run outwards."""
        rows = wanted.shape[1]
        strips, ys = np.divmod(_edges(wanted), rows + 1)
        tops = np.maximum(ys[::2] - self.early[strips[::2]], 0)
        ends = np.minimum(ys[1::2] + self.late[strips[::2]], rows)
        opened = np.bincount(tops, minlength=rows + 1) - np.bincount(ends, minlength=rows + 1)
        return opened[:rows].cumsum() > 0
