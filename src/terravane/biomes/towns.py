"""The biome at a point, and what infection does to homes and pylons.

The game decides all of these by adding up blocks in a box. Each such sum is a `Tally`, and the
rules take a `Count` that evaluates tallies: on real tiles, or on many possible futures at once.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terravane.biomes.skyblock import is_thin_skyblock
from terravane.game.biomes import EVILS, SHIMMER_NEEDED, AnyBiome, Biome, biome_tables
from terravane.game.ids import Block, Liquid, Wall, id_map, id_table
from terravane.game.versions import GameVersion
from terravane.world.area import Area, Box, Mask
from terravane.world.flood import flood
from terravane.world.places import (
    OCEAN_COLUMNS,
    OCEAN_ROWS_BELOW_MIDDLE,
    Place,
    biome_window,
    housed_npcs,
)
from terravane.world.records import Pylon, TownNpc
from terravane.world.tile import TileFlag, has_flag
from terravane.world.tiles import TileView
from terravane.world.world import World

_LARGEST_ROOM = 750
_ROOM_REACH = 100
_NPCS_FOR_A_PYLON = 2
_FRAGILE_PYLONS = ("Forest", "Jungle", "Hallow")  # Infection can take away their biome.
_REMIX_FOREST_ABOVE_BOTTOM = 350
_REMIX_OCEAN_SHARE = 0.43


@dataclass(frozen=True, eq=False)
class Tally:
    """A sum over a box, in which each block id has a weight."""

    box: Box
    weights: NDArray[np.int16]
    ocean_weights: NDArray[np.int16] | None = None  # Where some ids do not count in the ocean.
    ocean: Mask | None = None

    def weigh(self, blocks: NDArray[np.int16]) -> NDArray[np.int16]:
        """The weight of each tile, given the block ids `[x, y]` over `box`."""
        if self.ocean is None or self.ocean_weights is None:
            return self.weights[blocks]
        return np.where(self.ocean, self.ocean_weights[blocks], self.weights[blocks])

    def of(self, tiles: TileView) -> int:
        return int(self.weigh(tiles.look_up(tiles.palette["block"], self.box)).sum())


# A tally's value: one number, or an array with one for each possible future.
Count = Callable[[Tally], Any]


def count_on(tiles: TileView) -> Count:
    return lambda tally: np.int64(tally.of(tiles))


class BiomeWindow:
    """What the game counts around a point to tell its biomes."""

    def __init__(self, world: World, x: int, y: int, game: GameVersion) -> None:
        tables = biome_tables(game.era)
        rules = tables.biome
        self._thresholds = rules.threshold
        if tables.thin_skyblock and is_thin_skyblock(world, game):
            self._thresholds = {**rules.threshold, **tables.thin_skyblock.threshold}
        sunflower = rules.sunflower_cell
        if world.flag("infected_seed"):
            sunflower = rules.sunflower_cell_with_infected_seed or sunflower
        self.box = box = biome_window(x, y).within(world.tiles.box)
        columns, rows = np.ogrid[box.slices]
        layout = world.layout
        ocean = ((columns < OCEAN_COLUMNS) | (columns > layout.width - OCEAN_COLUMNS)) & (
            rows <= (layout.surface + layout.rock) / 2 + OCEAN_ROWS_BELOW_MIDDLE
        )
        self._tallies: dict[AnyBiome, Tally] = {}
        for name, ids in rules.ids.items():
            weights = dict.fromkeys(ids, 1)
            if world.flag("remix"):
                weights |= dict.fromkeys(rules.remix_adds.get(name, ()), 1)
                weights |= dict.fromkeys(rules.remix_removes.get(name, ()), 0)
            if name in EVILS:
                weights[Block.SUNFLOWER] = sunflower
            self._tallies[name] = Tally(box, id_map(weights, 0))
            if ocean.any() and name in (rules.ocean_skips_only or rules.ids):
                in_ocean = id_map(weights | dict.fromkeys(rules.skipped_in_ocean, 0), 0)
                self._tallies[name] = Tally(box, id_map(weights, 0), in_ocean, ocean)

    def biomes(self, count: Count) -> dict[str, Any]:
        """Whether each of the seven biomes is present, by its name."""
        sums = {name: np.maximum(count(tally), 0) for name, tally in self._tallies.items()}
        hallow = sums[Biome.HALLOW]
        sums[Biome.HALLOW] = hallow - sums[Biome.CORRUPTION] - sums[Biome.CRIMSON]
        sums |= {evil: sums[evil] - hallow for evil in EVILS}
        return {name.value: total >= self._thresholds[name] for name, total in sums.items()}


def biomes_at(world: World, x: int, y: int, *, game: str | GameVersion | None = None) -> set[str]:
    """A tile's biomes, of: hallow, corruption, crimson, jungle, snow, desert and mushroom."""
    present = BiomeWindow(world, x, y, world.played_in(game)).biomes(count_on(world.tiles))
    return {name for name, is_present in present.items() if is_present}


@dataclass(frozen=True, eq=False)
class Home:
    npc: TownNpc
    evil: Tally  # The game's measure of the evil around a room.
    evil_now: int


class HomesAndPylons:
    """A world's homes and pylons as they stand, ready to be judged on changed tiles.

    The evil that a home starts with is that of the world's tiles, or of those of an earlier save.
    """

    def __init__(self, world: World, game: GameVersion, since: TileView | None = None) -> None:
        self._world = world
        self._rules = rules = biome_tables(game.era).house
        weights = dict.fromkeys(rules.evil, 1) | dict.fromkeys(rules.hallow, -1)
        table = id_map(weights | {Block.SUNFLOWER: rules.sunflower_cell}, 0)
        margin = rules.margin
        counted = Box(6, 7, world.width - 6, world.height - 4).within(world.tiles.box)
        self.homes = []
        passable = _passable_in_a_room(world)
        for npc in housed_npcs(world):
            room = _room(world, npc, passable)
            box = Box(
                room.left - margin.left,
                room.top - margin.up,
                room.right + margin.right,
                room.bottom + margin.down,
            )
            evil = Tally(box.within(counted), table)
            self.homes.append(Home(npc, evil, evil.of(since or world.tiles)))
        self.windows = {pylon: BiomeWindow(world, pylon.x, pylon.y, game) for pylon in world.pylons}

    def of_place(self, place: Place) -> tuple[list[Home], Pylon | None]:
        """A town's homes, and the pylon that a place is. Other places have neither."""
        pylons = (p for p in self.windows if (p.x, p.y) == (place.x, place.y))
        homes = [home for home in self.homes if home.npc in place.npcs]
        return homes, next(pylons, None) if place.kind == "pylon" else None

    def surroundings(self, areas: Sequence[Area]) -> tuple[list[Box], list[Box]]:
        """Where evil harms the homes and pylons in some areas, and where the Hallow can too."""

        def is_inside(x: int, y: int) -> bool:
            return any(area.holds(x, y) for area in areas)

        windows = {p: window.box for p, window in self.windows.items() if is_inside(p.x, p.y)}
        homes = [
            home.evil.box
            for home in self.homes
            if is_inside(home.npc.home_x, home.npc.home_y)
            or any(box.holds(home.npc.home_x, home.npc.home_y) for box in windows.values())
        ]
        return homes, [box for pylon, box in windows.items() if pylon.kind in _FRAGILE_PYLONS]

    def with_room_to_live(self, area: Area) -> Area:
        """An area, and all the ground that the homes and pylons in it depend on."""
        homes, windows = self.surroundings([area])
        whole = Area.union([area, *map(Area.of_box, (*homes, *windows))])
        return Area(whole.box, whole.mask, area.name)

    def was_sound(self, home: Home) -> bool:
        return home.evil_now < self._rules.harmless_below

    def is_lost(self, home: Home, count: Count, *, whatever_the_furniture: bool = False) -> Any:
        """Whether the evil has grown to where a home is usually, or always, invalid."""
        rules = self._rules
        limit = rules.always_lost_from if whatever_the_furniture else rules.harmless_below
        evil = count(home.evil)
        return (evil >= limit) & (evil > home.evil_now)

    def works(self, pylon: Pylon, count: Count) -> Any:
        if self._is_locked_in_the_temple(pylon):
            return np.False_
        if pylon.kind == "Universal":
            return np.True_
        window = self.windows[pylon]
        near = [home for home in self.homes if window.box.holds(home.npc.home_x, home.npc.home_y)]
        staying = len(near) - sum(self.is_lost(home, count).astype(int) for home in near)
        return np.logical_and(staying >= _NPCS_FOR_A_PYLON, self._suits(pylon, window, count))

    def _is_locked_in_the_temple(self, pylon: Pylon) -> bool:
        world = self._world
        in_temple = world.tiles.at(pylon.x, pylon.y).wall == Wall.LIHZAHRD_BRICK_UNSAFE
        return in_temple and pylon.y > world.layout.surface and not world.flag("downed_plantera")

    def _suits(self, pylon: Pylon, window: BiomeWindow, count: Count) -> Any:
        """Whether a pylon is in its own kind of place."""
        layout, remix = self._world.layout, self._world.flag("remix")
        from_edge = min(pylon.x, layout.width - pylon.x)
        remix_band = remix and layout.rock < pylon.y < layout.height - _REMIX_FOREST_ABOVE_BOTTOM
        in_underworld = pylon.y >= layout.underworld
        match pylon.kind:
            case "Forest":
                at_height = remix_band if remix else pylon.y <= layout.surface
                in_a_biome = sum(present.astype(int) for present in window.biomes(count).values())
                return (in_a_biome == 0) & at_height & (from_edge > OCEAN_COLUMNS)
            case "Mushroom" if remix and in_underworld:
                return False
            case "Jungle" | "Hallow" | "Desert" | "Snow" | "Mushroom":
                return window.biomes(count)[pylon.kind.lower()]
            case "Cavern":
                return pylon.y >= layout.surface
            case "Ocean":
                on_beach = (
                    layout.space_ends < pylon.y <= layout.surface and from_edge <= OCEAN_COLUMNS
                )
                return on_beach or (remix_band and from_edge < _REMIX_OCEAN_SHARE * layout.width)
            case "Underworld":
                return in_underworld
            case "Aether":
                palette = self._world.tiles.palette
                shimmer = (palette["liquid"] == Liquid.SHIMMER) & (palette["block"] < 0)
                return self._world.tiles.count(window.box)[shimmer].sum() >= SHIMMER_NEEDED
        return True


def _passable_in_a_room(world: World) -> Mask:
    palette = world.tiles.palette
    doors = id_table([Block.OPEN_DOOR, Block.TALL_GATE_OPEN, Block.TRAPDOOR_OPEN])
    encloses = (Block.having("solid") | Block.foreign | doors)[palette["block"]]
    passable: Mask = ~encloses | has_flag(palette, TileFlag.ACTUATED)
    return passable


def _room(world: World, npc: TownNpc, passable: Mask) -> Box:
    """The inside of an NPC's room, or just the spot where they stand if it is not closed."""
    x, y = npc.home_x, max(npc.home_y - 1, 0)
    box = Box.around(x, y, _ROOM_REACH).within(world.tiles.box)
    inside = world.tiles.look_up(passable, box)
    xs, ys = flood(inside, x - box.left, y - box.top, limit=_LARGEST_ROOM, diagonal=True)
    if not 0 < len(xs) < _LARGEST_ROOM:
        return Box.around(x, y)
    return Box.of_cells(xs, ys).moved(box.left, box.top)
