"""Which blocks and walls become which, all drawn from the one table of families."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeVar

from terravane.game.biome_records import Family, StripeKind
from terravane.game.biomes import Biome, biome_tables
from terravane.game.datafiles import Ids
from terravane.game.ids import AIR, id_map
from terravane.game.versions import Era, GameVersion
from terravane.world.area import Area, Box
from terravane.world.tiles import Draft

Name = TypeVar("Name", bound=str)  # Of a family.


@dataclass(frozen=True)
class Swaps:
    blocks: Mapping[int, int]
    walls: Mapping[int, int]

    def storable_in(self, format_: int) -> "Swaps":
        """Without the swaps whose result a file of that format cannot hold."""
        version = GameVersion(format_)
        return Swaps(
            {old: new for old, new in self.blocks.items() if new < version.block_count},
            {old: new for old, new in self.walls.items() if new < version.wall_count},
        )

    def apply(self, draft: Draft, area: Area | Box | None) -> None:
        """Paint, slopes, wires and liquids stay. What grows there is left to `settle_growth`."""
        palette = draft.palette
        draft.set(
            area,
            block=id_map(self.blocks)[palette["block"]],
            wall=id_map(self.walls)[palette["wall"]],
        )


def stripe_swaps(biome: Biome, era: Era, *, hives: bool = False) -> Swaps:
    """What a stripe of the Hardmode V converts."""
    tables = biome_tables(era)
    rules = tables.stripe
    kind: StripeKind = "hallow" if biome is Biome.HALLOW else "evil"

    def swaps(families: Mapping[Name, Family], taken: Mapping[Name, Ids]) -> dict[int, int]:
        return {
            old: families[name].infected.get(biome, families[name].pure)
            for name, ids in taken.items()
            if name in families
            for old in ids
        }

    blocks = swaps(tables.block_families, rules.blocks[kind])
    if hives and rules.hive:
        blocks |= swaps(tables.block_families, rules.hive.blocks)
    return Swaps(_changing(blocks), swaps(tables.wall_families, rules.walls[kind]))


def solution_swaps(biome: Biome, era: Era) -> Swaps:
    """What a Clentaminator's solution converts: every member of every family."""

    def swaps(families: Iterable[Family]) -> dict[int, int]:
        found: dict[int, int] = {}
        for family in families:
            if biome in family.infected:
                for old in family.members:
                    if old != AIR:
                        found.setdefault(old, family.infected[biome])
        return _changing(found)

    tables = biome_tables(era)
    return Swaps(swaps(tables.block_families.values()), swaps(tables.wall_families.values()))


def purifying_swaps(biome: Biome, era: Era) -> Swaps:
    """Each block and wall of a biome, to its pure kind. Nothing that was never infected."""

    def swaps(families: Iterable[Family]) -> dict[int, int]:
        # Reversed, so that an id which several families share goes by the first.
        listed = reversed([family for family in families if family.infected.get(biome, AIR) != AIR])
        return {family.infected[biome]: family.pure for family in listed}

    tables = biome_tables(era)
    return Swaps(swaps(tables.block_families.values()), swaps(tables.wall_families.values()))


def _changing(swaps: dict[int, int]) -> dict[int, int]:
    return {old: new for old, new in swaps.items() if old != new}
