"""How far a player has got with a plan.

No plan is stored: the earlier save gives the same one again, and the later shows what is done.
"""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from terravane.biomes.pockets import infected_ids, infected_records
from terravane.game.biomes import Biome, biome_tables
from terravane.game.ids import Block, id_table
from terravane.game.versions import GameVersion
from terravane.world.area import Area, Box, Coordinates, Mask
from terravane.world.tile import is_solid
from terravane.world.world import World

if TYPE_CHECKING:
    from terravane.defence.barriers.barrier import Barrier
    from terravane.defence.leaks.report import LeakReport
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
    blocks: int  # That the whole plan digs and places, or cleans with those infected since.
    left: Area = field(repr=False)  # The tiles that still need work.
    check: "LeakReport | None" = field(default=None, repr=False)  # Of a barrier, as it is now.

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
        }


def barrier_progress(barrier: "Barrier", check: "LeakReport") -> PlanProgress:
    """Any block that cannot carry infection does as well as the plan's lining, or as a gap."""
    tiles, work = check.world.tiles, barrier.work
    blocks = tiles.palette["block"]
    carries, solid = _carriers(check.game)[blocks], Block.having("solid")[blocks]

    def undone(cells: tuple[Coordinates, Coordinates], wanted: Mask) -> Coordinates:
        return np.array(cells)[:, wanted.take(tiles.indices_at(*cells))]

    left = {
        "dig": undone(work.dug_cells, solid & carries),
        "line": undone(work.placed_cells, ~solid | carries),
    }
    steps_left = []
    for number, step in enumerate(barrier.steps, 1):
        xs, ys = left[step.work]
        own = np.logical_or.reduce([each.box.holds_each(xs, ys) for each in step.pieces or [step]])
        if count := int(own.sum()):
            counts = (count, 0) if step.work == "dig" else (0, count)
            steps_left.append(StepLeft(number, Box.of_cells(xs[own], ys[own]), *counts))
    return PlanProgress(
        kind="barrier",
        steps=len(barrier.steps),
        steps_left=tuple(steps_left),
        blocks=len({*map(tuple, np.hstack([work.dug_cells, work.placed_cells]).T.tolist())}),
        left=Area.of_cells(*np.hstack([*left.values()])),
        check=check,
    )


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


def _carriers(game: GameVersion) -> Mask:
    """An `id_table` of the blocks that are infected, or may be one day."""
    spread = biome_tables(game.era).spread
    takeable = (id_ for targets in spread.targets.values() for id_ in targets)
    soil = Block.DIRT, Block.MUD
    return id_table([*infected_ids(*Biome), *takeable, *spread.taken_like_stone, *soil])
