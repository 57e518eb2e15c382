"""What a planner hands back: a barrier, and the steps that make it."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Self

from terravane.game.ids import Block
from terravane.world.area import Area, Box
from terravane.world.changes import Changes
from terravane.world.tiles import Tiles


@dataclass(frozen=True)
class DigStep:
    """A box to dig out, or to fill with the lining. What one step places, no other digs out."""

    work: str  # "dig" or "line"
    side: str  # Of a lining: "west", "east", "ceiling", "floor", or "all" for a plug.
    box: Box

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {"box": self.box._asdict()}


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
    to_dig: Area = field(repr=False)  # Solid blocks, with those that the lining replaces.
    to_place: Area = field(repr=False)
    dug: Counter[int]  # By block id.

    @classmethod
    def of(cls, changes: Changes, lining: int) -> Self:
        xs, ys = changes.cells
        old, new = (tiles.at_each(xs, ys)["block"] for tiles in (changes.before, changes.after))
        dug, placed = (old != new) & Block.having("solid")[old], (old != new) & (new == lining)
        to_dig, to_place = (Area.of_cells(xs[where], ys[where]) for where in (dug, placed))
        return cls(lining, to_dig, to_place, Counter(old[dug].tolist()))


@dataclass(frozen=True, eq=False, kw_only=True)
class Barrier:
    tiles: Tiles = field(repr=False)  # The world's, with the work done.
    work: BarrierWork
    legs: tuple[Leg, ...]  # In the order of the work. Sides that need none are left out.
    rings: tuple[tuple[tuple[int, int], ...], ...]  # The corners of each one's middle line.
    band: Area = field(repr=False)  # The barrier itself, with the parts that need no work.
    enclosed: Area = field(repr=False)
