"""An Aether that has been built or refilled, and what that costs the world."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from terravane.aether.building.survey import Claim
from terravane.aether.finding.find import Aether
from terravane.aether.finding.pools import holds_other_liquid
from terravane.aether.finding.sites import Site, center_json
from terravane.edits.plan import Plan
from terravane.game.aether_tables import block_groups
from terravane.game.ids import Liquid
from terravane.notices import Notice, note
from terravane.words import listed
from terravane.world.builds import is_scenery
from terravane.world.records import Chest
from terravane.world.tile import Records


@dataclass(frozen=True)
class AetherCost:
    """What the world gave up, in tiles, and what now stands in pockets of the rock."""

    tiles: int
    ore: int
    liquid: int
    scenery: int  # Pots, plants, webs and rubble.
    kept: Counter[Claim]
    chests: tuple[Chest, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class AetherPlan(Plan):
    center: tuple[int, int]
    existing: Aether  # What the world had before.
    suffix: str = "aether"
    # The rest is of a new Aether, and stays empty for a refill.
    site: Site | None = None
    zone: str | None = None
    random_seed: int | None = None
    gem_trees: int = 0
    plugged: tuple[str, ...] = ()
    extra_pools: int = 0
    near_evil_stone: bool = False  # Possible only at a place of the user's choosing.
    kept: Counter[Claim] = field(default_factory=Counter)
    chests: tuple[Chest, ...] = ()

    @property
    def shimmer(self) -> int:
        """Tiles that gained some."""
        _, new = self._old_and_new
        return int(np.count_nonzero(new["liquid"] == Liquid.SHIMMER))

    @cached_property
    def cost(self) -> AetherCost:
        old, new = self._old_and_new
        replaced = old["block"] != new["block"]
        return AetherCost(
            self.changes.count,
            ore=int(np.count_nonzero(replaced & block_groups("ores")[old["block"]])),
            liquid=int(np.count_nonzero(holds_other_liquid(old) & ~holds_other_liquid(new))),
            scenery=int(np.count_nonzero(replaced & is_scenery(old))),
            kept=+self.kept,
            chests=self.chests,
        )

    @cached_property
    def _old_and_new(self) -> tuple[Records, Records]:
        cells = self.changes.cells
        return self.before.tiles.at_each(*cells), self.after.tiles.at_each(*cells)

    def to_json(self) -> dict[str, Any]:
        layout, cost = self.before.layout, self.cost
        return {
            **super().to_json(),
            **center_json(layout, self.center),
            "zone": self.zone,
            "variant": self.site and self.site.variant,
            "shimmer": self.shimmer,
            "gem_trees": self.gem_trees,
            "extra_pools": self.extra_pools,
            "plugged": self.plugged,
            "random_seed": self.random_seed,
            "changed_tiles": cost.tiles,
            "lost": {"ore": cost.ore, "liquid": cost.liquid, "scenery": cost.scenery},
            "kept": {claim.name.lower(): tiles for claim, tiles in cost.kept.items()},
            "chests": [center_json(layout, (chest.x, chest.y)) for chest in cost.chests],
        }

    def _own_notices(self) -> tuple[Notice, ...]:
        plugged = note(
            f"Its way out to the {listed(self.plugged)} is walled up, as liquid would run in. "
            "Do not dig through there.",
            at=self.center,
        )
        evil = note("Ebonstone or Crimstone is near, so the game would not have chosen this place.")
        return (plugged,) * bool(self.plugged) + (evil,) * self.near_evil_stone
