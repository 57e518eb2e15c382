"""What each entry of `data/biomes.json` means. `biome_tables` gives them for one version."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from terravane.game.biomes import AnyBiome, Biome
from terravane.game.datafiles import Ids

BlockFamily = Literal[
    "grass",
    "mowed_grass",
    "jungle_grass",  # Since 1.4.4.
    "stone",
    "sand",
    "hardened_sand",
    "sandstone",
    "ice",
    "thorn",
]
WallFamily = Literal[
    "grass", "stone", "hardened_sand", "sandstone", "cave0", "cave1", "cave2", "cave3"
]
StripeKind = Literal["hallow", "evil"]
Depth = Literal["upper", "lower"]  # The two zones in which the game updates tiles.

ByBiome = Mapping[Biome, Ids]
IdMap = Mapping[int, int]
IdsById = Mapping[int, Ids]
Window = tuple[int, int]  # The first and last offset from a tile.
OneIn = Mapping[Depth, IdMap]  # For each block: it happens in one of so many updates.


class Family(NamedTuple):
    """Ids that turn into each other. One that several families list belongs to the first."""

    pure: int  # A member that is `AIR` means that the block is destroyed.
    infected: Mapping[Biome, int]  # A biome that has none leaves the family alone.
    also: Ids = ()  # Converted, but never produced.

    @property
    def members(self) -> Ids:
        return self.pure, *self.infected.values(), *self.also


class PurityWalls(NamedTuple):
    """Where purifying departs from a family's pure wall."""

    natural_in_place_of: IdMap  # For a house's wall.
    infected_grass: Ids
    grass_below_surface: int  # What those become there.


class Sets(NamedTuple):
    """What the game itself files under each biome."""

    blocks: ByBiome
    walls: ByBiome


class Draws(NamedTuple):
    """Tiles updated in a tick, as a share of all the world's."""

    upper: float
    lower: float
    lower_remix: float  # In Don't dig up.
    upper_rain_factor: float


class ChlorophyteGuard(NamedTuple):
    ids: Ids
    window: Window  # Where they are counted, around the tile under attack.
    stop_chance_by_count: tuple[float, ...]  # The last holds for any more.
    remix: tuple[float, ...] = ()  # Those chances in Don't dig up, if they differ.


class Spread(NamedTuple):
    """The Hardmode spread from block to block."""

    reach: int
    repeat_chance: float  # Of another attack after one that succeeds.
    after_plantera: float  # The share of its pace that remains.
    ticks_per_day: int
    endless_rain_from: int | None  # Rain with so many ticks to go never stops.
    draws_per_cell_per_tick: Draws
    sources: ByBiome
    targets: Mapping[Biome, IdMap]  # What each block becomes.
    taken_like_stone: Ids
    sunflower_reach: int  # With 0 it guards only the block under it.
    chlorophyte: ChlorophyteGuard


class Hive(NamedTuple):
    """A stripe takes hives too, in a world that has very many."""

    counted: int  # The block.
    margin: int  # Left out of the count, at each edge of the world.
    limit: int  # It takes more than this.
    blocks: Mapping[BlockFamily, Ids]


class StripeRules(NamedTuple):
    """What the V takes. It becomes the biome's member of the family, or else the pure one."""

    blocks: Mapping[StripeKind, Mapping[BlockFamily, Ids]]
    walls: Mapping[StripeKind, Mapping[WallFamily, Ids]]
    hive: Hive | None = None


class Patches(NamedTuple):
    """The walls that are painted into small caves after the V."""

    families: tuple[WallFamily, ...]
    open_walls: Ids  # A cave has only these.
    slopes_are_solid: bool


class GrassGrowth(NamedTuple):
    """One biome's grass, growing onto the blocks that touch it."""

    sources: Ids
    upper_sources: Ids  # Only in the upper zone.
    any_depth: IdMap  # What each neighbour becomes.
    upper: IdMap


class PureGrassGrowth(NamedTuple):
    """For each grass, what each neighbour becomes."""

    upper: Mapping[int, IdMap]
    any_depth: Mapping[int, IdMap]


class FallingSand(NamedTuple):
    held_by: Ids  # These keep the block that they stand on from falling.
    never_rests_on: Ids


class Sprout(NamedTuple):
    grass: Ids
    upper: float  # The chance in one update.
    lower: float
    thorn_one_in: int | None  # Of the sprouts.
    minds_walls: bool  # Its plants grow only before `plant_walls`.


class Carriers(NamedTuple):
    """Plants, thorns and vines, which can carry a biome over a gap."""

    plant_by_grass: IdMap
    thorn_by_grass: IdMap
    sprouts: tuple[Sprout, ...]
    plant_walls: Ids
    thorns_grow_one_in: OneIn
    vines_start_one_in: OneIn  # By the grass that they hang from.
    vines_extend_one_in: OneIn


class ChlorophyteGrowth(NamedTuple):
    cleaning_repeats: bool  # Until a pick finds nothing to clean.
    to_jungle_grass: Ids
    cleaned_families: tuple[BlockFamily, ...]  # Their evil members become pure.
    never_under: Ids  # No vein starts under these.
    most_ore_within: Mapping[Literal["above_rock", "below_rock"], IdMap]  # By reach.


class SpecialSpread(NamedTuple):
    bees_upper_draws: float | None  # Not the bees: its upper zone also reaches down to the rock.
    no_upper_zone_to_surface: int | None  # A surface at this row, or higher, leaves none.
    worthy_remix_spreads_early: bool  # Before Hardmode.
    altars_infect: bool  # Smashing one can convert a stone anywhere.


class WallSpread(NamedTuple):
    """A tile that triggers converts a target wall near it, if a supporting block is near too."""

    reach: int
    support_window: Window
    grass_trigger_walls: ByBiome
    grass_trigger_blocks: ByBiome
    grass_targets: ByBiome
    grass_support: ByBiome
    desert_targets: Ids  # Their triggers are the `Sets`.
    desert_support: ByBiome


class Attached(NamedTuple):
    """What stands on or hangs from a block, and so changes with it."""

    plant_ground: IdsById
    vine_by_anchor: IdMap
    stalactite_anchors_by_base: IdsById  # A base is the frame_x of a style's first look.
    sapling_style_by_ground: IdMap
    herb_ground_by_kind: IdsById
    herb_planters: Ids  # Suit every kind.
    vines: Ids
    vines_lost_under: IdsById  # By the new anchor: those that die where they might change.
    vines_unchanged: Ids  # Stay as they are under any anchor.
    plants_lost_on: IdsById  # By the new ground.
    stalactite_bases_unchanged: Ids
    moss_by_tuft_style: tuple[Ids, ...]
    jungle_pile_ground: Ids
    grassy_pile_ground: Ids
    cattail_row_by_ground: IdMap  # Its frame_y.
    lily_pad_row_by_bed: IdMap
    needs_ground: IdsById  # Large plants, which die whole on any other.


class DryadCount(NamedTuple):
    surface_weight: int  # A tile above the surface counts as so many.
    counted: ByBiome
    total: Ids  # What her percentages are of.
    remix_counted: ByBiome  # Added in Don't dig up.
    remix_total: Ids


class BiomeCount(NamedTuple):
    """How the game tells the biomes at a tile."""

    columns: Window
    rows: Window
    ids: Mapping[AnyBiome, Ids]
    threshold: Mapping[AnyBiome, int]  # The fewest that make the biome.
    sunflower_cell: int  # What each tile of a sunflower adds to an evil.
    skipped_in_ocean: Ids
    remix_adds: Mapping[AnyBiome, Ids]  # In Don't dig up.
    remix_removes: Mapping[AnyBiome, Ids]
    ocean_skips_only: tuple[AnyBiome, ...] | None = None  # Else they are skipped for every biome.
    sunflower_cell_with_infected_seed: int | None = None


class ThinSkyblock(NamedTuple):
    """A Skyblock world with few blocks needs fewer for a biome."""

    margin: int  # Left out of the count, at each edge of the world.
    filled_under: float  # As a share of all its tiles.
    threshold: Mapping[AnyBiome, int]


class Margin(NamedTuple):
    left: int
    right: int
    up: int
    down: int


class House(NamedTuple):
    """The evil around a room: its blocks, less the Hallow's."""

    margin: Margin  # From the room's inside.
    evil: Ids
    hallow: Ids
    sunflower_cell: int  # What each tile of a sunflower adds.
    harmless_below: int
    always_lost_from: int  # Whatever the furniture.


class BiomeTables(NamedTuple):
    block_families: Mapping[BlockFamily, Family]
    wall_families: Mapping[WallFamily, Family]
    purity_walls: PurityWalls
    hallow_dries_mud_beside: int  # Converting turns mud into dirt beside this grass.
    sets: Sets
    spread: Spread
    stripe: StripeRules
    patches: Patches
    grass_growth: Mapping[Biome, GrassGrowth]
    mowed_grass_passes_under_sunflowers: Ids
    falling_sand: FallingSand
    pure_grass_growth: PureGrassGrowth
    carriers: Carriers
    chlorophyte_growth: ChlorophyteGrowth
    special_spread: SpecialSpread
    wall_spread: WallSpread
    attached: Attached
    dryad: DryadCount
    biome: BiomeCount
    house: House
    thin_skyblock: ThinSkyblock | None = None
    absent_blocks: Ids = ()  # Listed in these tables, but not yet in this version.
