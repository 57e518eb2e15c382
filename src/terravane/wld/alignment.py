"""Finds the known fields in the header of a newer format, which may have new ones anywhere.

Nothing marks a new field, so every way to lay the known fields over the bytes is considered: in
their order, with gaps of any size, each on bytes that it could hold. The true way is one of them.
A value is known if all the ways agree on it, and can be changed if they also agree on its place.
Fields that can hold little (ores, the lengths of lists, the manifest) leave few ways.
"""

import json
import struct
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from terravane.game.ids import Block
from terravane.game.units import PIXELS_PER_TILE
from terravane.game.versions import NEWEST_FORMAT
from terravane.wld.binary import MalformedError, Reader
from terravane.wld.header import BANNERS, TREE_TOPS, Header, fields_of, read_value

# The size, the layers and the flags lie before this field. They are never looked for elsewhere.
_LAST_EARLY = "ore_adamantite"
# If the fields do not all fit, those up to one of these may. Each ends a stretch like no other.
_LANDMARKS = ("ore_gold", "claimable_banners")
_SEARCHED_BYTES = 1 << 14  # The known fields take about 2,400.
_MANIFEST_START = b'{"GenPassResults"'

_LENGTHS = {
    "anglers_done_today": range(256),
    "kill_counts": range(BANNERS, 2000),
    "claimable_banners": range(BANNERS, 2000),
    "partying_npcs": range(200),
    "tree_tops": range(TREE_TOPS, 64),
}
_UNCHOSEN_ORES = (-1, 0)  # As the game writes them, and as some editors do.
_ORES = {
    "ore_cobalt": (Block.COBALT, Block.PALLADIUM),
    "ore_mythril": (Block.MYTHRIL, Block.ORICHALCUM),
    "ore_adamantite": (Block.ADAMANTITE, Block.TITANIUM),
    "ore_copper": (Block.COPPER, Block.TIN),
    "ore_iron": (Block.IRON, Block.LEAD),
    "ore_silver": (Block.SILVER, Block.TUNGSTEN),
    "ore_gold": (Block.GOLD, Block.PLATINUM),
}

Field = tuple[str, str]


class _Reading(NamedTuple):
    start: int
    end: int
    value: Any


def align_header(data: bytes) -> Header:
    """The fields that are beyond doubt. A header whose early fields have moved is malformed."""
    name_field, seed_field, *fields, _manifest_field = fields_of(NEWEST_FORMAT)
    reader = Reader(data)
    values, spans = {}, {}
    for name, _ in (name_field, seed_field):
        start = reader.position
        values[name] = reader.text()
        spans[name] = slice(start, reader.position)
    manifest = _find_manifest(data, reader.position)
    if manifest:
        values["manifest"], spans["manifest"] = manifest.value, slice(manifest.start, manifest.end)
    before = data[: min(manifest.start if manifest else len(data), _SEARCHED_BYTES)]

    floors = _earliest_starts(before, fields, reader.position)
    names = [name for name, _ in fields]
    ends = [names.index(name) + 1 for name in _LANDMARKS]
    if manifest and manifest.start == len(before):
        ends.insert(0, len(fields))
    fitting = next((end for end in ends if end < len(floors)), 0)

    ceiling = len(before)
    for field, floor in reversed(list(zip(fields[:fitting], floors, strict=False))):
        readings = _readings(before, field, range(ceiling, floor - 1, -1))
        within = (reading for reading in readings if reading.end <= ceiling)
        latest, other = next(within), next(within, None)
        if other is None:
            values[field[0]], spans[field[0]] = latest.value, slice(latest.start, latest.end)
        elif other.value == latest.value and all(each.value == latest.value for each in within):
            values[field[0]] = latest.value
        ceiling = latest.start

    _require_unmoved(values, spans, ["seed", *names[: names.index(_LAST_EARLY) + 1]])
    ordered = {name: values[name] for name, _ in fields_of(NEWEST_FORMAT) if name in values}
    return Header(data, ordered, spans)


def _earliest_starts(data: bytes, fields: list[Field], start: int) -> list[int]:
    """Where each field can start at the earliest, and the last one end, as far as they fit."""
    floors = [start]
    for field in fields:
        readings = _readings(data, field, range(floors[-1], len(data)))
        if (first := next(readings, None)) is None:
            break
        # A list that starts later may be shorter, and so end sooner.
        later = range(first.start + 1, first.end if "*" in field[1] else 0)
        floors.append(min(reading.end for reading in (first, *_readings(data, field, later))))
    return floors


def _readings(data: bytes, field: Field, starts: Iterable[int]) -> Iterator[_Reading]:
    """The field as read from each of these places, where it could hold what is there."""
    name, type_ = field
    if lengths := _LENGTHS.get(name):
        size = struct.calcsize(type_[0])
        starts = (at for at in starts if int.from_bytes(data[at : at + size], "little") in lengths)
    for start in starts:
        reader = Reader(data, start)
        try:
            value = read_value(reader, type_)
        except MalformedError:
            continue
        if type_ == "?" and data[start] > 1:
            continue
        if name not in _ORES or value in _ORES[name] or value in _UNCHOSEN_ORES:
            yield _Reading(start, reader.position, value)


def _find_manifest(data: bytes, start: int) -> _Reading | None:
    text_start = data.find(_MANIFEST_START, start)
    for prefix_start in range(max(text_start - 3, start), text_start):
        reader = Reader(data, prefix_start)
        with suppress(MalformedError, ValueError, RecursionError):
            text = reader.text()
            if reader.position - len(text.encode()) == text_start and json.loads(text):
                return _Reading(prefix_start, reader.position, text)
    return None


def _require_unmoved(values: dict[str, Any], spans: dict[str, slice], early: list[str]) -> None:
    position = spans["name"].stop
    for name in early:
        if name not in spans or spans[name].start != position:
            raise MalformedError
        position = spans[name].stop
    bounds = [values[side] for side in ("left", "top", "right", "bottom")]
    size = [0, 0, PIXELS_PER_TILE * values["width"], PIXELS_PER_TILE * values["height"]]
    # A new byte before the seed could pass for its length, and its length for a control character.
    if bounds != size or min(values["seed"], default=" ") < " ":
        raise MalformedError
