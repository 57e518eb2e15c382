"""The Dryad's report on how much of the world is infected."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from terravane.game.biomes import Biome, biome_tables
from terravane.game.datafiles import Ids
from terravane.game.versions import Era, GameVersion
from terravane.world.area import Box
from terravane.world.world import World


@dataclass(frozen=True)
class Dryad:
    """Her percentages, and the weighted counts behind them."""

    sums: dict[Biome, int]
    total: int

    @classmethod
    def of_counts(cls, weighted: NDArray[np.integer], era: Era, *, remix: bool = False) -> "Dryad":
        """From counts by block id, in which a tile above the surface already weighs five."""
        rules = biome_tables(era).dryad

        def total_of(ids: Ids, in_remix: Ids) -> int:
            ids += in_remix if remix else ()
            return sum(int(weighted[id_]) for id_ in ids if id_ < len(weighted))

        sums = {b: total_of(rules.counted[b], rules.remix_counted.get(b, ())) for b in Biome}
        return cls(sums, total_of(rules.total, rules.remix_total))

    def percent(self, biome: Biome) -> int:
        if not self.sums[biome]:
            return 0
        return max(1, round(self.sums[biome] / self.total * 100) if self.total else 0)

    @property
    def hallow(self) -> int:
        return self.percent(Biome.HALLOW)

    @property
    def corruption(self) -> int:
        return self.percent(Biome.CORRUPTION)

    @property
    def crimson(self) -> int:
        return self.percent(Biome.CRIMSON)

    @property
    def percentages(self) -> dict[str, int]:
        return {biome.value: self.percent(biome) for biome in Biome}

    @property
    def is_pure(self) -> bool:
        return not any(self.sums.values())

    @property
    def mood(self) -> str:
        """Which of her remarks goes with the figures."""
        good, evil = self.hallow, self.corruption + self.crimson
        moods = {
            "completely pure": self.is_pure,
            "balanced": 0.8 * good <= evil <= 1.2 * good,
            "a fairy tale": good >= evil,
            "grim": evil > good + 20,
            "close to pure": evil <= 5,
        }
        return next((mood for mood, fits in moods.items() if fits), "more work to do")

    def to_json(self) -> dict[str, dict[str, int]]:
        counts = {biome.value: total for biome, total in self.sums.items()}
        return {"dryad": self.percentages, "dryad_counts": counts | {"total": self.total}}

    def __str__(self) -> str:
        return ", ".join(f"{self.percent(biome)}% {biome.label}" for biome in Biome)


def dryad(world: World, *, game: str | GameVersion | None = None) -> Dryad:
    """What the Dryad says once the world is loaded. Exact."""
    era = world.played_in(game).era
    return Dryad.of_counts(weighted_counts(world), era, remix=world.flag("remix"))


def weighted_counts(world: World) -> NDArray[np.int64]:
    """The Dryad's count of each block id."""
    tiles = world.tiles
    deep = int(world.layout.surface) + 1
    weight = biome_tables(Era.V1_4_4).dryad.surface_weight
    counts = tiles.census + (weight - 1) * tiles.count(Box(0, 0, world.width, deep))
    blocks = tiles.palette["block"]
    return np.bincount(blocks[blocks >= 0], counts[blocks >= 0]).astype(np.int64)
