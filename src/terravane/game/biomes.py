"""The one set of biome tables, with a game version's differences already applied."""

from collections.abc import Iterable
from enum import StrEnum
from functools import cache
from typing import TYPE_CHECKING, Any

from terravane.errors import InputError
from terravane.game.datafiles import data_file, read_as
from terravane.game.versions import Era

if TYPE_CHECKING:
    from terravane.game.biome_records import BiomeTables


class Biome(StrEnum):
    """The three biomes that spread."""

    HALLOW = "hallow"
    CORRUPTION = "corruption"
    CRIMSON = "crimson"

    @property
    def label(self) -> str:
        return self.value.capitalize()


class Region(StrEnum):
    """The other biomes that the game tells by counting blocks."""

    JUNGLE = "jungle"
    SNOW = "snow"
    DESERT = "desert"
    MUSHROOM = "mushroom"


AnyBiome = Biome | Region

EVILS = (Biome.CORRUPTION, Biome.CRIMSON)
BIOMES_BY_NAME = {biome.value: (biome,) for biome in Biome} | {"evil": EVILS}
SHIMMER_NEEDED = 300  # Tiles of it that make the Aether a biome.

# The file holds 1.4.4.9, and under "versions" what differs elsewhere. Those apply in this order.
_OVERRIDES = {
    Era.BEFORE_1_3_4: ("1.4.0-1.4.3", "1.3.5"),
    Era.V1_3_4: ("1.4.0-1.4.3", "1.3.5"),
    Era.V1_4_0: ("1.4.0-1.4.3",),
    Era.V1_4_4: (),
    Era.V1_4_5: ("1.4.5",),
}


def biomes_named(only: str | Iterable[str]) -> tuple[Biome, ...]:
    """Those that a player means by "evil", "hallow" and so on. No name means all three."""
    names = [name.lower() for name in ([only] if isinstance(only, str) else only)]
    if unknown := [name for name in names if name not in BIOMES_BY_NAME]:
        raise InputError(f'Choose from {", ".join(BIOMES_BY_NAME)}, not "{unknown[0]}".')
    return tuple(b for b in Biome if not names or any(b in BIOMES_BY_NAME[n] for n in names))


@cache
def biome_tables(era: Era) -> "BiomeTables":
    """`data/biomes.json` as it holds in `era`."""
    # Defining the records takes time that a command with no use for them should not pay.
    from terravane.game.biome_records import BiomeTables

    tables = dict(_source())
    versions = tables.pop("versions")
    for version in _OVERRIDES[era]:
        for path, value in versions[version].items():
            tables = _overridden(tables, path, value)
    return read_as(BiomeTables, tables)


@cache
def _source() -> Any:
    return data_file("biomes")


def _overridden(table: Any, path: str, value: object) -> Any:
    """A copy in which the entry at a dotted path is replaced whole, or by None removed."""
    key, _, rest = path.partition(".")
    if not rest and value is None:
        return {other: entry for other, entry in table.items() if other != key}
    return table | {key: _overridden(table[key], rest, value) if rest else value}
