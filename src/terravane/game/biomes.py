"""The one set of biome tables, with a game version's differences already applied."""

from copy import deepcopy
from enum import StrEnum
from functools import cache
from typing import Any

from terravane.game.datafiles import data_file
from terravane.game.versions import Era


class Biome(StrEnum):
    """The three biomes that spread."""

    HALLOW = "hallow"
    CORRUPTION = "corruption"
    CRIMSON = "crimson"

    @property
    def key(self) -> str:
        """Its name in the tables."""
        return "corrupt" if self is Biome.CORRUPTION else self.value

    @property
    def label(self) -> str:
        return self.value.capitalize()


EVILS = (Biome.CORRUPTION, Biome.CRIMSON)
BIOMES_BY_NAME = {biome.value: (biome,) for biome in Biome} | {"evil": EVILS}
SHIMMER_NEEDED = 300  # Tiles of it that make the Aether a biome.

_OVERRIDES = {
    Era.BEFORE_1_3_4: ("1.4.0-1.4.3", "1.3.5"),
    Era.V1_3_4: ("1.4.0-1.4.3", "1.3.5"),
    Era.V1_4_0: ("1.4.0-1.4.3",),
    Era.V1_4_4: (),
    Era.V1_4_5: ("1.4.5",),
}


@cache
def biome_tables(era: Era) -> dict[str, Any]:
    """`data/biomes.json` as it holds in `era`. Shared: do not modify it."""
    source = data_file("biomes")
    tables = {topic: table for topic, table in source.items() if topic != "versions"}
    if _OVERRIDES[era]:
        tables = deepcopy(tables)
    for version in _OVERRIDES[era]:
        for path, value in source["versions"][version].items():
            *parents, leaf = path.split(".")
            table = tables
            for parent in parents:
                table = table[parent]
            table[leaf] = value
    return tables


def by_id(table: dict[str, int]) -> dict[int, int]:
    """A table keyed by id, whose keys JSON has made into text."""
    return {int(id_): value for id_, value in table.items()}
