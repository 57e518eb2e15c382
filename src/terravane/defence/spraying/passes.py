"""A pass is a fall with the button held, facing one way. This is what one cleans and touches."""

import math
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.game.sprayers import ROWS_FALLEN_PER_SHOT, Sprayer
from terravane.world.area import Box, Mask

Facing = Literal["west", "east"]
SIDES: tuple[Facing, Facing] = ("west", "east")

AIM_ERROR = 10  # Degrees above or below level.
# What must be cleaned is kept in strips of this many columns. Line n is the west edge of strip n.
STRIP = 4
SHAFT_WIDTH = 2
HEAD = 2  # Rows that a player fills above the one at their feet.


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

    def swath(self, sprayer: Sprayer) -> Box:
        """All that it converts with a level aim."""
        west, east = (math.ceil(sprayer.flight) * (self.side == side) for side in SIDES)
        flown = Box(self.x - west, self.top, self.x + SHAFT_WIDTH + east, self.bottom + 1)
        return flown.grown(sprayer.brush)


def line_of(x: int) -> int:
    """The line nearest to the middle of a shaft."""
    return (x + 1 + STRIP // 2) // STRIP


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

    def __init__(self, sprayer: Sprayer) -> None:
        error = math.radians(AIM_ERROR)
        # A column is left to spare, for a player who stands a little off.
        self.reach = int(sprayer.flight * math.cos(error)) + sprayer.brush - 1
        self.strips = (self.reach + STRIP // 2) // STRIP
        # Rows by which a pass must start early and stop late, for each strip from the shaft out.
        drift = STRIP * np.arange(1, self.strips + 1) * math.tan(error)
        self.early = np.ceil(drift).astype(np.int32) + 1
        self.late = self.early + 1  # The Depth Meter reads the feet, which are ahead of the gun.
        # How far a shot can stray, in whole strips from the line and in rows from the pass.
        self.strips_ahead = math.ceil((sprayer.flight + sprayer.brush + STRIP) / STRIP)
        self.strips_behind = math.ceil((sprayer.brush + STRIP - 1) / STRIP)
        self.stray = math.ceil(sprayer.flight * math.sin(error)) + sprayer.brush + HEAD

    def strips_from(self, x: int, side: Facing, total: int) -> NDArray[np.intp]:
        """Those within reach, from the shaft outwards."""
        line = line_of(x)
        if side == "west":
            return np.arange(line - 1, max(-((self.reach - x - 1) // STRIP), 0) - 1, -1)
        return np.arange(line, min((x + 1 + self.reach) // STRIP, total))

    def cleaned(self, one: SprayPass, total: int) -> list[tuple[int, slice]]:
        """Indices `[strip, y]` of what a pass is sure to hit."""
        strips = self.strips_from(one.x, one.side, total).tolist()
        margins = zip(strips, self.early.tolist(), self.late.tolist(), strict=False)
        return [
            (strip, slice(one.top + early, max(one.bottom + 1 - late, 0)))
            for strip, early, late in margins
        ]

    def rows_to_spray(self, wanted: Mask) -> Mask:
        """From where to fire to be sure of `wanted[strip, y]`, whose strips run outwards."""
        rows = wanted.shape[1]
        strips, ys = np.divmod(_edges(wanted), rows + 1)
        tops = np.maximum(ys[::2] - self.early[strips[::2]], 0)
        ends = np.minimum(ys[1::2] + self.late[strips[::2]], rows)
        opened = np.bincount(tops, minlength=rows + 1) - np.bincount(ends, minlength=rows + 1)
        return opened[:rows].cumsum() > 0
