"""The sections after the tiles, each with its reader and its writer."""

import struct
from collections.abc import Callable, Mapping
from types import MappingProxyType
from typing import Any, NamedTuple

from terravane.game.ids import Npc, squash
from terravane.wld.binary import MalformedError, Reader, pack, pack_text
from terravane.world.records import (
    CHEST_SLOTS,
    Chest,
    EntityKind,
    Item,
    ModItem,
    Room,
    Sign,
    TileEntity,
    TownNpc,
)

_SLOTS_PER_CHEST = 294  # From this format on, each chest has a size of its own.
_FULL_SLOT = struct.Struct("<hiB")
_EMPTY_SLOT = bytes(2)


class NewKindError(MalformedError):
    """An entry of a kind that we do not know. It has no length, so nothing after it can be read."""

    def __init__(self, before: Any, tile: tuple[int, int] | None = None) -> None:
        self.before = before
        self.tile = tile


def without_mod_items(chests: tuple[Chest, ...]) -> tuple[Chest, ...]:
    """The chests as the .wld has them."""
    return tuple(
        chest._replace(items=tuple(item for item in chest.items if not isinstance(item, ModItem)))
        for chest in chests
    )


def _read_chests(reader: Reader, format_: int) -> tuple[Chest, ...]:
    chests = []
    data = reader.data
    count = reader.count("h")
    slots = reader.number("h") if format_ < _SLOTS_PER_CHEST else 0
    for _ in count:
        x, y = reader.numbers("ii")
        name = reader.text()
        if format_ >= _SLOTS_PER_CHEST:
            slots = reader.number("i")
        items = []
        at = reader.position  # By hand: a world has tens of thousands of slots.
        for slot in range(slots):
            if data[at] or data[at + 1]:
                stack, id_, prefix = _FULL_SLOT.unpack_from(data, at)
                items.append(Item(id_, stack, prefix, slot))
                at += _FULL_SLOT.size
            else:
                at += len(_EMPTY_SLOT)
        reader.position = at
        chests.append(Chest(x, y, name, tuple(items), slots))
    return tuple(chests)


def _write_chests(chests: tuple[Chest, ...], format_: int, original: bytes | None) -> bytes:
    chests = without_mod_items(chests)
    if original is not None and chests == _read_chests(Reader(original), format_):
        return original
    parts = [pack("h", len(chests))]
    if format_ < _SLOTS_PER_CHEST:
        parts.append(pack("h", chests[0].slots if chests else CHEST_SLOTS))
    for chest in chests:
        parts += [pack("ii", chest.x, chest.y), pack_text(chest.name)]
        if format_ >= _SLOTS_PER_CHEST:
            parts.append(pack("i", chest.slots))
        full = {
            item.slot: _FULL_SLOT.pack(item.stack, item.id, item.prefix) for item in chest.items
        }
        parts += [full.get(slot, _EMPTY_SLOT) for slot in range(chest.slots)]
    return b"".join(parts)


def _read_signs(reader: Reader, _format: int) -> tuple[Sign, ...]:
    texts_and_places = ((reader.text(), reader.numbers("ii")) for _ in reader.count("h"))
    return tuple(Sign(x, y, text) for text, (x, y) in texts_and_places)


def _write_signs(signs: tuple[Sign, ...], _format: int, _original: bytes | None) -> bytes:
    entries = (pack_text(sign.text) + pack("ii", sign.x, sign.y) for sign in signs)
    return pack("h", len(signs)) + b"".join(entries)


_NPC_IDS = 190  # Before this format an NPC's kind is stored as its English name.
_NPC_VARIATIONS = 213
_NPC_DESPAWN = 315
_SHIMMERED_NPCS = 268
_PILLARS = 140


def _read_npc_id(reader: Reader, format_: int) -> int:
    if format_ >= _NPC_IDS:
        return int(reader.number("i"))
    kind = squash(reader.text())
    npcs = Npc.entries.items()
    return next((id_ for id_, npc in npcs if npc.town and squash(npc.name) == kind), 0)


def _read_npc_lists(reader: Reader, format_: int) -> tuple[tuple[TownNpc, ...], slice]:
    """The town NPCs, and where their list lies between the shimmered looks and the pillars."""
    if format_ >= _SHIMMERED_NPCS:
        reader.take(4 * len(reader.count("i")))
    start = reader.position
    npcs = []
    while reader.number("?"):
        id_ = _read_npc_id(reader, format_)
        name = reader.text()
        pixel_x, pixel_y, homeless, home_x, home_y = reader.numbers("ff?ii")
        varies = format_ >= _NPC_VARIATIONS and reader.number("B") & 1
        variation = reader.number("i") if varies else None
        despawns = format_ >= _NPC_DESPAWN and reader.number("?")
        npcs.append(
            TownNpc(id_, name, pixel_x, pixel_y, homeless, home_x, home_y, variation, despawns)
        )
    town_list = slice(start, reader.position)
    while format_ >= _PILLARS and reader.number("?"):
        _read_npc_id(reader, format_)
        reader.numbers("ff")
    return tuple(npcs), town_list


def _write_npcs(npcs: tuple[TownNpc, ...], format_: int, original: bytes | None) -> bytes:
    parts = []
    for npc in npcs:
        kind = pack("i", npc.id) if format_ >= _NPC_IDS else pack_text(npc.kind)
        parts += [pack("?", True), kind, pack_text(npc.name)]
        parts.append(pack("ff?ii", npc.pixel_x, npc.pixel_y, npc.homeless, npc.home_x, npc.home_y))
        if format_ >= _NPC_VARIATIONS:
            parts.append(pack("B", 0) if npc.variation is None else pack("Bi", 1, npc.variation))
        if format_ >= _NPC_DESPAWN:
            parts.append(pack("?", npc.despawns_homeless))
    if original is None:
        original = bytes(4 * (format_ >= _SHIMMERED_NPCS) + 1 + (format_ >= _PILLARS))
    section = bytearray(original)
    section[_read_npc_lists(Reader(original), format_)[1]] = b"".join(parts) + pack("?", False)
    return bytes(section)


_TYPED_ENTITIES = 122  # Before this format the section lists target dummies alone.
_MANNEQUIN_POSE = 307
_MANNEQUIN_EXTRAS = 308
_HOLD_ONE_ITEM = (
    EntityKind.ITEM_FRAME,
    EntityKind.WEAPON_RACK,
    EntityKind.PLATE,
    EntityKind.ITEM_FLASK,
)


def _read_entity_items(reader: Reader, kind: EntityKind, format_: int) -> tuple[Item, ...]:
    """Reads past an entity's payload, and returns the items in it."""
    held = 0
    if kind in _HOLD_ONE_ITEM:
        held = 1
    elif kind is EntityKind.HAT_RACK:
        held = (reader.number("B") & 0b1111).bit_count()
    elif kind is EntityKind.MANNEQUIN:
        held = reader.number("H").bit_count()
        reader.take(format_ >= _MANNEQUIN_POSE)
        if format_ >= _MANNEQUIN_EXTRAS:
            held += (reader.number("B") & 0b111).bit_count()
    elif kind is not EntityKind.PYLON:
        reader.take(2)
    slots = [reader.numbers("hBh") for _ in range(held)]
    return tuple(
        Item(id_, stack, prefix, slot) for slot, (id_, prefix, stack) in enumerate(slots) if id_
    )


def _read_entities(reader: Reader, format_: int) -> tuple[TileEntity, ...]:
    entities = []
    for number in reader.count("i"):
        if format_ < _TYPED_ENTITIES:
            entities.append(TileEntity(EntityKind.TARGET_DUMMY, number, *reader.numbers("hh")))
            continue
        type_, id_, x, y = reader.numbers("Bihh")
        if type_ > max(EntityKind):
            raise NewKindError(tuple(entities), (x, y))
        start = reader.position
        items = _read_entity_items(reader, EntityKind(type_), format_)
        payload = bytes(reader.data[start : reader.position])
        entities.append(TileEntity(EntityKind(type_), id_, x, y, payload, items))
    return tuple(entities)


def _write_entities(
    entities: tuple[TileEntity, ...], format_: int, _original: bytes | None
) -> bytes:
    return pack("i", len(entities)) + b"".join(
        pack("Bihh", entity.kind, entity.id, entity.x, entity.y) + entity.payload
        if format_ >= _TYPED_ENTITIES
        else pack("hh", entity.x, entity.y)
        for entity in entities
    )


def _read_plates(reader: Reader, _format: int) -> tuple[tuple[int, int], ...]:
    return tuple(reader.numbers("ii") for _ in reader.count("i"))


def _read_rooms(reader: Reader, _format: int) -> tuple[Room, ...]:
    return tuple(Room(*reader.numbers("iii")) for _ in reader.count("i"))


def _write_rows(rows: tuple[tuple[int, ...], ...], _format: int, _original: bytes | None) -> bytes:
    return pack("i", len(rows)) + b"".join(pack(f"{len(row)}i", *row) for row in rows)


def _check_bestiary(reader: Reader, _format: int) -> None:
    for bytes_after_key in (4, 0, 0):  # Kills with their counts, then seen, then talked to.
        for _ in reader.count("i"):
            reader.text()
            reader.take(bytes_after_key)


_POWER_TYPES = {0: "?", 8: "f", 9: "?", 10: "?", 12: "f", 13: "?"}
DEFAULT_POWERS = MappingProxyType(
    {id_: 0.0 if type_ == "f" else False for id_, type_ in _POWER_TYPES.items()}
)


def _read_powers(reader: Reader, _format: int) -> Mapping[int, bool | float]:
    powers: dict[int, bool | float] = {}
    while reader.number("?"):
        id_ = reader.number("H")
        if id_ not in _POWER_TYPES:
            raise NewKindError(MappingProxyType(powers))
        powers[id_] = reader.number(_POWER_TYPES[id_])
    return MappingProxyType(powers)


def _write_powers(
    powers: Mapping[int, bool | float], format_: int, original: bytes | None
) -> bytes:
    rest = pack("?", False)
    if original is not None:
        reader = Reader(original)
        try:
            _read_powers(reader, format_)
        except NewKindError:
            rest = original[reader.position - len(pack("?H", True, 0)) :]
    entries = (pack(f"?H{_POWER_TYPES[id_]}", True, id_, value) for id_, value in powers.items())
    return b"".join(entries) + rest


class FileSection(NamedTuple):
    title: str
    since: int
    field: str | None  # The attribute of World that it fills, if any.
    read: Callable[[Reader, int], Any]
    write: Callable[[Any, int, bytes | None], bytes]


class Found(NamedTuple):
    """What one of a file's sections holds."""

    value: Any
    number: int | None  # Its place in the file. None where several sections say the same.
    whole: bool = True  # False if it was read only up to a new kind of entry.


SECTIONS = (
    FileSection("chests", 88, "chests", _read_chests, _write_chests),
    FileSection("signs", 88, "signs", _read_signs, _write_signs),
    FileSection("NPCs", 88, "npcs", lambda *args: _read_npc_lists(*args)[0], _write_npcs),
    FileSection("tile entities", 116, "entities", _read_entities, _write_entities),
    FileSection("pressure plates", 170, "held_plates", _read_plates, _write_rows),
    FileSection("rooms", 189, "rooms", _read_rooms, _write_rows),
    FileSection("bestiary", 210, None, _check_bestiary, lambda *_: pack("iii", 0, 0, 0)),
    FileSection("Journey settings", 220, "powers", _read_powers, _write_powers),
)


def sections_of(format_: int) -> list[FileSection]:
    return [section for section in SECTIONS if format_ >= section.since]
