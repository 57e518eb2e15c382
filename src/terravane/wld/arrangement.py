"""Finds the known sections in a newer format, which may have changed some and added others."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

from terravane.game.versions import NEWEST_FORMAT
from terravane.wld.binary import UNREADABLE, Reader
from terravane.wld.sections import SECTIONS, FileSection, Found, NewKindError
from terravane.world.area import Box
from terravane.world.records import TownNpc

MOST_NEW_SECTIONS = 6


def arrange(sections: Sequence[memoryview], numbers: range, world: Box) -> dict[FileSection, Found]:
    """The known sections that are beyond doubt, among those with these numbers.

    Of all the ways to match them in order, those count in which the most can be read. A section
    is known if these ways agree on what it holds.
    """
    spare = len(numbers) - len(SECTIONS)
    if not 0 <= spare <= MOST_NEW_SECTIONS:
        return {}
    readings = {
        (section, number): _read(section, sections[number], number, world)
        for place, section in enumerate(SECTIONS)
        for number in numbers[place : place + spare + 1]
    }
    ways = [
        [readings[pair] for pair in zip(SECTIONS, chosen, strict=True)]
        for chosen in combinations(numbers, len(SECTIONS))
    ]
    fewest_unread = min(way.count(None) for way in ways)
    best = [way for way in ways if way.count(None) == fewest_unread]

    found = {}
    for section, (first, *others) in zip(SECTIONS, zip(*best, strict=True), strict=True):
        if first and all(other is first for other in others):
            found[section] = first
        elif first and all(
            other and other._replace(number=first.number) == first for other in others
        ):
            found[section] = first._replace(number=None)
    return found


def _read(section: FileSection, data: memoryview, number: int, world: Box) -> Found | None:
    reader = Reader(bytes(data))
    try:
        found = Found(section.read(reader, NEWEST_FORMAT), number)
        reader.expect_end()
    except NewKindError as new:
        found = Found(new.before, number, whole=False)
        if new.tile and not world.holds(*new.tile):
            return None
    except UNREADABLE:
        return None
    if section.field == "powers":  # The game always writes some.
        values = found.value.values()
        is_closed = not any(data[-1:])
        return found if is_closed and values and all(0 <= v <= 1 for v in values) else None
    if section.field == "chests" and any("\0" in chest.name for chest in found.value):
        return None  # A new byte before an empty name passes for its length.
    tiles = map(_tile_of, found.value or ())
    return found if all(world.holds(*tile) for tile in tiles) else None


def _tile_of(record: Any) -> tuple[int, int]:
    if isinstance(record, TownNpc):
        return record.tile
    return (record.x, record.y) if hasattr(record, "x") else record
