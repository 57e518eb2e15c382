"""What a world stores beside its tiles: chests, signs, NPCs, tile entities."""

import math
import re
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

from terravane.game.ids import MODDED, Npc, item_name
from terravane.game.units import PIXELS_PER_TILE

CHEST_SLOTS = 40


class Item(NamedTuple):
    id: int
    stack: int = 1
    prefix: int = 0
    slot: int = 0

    @property
    def name(self) -> str:
        return item_name(self.id)


class ModItem(NamedTuple):
    """A mod's item. It lives in the `.twld`, which no edit changes."""

    stack: int
    prefix: int
    slot: int
    mod: str
    key: str  # The mod's own name for it, such as "RustyMedallion".

    @property
    def id(self) -> int:
        return MODDED

    @property
    def name(self) -> str:
        """Its key in words. The name that the game shows is in the mod, not in the world."""
        return re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z\d])(?=[A-Z][a-z])|_+", " ", self.key)


class Chest(NamedTuple):
    """A chest or dresser, by its top left tile. `items` leaves out the empty slots."""

    x: int
    y: int
    name: str = ""
    items: tuple[Item | ModItem, ...] = ()
    slots: int = CHEST_SLOTS


class Sign(NamedTuple):
    x: int
    y: int
    text: str


@dataclass(frozen=True)
class TownNpc:
    id: int
    name: str  # The given name, such as "Andrew".
    pixel_x: float
    pixel_y: float
    homeless: bool
    home_x: int  # A tile of the home's floor.
    home_y: int
    variation: int | None = 0
    despawns_homeless: bool = False

    @property
    def tile(self) -> tuple[int, int]:
        """Where they stand. A position that is no number counts as 0."""
        x, y = (
            int(p) // PIXELS_PER_TILE if math.isfinite(p) else 0
            for p in (self.pixel_x, self.pixel_y)
        )
        return x, y

    @property
    def kind(self) -> str:
        """Such as "Guide"."""
        return Npc.name(self.id)


class EntityKind(IntEnum):
    TARGET_DUMMY = 0
    ITEM_FRAME = 1
    LOGIC_SENSOR = 2
    MANNEQUIN = 3
    WEAPON_RACK = 4
    HAT_RACK = 5
    PLATE = 6
    PYLON = 7
    ITEM_FLASK = 8
    KITE_ANCHOR = 9
    CRITTER_ANCHOR = 10


class TileEntity(NamedTuple):
    """An object with state of its own, by its top left tile. `items` is read from `payload`."""

    kind: EntityKind
    id: int
    x: int
    y: int
    payload: bytes = b""
    items: tuple[Item, ...] = ()


class Room(NamedTuple):
    """A room that the player assigned to an NPC."""

    npc_id: int
    x: int
    y: int


class Pylon(NamedTuple):
    """A pylon, by its top left tile."""

    kind: str  # "Forest", "Jungle", ...
    x: int
    y: int

    @property
    def name(self) -> str:
        return f"{self.kind} Pylon"


class Mods(NamedTuple):
    """A tModLoader world's `.twld`."""

    names: tuple[str, ...]
    # False where its layout cannot be read: any tile that looks empty may then hold a mod's block.
    cells_known: bool
    sidecar: bytes
    damaged: bool = False  # It does not even unpack.
