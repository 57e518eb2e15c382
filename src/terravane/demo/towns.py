"""The demo world's houses, with their people, pylons and belongings."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from terravane.demo import geography
from terravane.demo.landmarks import DUNGEON_HALLS, ISLANDS
from terravane.demo.terrain import CHASM_FLOOR, CHASMS
from terravane.game.ids import AIR, NO_WALL, Block, Npc, Wall, item_names
from terravane.game.misc import misc_tables
from terravane.game.units import PIXELS_PER_TILE
from terravane.world.area import Box
from terravane.world.objects import FRAME
from terravane.world.records import Chest, EntityKind, Item, Room, Sign, TileEntity, TownNpc
from terravane.world.tile import RECORD, Tile
from terravane.world.tiles import Draft

_ROOM_WIDTH, _ROOM_HEIGHT = 15, 7  # From one wall or floor to the next.
_SQUARE = 9  # From the middle of a town to its first houses.
_NPC_HEIGHT = 40
_GOLD_CHEST, _SKYWARE_CHEST = 1, 13

Loot = dict[str, int]


class Town(NamedTuple):
    x: int
    pylon: str
    block: int
    wall: int
    roof: int
    # The houses to the west and east of the square, each with its residents from the ground up.
    houses: tuple[dict[int, str], dict[int, str]]
    chest: tuple[str, Loot]


_TOWNS = (
    Town(
        geography.SNOW_TOWN_X,
        "Snow",
        *(Block.BOREAL_WOOD, Wall.BOREAL_WOOD, Block.RED_BRICK),
        ({Npc.DEMOLITIONIST: "Gimut"}, {Npc.GOBLIN_TINKERER: "Arback"}),
        ("Workshop", {"Ice Skates": 1, "Wire": 250, "Iron Bar": 31}),
    ),
    Town(
        geography.SPAWN_X,
        "Forest",
        *(Block.WOOD_BLOCK, Wall.WOOD, Block.RED_BRICK),
        (
            {Npc.GUIDE: "Andrew", Npc.BESTIARY_GIRL: "Mollie"},
            {Npc.MERCHANT: "Alfred", Npc.GOLFER: "Ludwig"},
        ),
        ("Before the Wall", {"Dynamite": 60, "Purification Powder": 99, "Guide Voodoo Doll": 1}),
    ),
    Town(
        geography.DESERT_TOWN_X,
        "Desert",
        *(Block.SANDSTONE_BRICK, Wall.SANDSTONE_BRICK, Block.PALM_WOOD),
        ({Npc.ARMS_DEALER: "Dante", Npc.NURSE: "Molly"}, {Npc.DYE_TRADER: "Ahirom"}),
        ("Armoury", {"Minishark": 1, "Musket Ball": 999, "Gold Bar": 18}),
    ),
    Town(
        geography.JUNGLE_TOWN_X,
        "Jungle",
        *(Block.RICH_MAHOGANY, Wall.RICH_MAOGANY, Block.LEAF_BLOCK),
        ({Npc.DRYAD: "Faye"}, {Npc.PAINTER: "Marco", Npc.WITCH_DOCTOR: "Zop'a"}),
        ("Garden", {"Sunflower": 12, "Jungle Spores": 24, "Feral Claws": 1}),
    ),
)
_ISLAND_LOOT = ("Starfury", "Shiny Red Balloon", "Lucky Horseshoe")
_DUNGEON_LOOT = ("Muramasa", "Cobalt Shield", "Shadow Key")
# Each as (column, row of the floor, what its chest holds).
_CABINS = (
    (1480, 560, "Hermes Boots"),
    (2020, 520, "Magic Mirror"),
    (2340, 830, "Band of Regeneration"),
    (2830, 600, "Cloud in a Bottle"),
)
_SUPPLIES = {"Torch": 20, "Recall Potion": 3, "Silver Coin": 75}


@dataclass
class Settlement:
    """Builds on a draft, and keeps what a world stores beside its tiles."""

    draft: Draft
    chests: list[Chest] = field(default_factory=list)
    signs: list[Sign] = field(default_factory=list)
    npcs: list[TownNpc] = field(default_factory=list)
    rooms: list[Room] = field(default_factory=list)
    entities: list[TileEntity] = field(default_factory=list)

    def build(self) -> None:
        ground = geography.ground()
        for town in _TOWNS:
            self._town(town, int(ground[town.x]))
        floor = int(ground[geography.SPAWN_X])
        self._object(Block.SIGNS, geography.SPAWN_X + 3, floor)
        self.signs.append(Sign(geography.SPAWN_X + 3, floor - 2, "Welcome!\nHardmode is coming."))
        self._npc(Npc.OLD_MAN, "", geography.DUNGEON_X, int(ground[geography.DUNGEON_X]))
        self._treasure()

    def _town(self, town: Town, floor: int) -> None:
        lefts = (town.x - _SQUARE - _ROOM_WIDTH, town.x + _SQUARE)
        for left, residents in zip(lefts, town.houses, strict=True):
            for storey, (npc, name) in enumerate(residents.items()):
                level = floor - _ROOM_HEIGHT * storey
                self._room(left, level, town.block, town.wall, upstairs=storey > 0)
                self._npc(npc, name, left + 8, level)
                self.rooms.append(Room(npc, left + 8, level))
            self._roof(left, floor - _ROOM_HEIGHT * len(residents), town.roof)
        self._chest(lefts[0] + 12, floor, *town.chest)

        style = next(n for n, kind in misc_tables().pylon_styles.items() if kind == town.pylon)
        self._fill(Box(town.x - _SQUARE, floor, town.x + _SQUARE, floor + 1), Block.GRAY_BRICK)
        pylon = self._object(Block.TELEPORTATION_PYLON, town.x - 5, floor, style)
        self.entities.append(TileEntity(EntityKind.PYLON, len(self.entities), *pylon[:2]))

    def _treasure(self) -> None:
        for island, prize in zip(ISLANDS, _ISLAND_LOOT, strict=True):
            left = island.center[0] - _ROOM_WIDTH // 2
            self._room(left, island.top, Block.SUNPLATE, Wall.DISC_WALL)
            self._chest(left + 12, island.top, "", {prize: 1} | _SUPPLIES, _SKYWARE_CHEST)
        for left, floor, prize in _CABINS:
            self._room(left, floor, Block.WOOD_BLOCK, Wall.PLANKED)
            self._chest(left + 12, floor, "", {prize: 1} | _SUPPLIES, _GOLD_CHEST)
        for hall, prize in zip(DUNGEON_HALLS[::4], _DUNGEON_LOOT, strict=False):
            self._fill(
                Box(hall.left, hall.bottom, hall.left + 4, hall.bottom + 1), Block.GRAY_BRICK
            )
            self._chest(hall.left + 1, hall.bottom, "", {prize: 1} | _SUPPLIES, _GOLD_CHEST)
        for x, _ in CHASMS:
            pocket = Box.around(x, CHASM_FLOOR + 16, 3)
            self._fill(pocket.grown(5), Block.EBONSTONE, Wall.EBONSTONE_UNSAFE)
            self._fill(pocket, AIR, Wall.EBONSTONE_UNSAFE)
            self._object(Block.SHADOW_ORBS, x - 1, pocket.bottom - 3)

    def _room(self, left: int, floor: int, block: int, wall: int, upstairs: bool = False) -> None:
        """A room that an NPC can live in: walls, a light, a table, a chair and a way in."""
        frame = Box(left, floor - _ROOM_HEIGHT, left + _ROOM_WIDTH + 1, floor + 1)
        self._fill(frame, block)
        self._fill(frame.grown(-1), AIR, wall)
        if upstairs:
            self._fill(Box(left + 9, floor, left + 12, floor + 1), Block.PLATFORMS, wall)
        else:
            self._object(Block.CLOSED_DOOR, frame.left, floor)
            self._object(Block.CLOSED_DOOR, frame.right - 1, floor)
        self._object(Block.TABLES, left + 2, floor)
        self._object(Block.CHAIRS, left + 5, floor)
        self._object(Block.TORCHES, left + 7, floor - 4)

    def _roof(self, left: int, ceiling: int, block: int) -> None:
        for tier in range(4):
            inset, row = 2 * tier - 1, ceiling - 1 - tier
            self._fill(Box(left + inset, row, left + _ROOM_WIDTH + 1 - inset, row + 1), block)

    def _npc(self, npc: int, name: str, x: int, floor: int) -> None:
        pixel_x, pixel_y = PIXELS_PER_TILE * x, PIXELS_PER_TILE * floor - _NPC_HEIGHT
        self.npcs.append(TownNpc(npc, name, float(pixel_x), float(pixel_y), False, x, floor))

    def _chest(self, x: int, floor: int, name: str, loot: Loot, style: int = 0) -> None:
        ids = {item: id_ for id_, item in item_names().items() if item in loot}
        items = tuple(Item(ids[item], loot[item], slot=slot) for slot, item in enumerate(loot))
        box = self._object(Block.CONTAINERS, x, floor, style)
        self.chests.append(Chest(box.left, box.top, name, items))

    def _object(self, block: int, left: int, floor: int, style: int = 0) -> Box:
        """Stands a piece of furniture on the row `floor`."""
        width, height = Block.entries[block].size
        across, down = np.indices((width, height), np.int32).reshape(2, -1)
        self.draft.set_each(
            left + across,
            floor - height + down,
            block=block,
            frame_x=FRAME * (style * width + across),
            frame_y=FRAME * down,
        )
        return Box(left, floor - height, left + width, floor)

    def _fill(self, box: Box, block: int, wall: int = NO_WALL) -> None:
        across, down = np.indices(box.shape, np.int32).reshape(2, -1)
        records = np.full(len(across), np.array(Tile(block, wall), RECORD))
        self.draft.put(box.left + across, box.top + down, records)
