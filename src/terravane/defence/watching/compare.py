"""What the infection gained and lost between two saves."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from terravane.biomes.dryad import Dryad, dryad
from terravane.biomes.pockets import Pocket, infected_records, newly_infected, pockets_among
from terravane.defence.watching.alarms import Alarm, alarms
from terravane.game.biomes import Biome
from terravane.game.versions import GameVersion
from terravane.world.area import Coordinates
from terravane.world.history import days_between, is_later, require_one_world
from terravane.world.places import REGIONS, region
from terravane.world.world import World

CellsByBiome = Mapping[Biome, tuple[Coordinates, Coordinates]]


@dataclass(frozen=True, eq=False)
class InfectionChanges:
    """Blocks count as they do for the Dryad, vines and plants among them.

    One that went from a biome to another is lost to the first and gained by the second.
    """

    old: World
    new: World
    game: GameVersion
    swapped: bool  # The later save was given first.
    gained_cells: CellsByBiome = field(repr=False)
    lost_cells: CellsByBiome = field(repr=False)

    @property
    def gained(self) -> dict[Biome, int]:
        return {biome: len(xs) for biome, (xs, _) in self.gained_cells.items()}

    @property
    def lost(self) -> dict[Biome, int]:
        return {biome: len(xs) for biome, (xs, _) in self.lost_cells.items()}

    @property
    def days(self) -> float:
        """In-game days between the saves, or that and some multiple of 8."""
        return days_between(self.old, self.new)

    @property
    def hardmode_began(self) -> bool:
        return self.new.hardmode and not self.old.hardmode

    @cached_property
    def dryad(self) -> tuple[Dryad, Dryad]:
        """What she said then, and what she says now."""
        return dryad(self.old, game=self.game), dryad(self.new, game=self.game)

    @cached_property
    def gained_in_regions(self) -> dict[str, dict[Biome, int]]:
        """For the jungle, the snow and the desert."""
        areas = (region(self.old, name) for name in REGIONS if any(self.gained.values()))
        return {
            area.name: {b: int(area.holds_each(*at).sum()) for b, at in self.gained_cells.items()}
            for area in areas
        }

    @cached_property
    def new_pockets(self) -> tuple[Pocket, ...]:
        """Those of which no block was infected before, the largest first.

        None if Hardmode began in between: a V falls into hundreds of them.
        """
        if self.hardmode_began:
            return ()
        old, new = self.old.tiles, self.new.tiles
        found = []
        for biome in (biome for biome, blocks in self.gained.items() if blocks):
            xs, ys = new.find(infected_records(new, biome))
            fresh = np.logical_not(infected_records(old, biome)[old.grid[xs, ys]])
            found += pockets_among(new, biome, xs, ys, self.game, wholly=fresh)
        return tuple(sorted(found, key=lambda pocket: -pocket.size))

    @cached_property
    def alarms(self) -> tuple[Alarm, ...]:
        return alarms(self.old, self.new, self.game)

    def to_json(self) -> dict[str, Any]:
        before, now = self.dryad
        return {
            "name": self.new.name,
            "game": str(self.game),
            "swapped": self.swapped,
            "days": round(self.days, 3),
            "hardmode_began": self.hardmode_began,
            "gained": self.gained,
            "lost": self.lost,
            "gained_in": self.gained_in_regions,
            "dryad_before": before.percentages,
            "dryad": now.percentages,
            "new_pockets": [pocket.to_json() for pocket in self.new_pockets],
            "newly_at_risk": [alarm.to_json() for alarm in self.alarms],
        }


def compare_saves(
    old: World, new: World, *, game: str | GameVersion | None = None
) -> InfectionChanges:
    """What the infection did between two saves of one world. It puts them in their right order."""
    require_one_world(old, new)
    if swapped := is_later(old, new):
        old, new = new, old
    gained = {biome: newly_infected(old.tiles, new.tiles, biome) for biome in Biome}
    lost = {biome: newly_infected(new.tiles, old.tiles, biome) for biome in Biome}
    return InfectionChanges(old, new, new.played_in(game), swapped, gained, lost)
