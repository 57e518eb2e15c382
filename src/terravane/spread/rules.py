"""The rules of the spread in one world and version, as tables over kinds for the kernels."""

import math
from collections.abc import Iterable
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from terravane.game.biome_records import Depth, OneIn
from terravane.game.biomes import EVILS, Biome, biome_tables
from terravane.game.ids import Block, tile_set
from terravane.game.versions import Era, GameVersion
from terravane.spread.cells import EDGE, KINDS, Trait, UpdateZone, kinds_in
from terravane.world.tile import Records
from terravane.world.world import World

KindTable = NDArray[np.uint8]

MODS_MAY_SPREAD = "This world has mods, and mods can add ways to spread of their own."
_NEVER_UPDATED_AT_BOTTOM = 20
_ZONES: dict[UpdateZone, Depth] = {UpdateZone.UPPER: "upper", UpdateZone.LOWER: "lower"}


def spreads(biome: Biome) -> Trait:
    return Trait[f"SPREADS_{biome.name}"]


def taken_by(biome: Biome) -> Trait:
    return Trait[f"TAKEN_BY_{biome.name}"]


class Rules:
    """`worst_case` judges by Hardmode's rules with the spread switched on, whatever the world's."""

    def __init__(self, world: World, game: GameVersion, *, worst_case: bool = False) -> None:
        self.game = game
        self.tables = biome_tables(game.era)
        self.kinds = kinds_in(game.era)
        self.layout = world.layout
        self.remix = world.flag("remix")
        self.hardmode = world.hardmode or worst_case
        self.frozen = world.frozen and not worst_case
        self._world = world
        self._bees = world.flag("not_the_bees") and not self.remix

        special, spread = self.tables.special_spread, self.tables.spread
        worthy = world.flag("for_the_worthy") and not world.flag("tenth_anniversary")
        early = special.worthy_remix_spreads_early and self.remix and worthy
        self.reaches = (self.hardmode or early) and not self.frozen
        self.pace = spread.after_plantera if world.flag("downed_plantera") else 1.0
        ticks_of_rain = max(world.header.get("rain_time", 0), 0)
        self.days_of_rain: float = ticks_of_rain / spread.ticks_per_day * world.flag("raining")
        if ticks_of_rain >= (spread.endless_rain_from or math.inf):
            self.days_of_rain = math.inf
        self.sunflower_reach = spread.sunflower_reach
        chlorophyte = spread.chlorophyte
        self.chlorophyte_window = chlorophyte.window
        self.stopped_by_chlorophyte = np.array(
            (self.remix and chlorophyte.remix) or chlorophyte.stop_chance_by_count, float
        )
        halfway = (self.layout.surface + self.layout.rock) / 2
        self.chlorophyte_from_row = 0 if self.remix else math.floor(halfway) + 1

    def rates(self, *, raining: bool = False) -> NDArray[np.float64]:
        """`[zone, y]`: how often in a day the game updates one tile."""
        layout, special = self.layout, self.tables.special_spread
        draws = self.tables.spread.draws_per_cell_per_tick
        upper, upper_ends = draws.upper, math.floor(layout.surface) - 1
        lower_rows = range(max(upper_ends, EDGE), layout.height - _NEVER_UPDATED_AT_BOTTOM)
        if self._bees and special.bees_upper_draws:
            upper, upper_ends = special.bees_upper_draws, math.floor(layout.rock) - 1
        if layout.surface <= (special.no_upper_zone_to_surface or 0):
            upper = 0
        upper *= draws.upper_rain_factor if raining else 1

        rates = np.zeros((len(_ZONES), layout.height))
        for zone, share, rows in (
            (UpdateZone.UPPER, upper, range(EDGE, min(upper_ends, layout.height - EDGE))),
            (UpdateZone.LOWER, draws.lower_remix if self.remix else draws.lower, lower_rows),
        ):
            if rows and layout.width > 2 * EDGE:
                per_tick = math.ceil(layout.width * layout.height * share)
                tiles = (layout.width - 2 * EDGE) * len(rows)
                rates[zone, rows] = per_tick * self.tables.spread.ticks_per_day / tiles
        if self.remix:
            rates[UpdateZone.UPPER] += rates[UpdateZone.LOWER]
        return rates

    def sources(self, biome: Biome) -> list[int]:
        # tModLoader took over 1.4.5's list a version early.
        early = self.game.era is Era.V1_4_4 and self._world.is_modded
        tables = biome_tables(Era.V1_4_5) if early else self.tables
        return list(tables.spread.sources[biome])

    @cached_property
    def traits(self) -> NDArray[np.uint32]:
        kinds, carriers = self.kinds, self.tables.carriers
        jungle_grasses = biome_tables(Era.V1_4_4).block_families["jungle_grass"].members
        sources = [block for biome in Biome for block in self.sources(biome)]
        seeded = [ids for side in self.tables.stripe.blocks.values() for ids in side.values()]
        if hive := self.tables.stripe.hive:
            seeded += hive.blocks.values()
        blocks: dict[Trait, Iterable[int]] = {
            Trait.INFECTED: [*sources, Block.CORRUPT_PLANTS],
            Trait.GRASS: carriers.plant_by_grass,
            Trait.SOIL: [Block.DIRT, Block.MUD],
            Trait.MUDDY: [Block.MUD, *jungle_grasses],
            Trait.PLANT: self.tables.attached.plant_ground,
            Trait.THORN: carriers.thorn_by_grass.values(),
            Trait.VINE: self.tables.attached.vines,
            Trait.SUNFLOWER: [Block.SUNFLOWER],
            Trait.CHLOROPHYTE: self.tables.spread.chlorophyte.ids,
            Trait.JUNGLE_GRASS: [Block.JUNGLE_GRASS],
            Trait.ROOTED: self.tables.chlorophyte_growth.never_under,
            Trait.SEEDED: [block for ids in seeded for block in ids],
            Trait.MOWED: self.tables.mowed_grass_passes_under_sunflowers,
            Trait.FALLS: tile_set("falling"),
            Trait.HOLDS_SAND: self.tables.falling_sand.held_by,
            Trait.GIVES_WAY: self.tables.falling_sand.never_rests_on,
        }
        blocks |= {spreads(biome): self.sources(biome) for biome in Biome}
        holders = {trait: kinds.among(ids) for trait, ids in blocks.items()}
        holders |= {taken_by(biome): self.conversions[n] > 0 for n, biome in enumerate(Biome)}
        holders[Trait.OPEN] = ~kinds.is_solid[kinds.blocks]
        holders[Trait.FRAGILE] = kinds.is_fragile[kinds.blocks]
        traits = np.zeros(KINDS, np.uint32)
        for trait, where in holders.items():
            traits[where] |= np.uint32(trait)
        return traits

    def having(self, trait: Trait) -> NDArray[np.bool_]:
        """Which kinds have any of these traits."""
        having: NDArray[np.bool_] = self.traits & int(trait) != 0
        return having

    def each(self, records: Records, trait: Trait) -> NDArray[np.bool_]:
        """Which records hold a block with any of these traits."""
        found: NDArray[np.bool_] = self.having(trait)[self.kinds.of_block[records["block"]]]
        return found

    @cached_property
    def conversions(self) -> KindTable:
        """`[biome, kind]`: what the Hardmode spread makes of a block, or 0."""
        spread = self.tables.spread
        rows = []
        for biome in Biome:
            targets = spread.targets[biome]
            moss = dict.fromkeys(spread.taken_like_stone, targets[Block.STONE])
            rows.append(self.kinds.mapping({**targets, **moss}))
        return np.array(rows)

    @cached_property
    def overgrowth(self) -> KindTable:
        """`[zone, kind, neighbour's kind]`: the grass that grows onto the neighbour, or 0."""
        table = np.zeros((len(_ZONES), KINDS, KINDS), np.uint8)
        kinds = self.kinds
        for biome in Biome:
            rule = self.tables.grass_growth[biome]
            upper = kinds.mapping({**rule.any_depth, **rule.upper})
            if self.frozen:
                upper[~self.having(Trait.SOIL)] = 0
            else:
                table[UpdateZone.LOWER, kinds.among(rule.sources)] = kinds.mapping(rule.any_depth)
            table[UpdateZone.UPPER, kinds.among(rule.sources + rule.upper_sources)] = upper
        pure = self.tables.pure_grass_growth
        for growth, zones in ((pure.upper, [UpdateZone.UPPER]), (pure.any_depth, [*_ZONES])):
            for grass, changes in growth.items():
                table[zones, kinds.of_block[grass]] = kinds.mapping(changes)
        return table

    def borne_by_grass(self) -> tuple[KindTable, KindTable, KindTable]:
        """The plant, thorn and vine of each kind of grass, or 0."""
        carriers, mapping = self.tables.carriers, self.kinds.mapping
        vines = self.tables.attached.vine_by_anchor
        return (
            mapping(carriers.plant_by_grass),
            mapping(carriers.thorn_by_grass),
            mapping(vines),
        )

    def chances(self, odds: OneIn) -> NDArray[np.float64]:
        """`[zone, kind]`: the chance in one update, from a "one in so many" table of carriers."""
        table = np.zeros((len(_ZONES), KINDS))
        for zone, key in _ZONES.items():
            for block, one_in in odds.get(key, {}).items():
                table[zone, self.kinds.of_block[block]] = 1 / one_in
        return table

    def sprouting(self) -> tuple[NDArray[np.float64], NDArray[np.float64], KindTable]:
        """The chance `[zone, kind]` of a sprout, that it is a thorn, and whether walls matter."""
        chance, thorny = np.zeros((len(_ZONES), KINDS)), np.zeros(KINDS)
        minds_walls = np.zeros(KINDS, np.uint8)
        for row in self.tables.carriers.sprouts:
            grass = self.kinds.among(row.grass)
            chance[UpdateZone.UPPER, grass], chance[UpdateZone.LOWER, grass] = row.upper, row.lower
            thorny[grass] = 1 / (row.thorn_one_in or math.inf)
            minds_walls[grass] = row.minds_walls
        return chance, thorny, minds_walls

    @cached_property
    def cleansing(self) -> KindTable:
        """What Chlorophyte makes of each kind; itself where it does nothing."""
        rule, kinds = self.tables.chlorophyte_growth, self.kinds
        changes = dict.fromkeys(rule.to_jungle_grass, Block.JUNGLE_GRASS)
        changes[Block.DIRT] = Block.MUD
        for name in rule.cleaned_families:
            family = self.tables.block_families[name]
            changes |= {family.infected[evil]: family.pure for evil in EVILS}
        cleaned = kinds.mapping(changes)
        table = np.where(cleaned > 0, cleaned, np.arange(KINDS)).astype(np.uint8)
        hallowed = self.having(Trait.SPREADS_HALLOW)
        table[self.having(Trait.INFECTED) & self.having(Trait.OPEN) & ~hallowed] = kinds.EMPTY
        return table

    @cached_property
    def wall_spread(self) -> tuple[NDArray[np.int16], KindTable, KindTable, KindTable]:
        """The walls that take part (0 stands for all others), and three tables over their places.

        For the grass rule and the desert rule: `[rule, wall, kind]` is 1 + the biome that a tile
        spreads, `[rule, biome, wall]` what a wall becomes, `[rule, biome, kind]` what supports it.
        """
        rule, families = self.tables.wall_spread, self.tables.wall_families
        sets, among = self.tables.sets, self.kinds.among
        desert = [families["sandstone"], families["hardened_sand"]]
        sandy = {wall for family in desert for wall in family.members}
        triggering = {wall for walls in rule.grass_trigger_walls.values() for wall in walls}
        infected = {wall for walls in sets.walls.values() for wall in walls}
        walls = np.array(
            sorted({0, *sandy, *triggering, *infected, *families["grass"].members}), np.int16
        )
        sandstone = among(self.tables.block_families["sandstone"].members)
        in_desert = np.isin(walls, [*sandy])[:, None] | sandstone

        triggers = np.zeros((2, len(walls), KINDS), np.uint8)
        results = np.zeros((2, len(Biome), len(walls)), np.uint8)
        supports = np.zeros((2, len(Biome), KINDS), np.uint8)
        # Where a tile triggers for several biomes, the one written last wins.
        for biome in (Biome.HALLOW, Biome.CORRUPTION, Biome.CRIMSON):
            number = list(Biome).index(biome)
            by_wall = np.isin(walls, rule.grass_trigger_walls[biome])[:, None]
            triggers[0, by_wall | among(rule.grass_trigger_blocks[biome])] = 1 + number
            taken = np.isin(walls, rule.grass_targets[biome])
            results[0, number, taken] = np.searchsorted(walls, families["grass"].infected[biome])
            supports[0, number] = among(rule.grass_support[biome])
        for biome in (Biome.CORRUPTION, Biome.HALLOW, Biome.CRIMSON):
            number = list(Biome).index(biome)
            by_wall = np.isin(walls, sets.walls[biome])[:, None]
            triggers[1, in_desert & (by_wall | among(sets.blocks[biome]))] = 1 + number
            for family in desert:
                taken = np.isin(walls, rule.desert_targets) & np.isin(walls, family.members)
                results[1, number, taken] = np.searchsorted(walls, family.infected[biome])
            supports[1, number] = among(rule.desert_support[biome])
        return walls, triggers, results, supports
