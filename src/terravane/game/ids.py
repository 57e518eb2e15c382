"""Blocks, walls, liquids, NPCs and items by name, and lookup tables over their ids."""

import re
from collections.abc import Iterable, Mapping
from enum import IntEnum
from functools import cache, cached_property
from typing import Generic, Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from terravane.errors import InputError
from terravane.game.datafiles import read_rows
from terravane.game.misc import TileSet, misc_tables

# Dirt is block 0, so the absence of a block needs an id of its own.
AIR = -1
# A block or wall that belongs to a mod: there, but of a kind that we cannot know.
MODDED = -2
NO_WALL = 0

# One slot for every 16-bit id. NumPy finds the negative ones at the far end.
_TABLE_SIZE = 1 << 16


class Liquid(IntEnum):
    NONE = 0
    WATER = 1
    LAVA = 2
    HONEY = 3
    SHIMMER = 4


def id_table(ids: Iterable[int]) -> NDArray[np.bool_]:
    """A table in which `table[id]` says whether `id` is one of `ids`."""
    table = np.zeros(_TABLE_SIZE, np.bool_)
    table[list(ids)] = True
    return table


def id_map(changes: Mapping[int, int], default: int | None = None) -> NDArray[np.int16]:
    """A table in which `table[id]` is `changes[id]`, else `default`, else the id itself."""
    if default is None:
        table = np.arange(_TABLE_SIZE, dtype=np.uint16).view(np.int16)
    else:
        table = np.full(_TABLE_SIZE, default, np.int16)
    table[list(changes)] = list(changes.values())
    return table


def squash(name: str) -> str:
    """A name without its case, spaces and punctuation, for matching what people type."""
    return re.sub(r"[\W_]+", "", name.casefold())


class BlockEntry(NamedTuple):
    name: str  # As players know it.
    key: str  # The game's internal name.
    color: str | None = None  # On the map, which does not draw those that have none.
    solid: bool = False
    solid_top: bool = False  # Can be stood on, and passed from below.
    frame_important: bool = False  # A file stores its frame.
    cuttable: bool = False  # Any weapon breaks it.
    size: tuple[int, int] = (1, 1)  # The width and height of the whole object.
    other_sizes: tuple[tuple[int, int], ...] = ()  # Of some of its styles.


class WallEntry(NamedTuple):
    name: str
    key: str
    color: str | None = None
    safe: bool = False  # Counts for a house.


class NpcEntry(NamedTuple):
    name: str
    key: str
    town: bool = False  # Is saved with the townsfolk.


BlockFlag = Literal["solid", "solid_top", "frame_important", "cuttable"]
WallFlag = Literal["safe"]
NpcFlag = Literal["town"]
Entry = TypeVar("Entry", BlockEntry, WallEntry, NpcEntry)
Flag = TypeVar("Flag", bound=str)


class Catalog(Generic[Entry, Flag]):
    """The ids of one kind of thing. The game's internal names are attributes: `Block.EBONSTONE`."""

    def __init__(self, kind: str, entry: type[Entry], special: Mapping[int, str]) -> None:
        self._kind = kind
        self._entry: type[Entry] = entry
        self._special = special
        self._flagged: dict[str, NDArray[np.bool_]] = {}

    @cached_property
    def entries(self) -> dict[int, Entry]:
        """Each id's row of `data/`."""
        return read_rows(self._entry, f"{self._kind}s")

    @cached_property
    def unknown(self) -> NDArray[np.bool_]:
        """An `id_table` of the ids that only a newer game can have."""
        table = ~id_table([*self.entries, *self._special])
        table.flags.writeable = False
        return table

    @cached_property
    def foreign(self) -> NDArray[np.bool_]:
        """Those and a mod's: there, but of a kind that we know nothing about."""
        table = self.unknown | id_table([MODDED])
        table.flags.writeable = False
        return table

    @cached_property
    def _by_key(self) -> dict[str, int]:
        keys = {entry.key.lower(): id_ for id_, entry in self.entries.items()}
        return keys | {name.lower(): id_ for id_, name in self._special.items()}

    @cached_property
    def _by_any_name(self) -> dict[str, int]:
        names = {squash(entry.name): id_ for id_, entry in reversed(self.entries.items())}
        return names | self._by_key

    def __getattr__(self, constant: str) -> int:
        key = constant.replace("_", "").lower()
        if not constant.isupper() or key not in self._by_key:
            raise AttributeError(f"There is no {self._kind} called {constant}.")
        setattr(self, constant, self._by_key[key])
        return self._by_key[key]

    def id(self, name: int | str) -> int:
        """The id for a name as the game shows it or calls it internally, in any spelling."""
        if not isinstance(name, str):
            return int(name)
        found = self._by_any_name.get(squash(name))
        if found is None:
            from difflib import get_close_matches

            near = get_close_matches(squash(name), self._by_any_name, n=1)
            hint = f' Did you mean "{self.name(self._by_any_name[near[0]])}"?' if near else ""
            raise InputError(f'There is no {self._kind} called "{name}".{hint}')
        return found

    def name(self, id_: int) -> str:
        """The name that players know."""
        if id_ in self._special:
            return self._special[id_]
        entry = self.entries.get(id_)
        return entry.name if entry else f"Unknown {self._kind} {id_}"

    def having(self, flag: Flag) -> NDArray[np.bool_]:
        """An `id_table` of the ids whose entry has this flag."""
        if flag not in self._flagged:
            ids = (id_ for id_, entry in self.entries.items() if getattr(entry, flag))
            self._flagged[flag] = id_table(ids)
        return self._flagged[flag].copy()


Block: Catalog[BlockEntry, BlockFlag] = Catalog("block", BlockEntry, {AIR: "Air", MODDED: "Modded"})
Wall: Catalog[WallEntry, WallFlag] = Catalog("wall", WallEntry, {MODDED: "Modded"})
Npc: Catalog[NpcEntry, NpcFlag] = Catalog("npc", NpcEntry, {})
BlockOrWall = Catalog[BlockEntry, BlockFlag] | Catalog[WallEntry, WallFlag]


@cache
def item_names() -> Mapping[int, str]:
    return read_rows(str, "items")


def item_name(item_id: int) -> str:
    return item_names().get(item_id, f"Unknown item {item_id}")


def tile_set(name: TileSet) -> list[int]:
    return list(misc_tables().tile_sets[name])
