"""What a planner hands back: a barrier, and the steps that make it."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from terravane.game.ids import Block
from terravane.world.area import Area, Box, Coordinates
from terravane.world.changes import Changes
from terravane.world.tiles import Tiles


class DigHazard(NamedTuple):
    """Something on a step's way that the digger should know of."""

    kind: str  # "lava", "water", "honey", "sand", "hive", "orb", "bulb" or "standing"
    box: Box


@dataclass(frozen=True)
class DigStep:
    """A box to dig out, or to fill with the lining. A stretch is dug first, and then lined."""

    work: str  # "dig" or "line"
    # Of a lining: "west", "east", "ceiling" or "floor"; "both", which may leave the box's middle
    # line open; or "all" for a plug.
    side: str
    box: Box
    kind: str  # "shaft" or "tunnel"
    heading: str  # The way that it is worked: "down", "up", "east" or "west".
    stretch: int  # From 1. The steps of one stretch join up.
    blocks: int  # To dig, or to place.
    bombs: int = 0  # That dig it, in a plan for bombs.
    hardest: int | None = None  # The id of the block that needs the best pickaxe.
    hazards: tuple[DigHazard, ...] = ()
    # Where it lines both sides of all that several steps dug: the first and the last, from 1. Its
    # box then only frames them, and each leg has its own piece.
    along: tuple[int, int] | None = None

    def to_json(self) -> dict[str, Any]:
        hazards = [{"kind": kind, "box": box._asdict()} for kind, box in self.hazards]
        return vars(self) | {"box": self.box._asdict(), "hazards": hazards}


@dataclass(frozen=True)
class Leg:
    """One straight side of a barrier, three tiles wide."""

    ring: int  # From 1.
    kind: str  # "shaft" or "tunnel"
    box: Box  # From its first tile of work to its last.
    middle: tuple[int, int]  # A tile of its middle line.
    stretches: tuple[DigStep, ...]
    dug: int
    placed: int

    def to_json(self) -> dict[str, Any]:
        steps = [step.to_json() for step in self.stretches]
        return vars(self) | {"box": self.box._asdict(), "stretches": steps}


@dataclass(frozen=True, eq=False)
class BarrierWork:
    """The tiles that a player has to change. Every count and picture of the work goes by these."""

    lining: int
    _dug_cells: tuple[Coordinates, Coordinates] = field(repr=False)
    _placed_cells: tuple[Coordinates, Coordinates] = field(repr=False)
    dug: Counter[int]  # By block id.

    @classmethod
    def of(cls, changes: Changes, lining: int) -> Self:
        xs, ys = changes.cells
        old, new = (tiles.at_each(xs, ys)["block"] for tiles in (changes.before, changes.after))
        dug, placed = (old != new) & Block.having("solid")[old], (old != new) & (new == lining)
        return cls(lining, (xs[dug], ys[dug]), (xs[placed], ys[placed]), Counter(old[dug].tolist()))

    @property
    def placed(self) -> int:
        return len(self._placed_cells[0])

    @cached_property
    def to_dig(self) -> Area:
        """Solid blocks, with those that the lining replaces."""
        return Area.of_cells(*self._dug_cells)

    @cached_property
    def to_place(self) -> Area:
        return Area.of_cells(*self._placed_cells)


@dataclass(frozen=True, eq=False, kw_only=True)
class Barrier:
    tiles: Tiles = field(repr=False)  # The world's, with the work done.
    work: BarrierWork
    steps: tuple[DigStep, ...]  # The most urgent stretch first.
    legs: tuple[Leg, ...]  # The same steps, by the side that they are in.
    rings: tuple[tuple[tuple[int, int], ...], ...]  # The corners of each one's middle line.
    sides: tuple[Box, ...]  # Of the rings, with those that need no work.

    @classmethod
    def none(cls, tiles: Tiles, lining: int) -> Self:
        work = BarrierWork(
            lining, (np.empty(0, np.int32),) * 2, (np.empty(0, np.int32),) * 2, Counter()
        )
        return cls(tiles=tiles, work=work, steps=(), legs=(), rings=(), sides=())

    @cached_property
    def band(self) -> Area:
        """The barrier itself."""
        return Area.union(map(Area.of_box, self.sides))
