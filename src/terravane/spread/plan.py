"""Days of spread as an edit: the world as it would be."""

from dataclasses import dataclass
from typing import Any, Self

from terravane.edits.plan import Plan
from terravane.notices import Notice
from terravane.spread.simulation import SpreadSimulation, simulate_spread
from terravane.world.world import World


@dataclass(frozen=True, eq=False, kw_only=True)
class SpreadPlan(Plan):
    """The world that a simulation's first run ends with."""

    simulation: SpreadSimulation

    @classmethod
    def of(cls, simulation: SpreadSimulation) -> Self:
        before, after, game = simulation.before, simulation.world, simulation.game
        return cls(before=before, after=after, game=game, suffix="spread", simulation=simulation)

    def to_json(self) -> dict[str, Any]:
        return super().to_json() | self.simulation.to_json()

    def _own_notices(self) -> tuple[Notice, ...]:
        the_v = self.simulation.the_v
        return the_v._own_notices() if the_v else ()


def plan_spread(world: World, days: int, **options: Any) -> SpreadPlan:
    """`simulate_spread` as a plan that can be saved. It takes the same options but `walls`."""
    return SpreadPlan.of(simulate_spread(world, days, walls=True, **options))
