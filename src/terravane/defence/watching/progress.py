"""How far a player has got with a plan.

No plan is stored: the earlier save gives the same one again, and the later shows what is done.
"""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from terravane.biomes.pockets import infected_records
from terravane.world.area import Area, Box
from terravane.world.tile import is_solid
from terravane.world.world import World

if TYPE_CHECKING:
    from terravane.defence.leaks.report import Leak, LeakReport
    from terravane.defence.spraying.plan import SprayPlan


class StepLeft(NamedTuple):
    number: int  # In the plan, from 1.
    box: Box  # Round what is left of it.
    dig: int = 0  # Blocks.
    place: int = 0
    spray: int = 0

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"box": self.box._asdict()}


@dataclass(frozen=True, eq=False, kw_only=True)
class PlanProgress:
    kind: str  # "barrier" or "spray"
    steps: int
    steps_left: tuple[StepLeft, ...]
    blocks: int  # That needed work in the older save, or have come to need it since.
    left: Area = field(repr=False)  # The tiles that still need work.
    # Of a barrier as it is now: of what it protects, and of what it is to hold in.
    check: "LeakReport | None" = field(default=None, repr=False)
    escapes: "tuple[Leak, ...] | None" = field(default=None, repr=False)

    @property
    def done(self) -> float:
        """As a share of the blocks."""
        return max(1 - self.left.size / self.blocks, 0.0) if self.blocks else 1.0

    def to_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "done": round(self.done, 4),
            "blocks": self.blocks,
            "blocks_left": self.left.size,
            "steps": self.steps,
            "steps_left": [step.to_json() for step in self.steps_left],
            "sealed": self.check and self.check.sealed,
            "contained": None if self.escapes is None else not self.escapes,
        }


def spray_progress(plan: "SprayPlan", new: World) -> PlanProgress:
    """A step is done once nothing is left for it to clean, whether or not its shaft was dug."""
    tiles = new.tiles
    infected = Area.of_cells(*tiles.find(infected_records(tiles, *plan.biomes))).without(*plan.kept)
    if plan.area:
        infected = Area(infected.box, infected.mask & plan.area.mask_over(infected.box))
    solid, steps_left = is_solid(tiles.palette), []
    for number, step in enumerate(plan.steps, 1):
        to_spray = _joined(*(infected.within(area.box) for area in step.swept))
        if to_spray.size:
            to_dig = _joined(*(Area.of_cells(*tiles.find(solid, box)) for box in step.boxes))
            steps_left.append(StepLeft(number, to_spray.box, to_dig.size, spray=to_spray.size))
    old = plan.world.tiles
    was_infected = infected_records(old, *plan.biomes).take(old.indices_at(*infected.cells))
    return PlanProgress(
        kind="spray",
        steps=len(plan.steps),
        steps_left=tuple(steps_left),
        blocks=plan.infected + int(np.count_nonzero(~was_infected)),
        left=infected,
    )


def _joined(*areas: Area) -> Area:
    return Area.of_cells(*np.concatenate([area.cells for area in areas], axis=1))
