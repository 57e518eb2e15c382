"""What a planner hands back: a barrier, and the steps that make it."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from terravane.game.ids import Block
from terravane.world.area import Area, Box, Coordinates
from terravane.world.changes import Changes


class DigHazard(NamedTuple):
    """Something on a step's way that the digger should know of."""

    kind: str  # "lava", "water", "honey", "sand", "hive", "orb", "bulb" or "standing"
    box: Box


@dataclass(frozen=True)
class DigStep:
    """A box to dig out, or to fill with the lining. A stretch is dug first, and then lined."""

    work: str  # "dig" or "line"
    # Of a lining: "west", "east", "ceiling" or "floor"; "both", which may leave the box's middle
    # line open; "each" for sides of unlike length, which are its `pieces`; or "all" for a plug.
    side: str
    box: Box
    kind: str  # "shaft" or "tunnel"
    heading: str  # The way that it is worked: "down", "up", "east" or "west".
    stretch: int  # From 1. The steps of one stretch join up.
    blocks: int  # To dig, or to place.
    bombs: int = 0  # That dig it, in a plan for bombs.
    hardest: int | None = None  # The id of the block that needs the best pickaxe.
    hazards: tuple[DigHazard, ...] = ()
    is_way_down: bool = False  # It only leads from the surface to where its stretch begins.
    cover: int = 0  # Tiles of ground above, on the first step of a stretch with no way down.
    # Where a lining of both sides goes round corners: the first and the last step that dug them.
    along: tuple[int, int] | None = None
    # The straight parts of a lining that has several, as they are worked. Its box only frames them.
    pieces: tuple["DigStep", ...] = ()

    def to_json(self) -> dict[str, Any]:
        hazards = [{"kind": kind, "box": box._asdict()} for kind, box in self.hazards]
        pieces = [piece.to_json() for piece in self.pieces]
        return vars(self) | {"box": self.box._asdict(), "hazards": hazards, "pieces": pieces}


@dataclass(frozen=True)
class Leg:
    """One straight side of a barrier or of a way down to it, three tiles wide."""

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
    dug_cells: tuple[Coordinates, Coordinates] = field(repr=False)
    placed_cells: tuple[Coordinates, Coordinates] = field(repr=False)
    dug: Counter[int]  # By block id.

    @classmethod
    def of(cls, changes: Changes, lining: int) -> Self:
        xs, ys = changes.cells
        old, new = (tiles.at_each(xs, ys)["block"] for tiles in (changes.before, changes.after))
        dug, placed = (old != new) & Block.having("solid")[old], (old != new) & (new == lining)
        return cls(lining, (xs[dug], ys[dug]), (xs[placed], ys[placed]), Counter(old[dug].tolist()))

    @classmethod
    def none(cls, lining: int) -> Self:
        nowhere = np.empty(0, np.int32), np.empty(0, np.int32)
        return cls(lining, nowhere, nowhere, Counter())

    @property
    def placed(self) -> int:
        return len(self.placed_cells[0])

    @cached_property
    def to_dig(self) -> Area:
        """Solid blocks, with those that the lining replaces."""
        return Area.of_cells(*self.dug_cells)

    @cached_property
    def to_place(self) -> Area:
        return Area.of_cells(*self.placed_cells)


@dataclass(frozen=True, eq=False)
class Barrier:
    work: BarrierWork
    steps: tuple[DigStep, ...] = ()  # The most urgent stretch first.
    legs: tuple[Leg, ...] = ()  # The same work, by the side that it is in.
    rings: tuple[tuple[tuple[int, int], ...], ...] = ()  # The corners of each one's middle line.
    sides: tuple[Box, ...] = ()  # Of the rings, with those that need no work.

    @cached_property
    def band(self) -> Area:
        """The barrier itself."""
        return Area.union(map(Area.of_box, self.sides))
