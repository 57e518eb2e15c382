"""A whole world file to a World and back."""

import struct
import warnings
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate
from types import MappingProxyType
from typing import Any

from terravane.cores import beside
from terravane.errors import NewerFormatWarning, SaveError, WorldFileError
from terravane.game.ids import Block
from terravane.game.versions import NEWEST_FORMAT, GameVersion
from terravane.wld.columns import (
    Starts,
    columns_with_new_bits,
    decode_tiles,
    encode_tiles,
    holds_tiles,
)
from terravane.wld.container import Prelude, read_prelude, unwrap, wrap
from terravane.wld.header import read_header, write_header
from terravane.wld.sections import sections_of, without_mod_items
from terravane.wld.stored import (
    FIXED_SECTIONS,
    HEADER,
    Stored,
    check_size,
    footer_of,
    read_all_but_tiles,
    read_outline,
    reading,
)
from terravane.world.unread import UPDATE
from terravane.world.world import Summary, World

# More than the prelude and header of any real world.
_SUMMARY_BYTES = 1 << 17

Pieces = list[bytes | memoryview]


def decode(wld: bytes, twld: bytes | None = None) -> World:
    """The world in a .wld's bytes. A modded one needs those of its .twld too."""
    stored = read_all_but_tiles(wld)
    format_, framed = stored.prelude.format, stored.prelude.framed
    header, unread = MappingProxyType(stored.header.values), stored.unread
    width, height = header["width"], header["height"]
    if twld is not None:
        from terravane.wld import sidecar

        tags = beside(lambda: sidecar.read_sidecar(twld, width * height))
    with reading("tiles", format_):
        tiles = decode_tiles(stored.sections[stored.tiles_number], framed, width, height)
    if format_ > NEWEST_FORMAT and tiles.stored:
        new_bits = columns_with_new_bits(tiles.stored, framed)
        unread = replace(unread, new_tile_bits=bool(new_bits.any()))
    world = World(format_, header, tiles, **stored.fields, stored=stored, unread=unread)
    if problem := world.format_problem:
        warnings.warn(problem, NewerFormatWarning, stacklevel=3)
    return world if twld is None else sidecar.with_mods(world, twld, tags())


def decode_summary(read: Callable[[int], bytes]) -> Summary:
    """A file's header. `read` gives so many bytes from its start, or for -1 all of them."""
    data = unwrap(read(_SUMMARY_BYTES), enough=_SUMMARY_BYTES)
    with reading("header", 0):
        prelude = read_prelude(data)
        if prelude.format > NEWEST_FORMAT:
            header = read_outline(read(-1)).header  # It takes the footer to vouch for the name.
        else:
            header = read_header(data[prelude.pointers[HEADER] :], prelude.format)
            check_size(header.values)
    return Summary(prelude.format, MappingProxyType(header.values))


def encode(world: World) -> bytes:
    """A world's bytes, in the format and container that it came in, checked by reading them back.

    Those of a modded world's .twld, which no edit changes, are `world.mods.sidecar`.
    """
    world.require_no_refusal()
    contents, column_starts = _written(world)
    if not reads_back_as(contents, world, column_starts):
        raise SaveError("The world was not written: it would not read back as it should.")
    return contents


def _written(world: World) -> tuple[bytes, Starts]:
    stored: Stored | None = world.stored
    if stored is not None and stored.prelude.format != world.format:
        raise SaveError("A world's format cannot be changed. The game does that when it saves.")
    if world.tiles.box.shape != (world.width, world.height):
        raise SaveError("The world's tiles are not of the size that its header states.")
    prelude = stored.prelude if stored else _new_prelude(world.format)
    columns = encode_tiles(world.tiles, prelude.framed, world.format)
    tiles = [*columns.values()]
    try:
        sections = _edited_sections(world, stored, tiles) if stored else _new_sections(world, tiles)
    except struct.error as error:
        raise SaveError(f"The world holds a value that its file cannot: {error}.") from error
    start = prelude.with_sections([sum(map(len, pieces)) for pieces in sections])
    data = b"".join([start, *(piece for pieces in sections for piece in pieces)])
    if stored is not None and stored.console_contents is not None:
        data = stored.console_contents if data == stored.sections[HEADER].obj else wrap(data)
    return data, dict(zip(columns, accumulate(map(len, tiles), initial=0), strict=False))


def reads_back_as(contents: bytes, world: World, column_starts: Starts | None = None) -> bool:
    """Whether `contents` is a sound file that holds this world. `column_starts` only saves time."""
    try:
        stored = read_all_but_tiles(contents)
    except WorldFileError:
        return False
    # In a newer format, a field whose place is in doubt can lose its sure value to an edit nearby.
    sure = {
        name: value
        for name, value in world.header.items()
        if name in stored.header.values or name not in world.unread.fixed_fields
    }
    fields, tiles = stored.fields, stored.sections[stored.tiles_number]
    return (
        not stored.header.changed_in(sure, stored.prelude.format)
        and stored.unread.records == world.unread.records
        and _contents(fields.get("chests", ())) == _contents(without_mod_items(world.chests))
        and all(len(value) == len(getattr(world, name)) for name, value in fields.items())
        and holds_tiles(tiles, stored.prelude.framed, world.tiles, column_starts or {0: 0})
    )


def _contents(chests: Any) -> list[Any]:
    return [(chest.x, chest.y, sorted(chest.items)) for chest in chests]


def _new_prelude(format_: int) -> Prelude:
    framed = Block.having("frame_important")[: GameVersion(format_).block_count]
    return Prelude.new(format_, framed, FIXED_SECTIONS + len(sections_of(format_)))


def _new_sections(world: World, tiles: Pieces) -> list[Pieces]:
    sections: list[Pieces] = [[write_header(world.header, world.format)], tiles]
    for section in sections_of(world.format):
        value = getattr(world, section.field) if section.field else None
        sections.append([section.write(value, world.format, None)])
    return [*sections, [footer_of(world.header)]]


def _edited_sections(world: World, stored: Stored, tiles: Pieces) -> list[Pieces]:
    """The sections as they were read, but for what has changed."""
    sections: list[Pieces] = [[section] for section in stored.sections]
    changes = stored.header.changed_in(world.header, world.format)
    if not changes.keys() <= stored.header.spans.keys():
        raise _new_part("header")
    sections[HEADER] = [stored.header.patched(changes)]

    columns = world.tiles.stored if world.unread.new_tile_bits else None
    if columns and (columns.edited & columns_with_new_bits(columns, stored.prelude.framed)).any():
        raise _new_part("tiles")
    sections[stored.tiles_number] = tiles

    for section in sections_of(world.format):
        if section.field is None:
            continue
        value, found = getattr(world, section.field), stored.found.get(section)
        if (value is found.value) if found else not value:
            continue
        if found is None or found.number is None or section.field in world.unread.records:
            raise _new_part(section.title)
        original = bytes(stored.sections[found.number])
        sections[found.number] = [section.write(value, world.format, original)]

    trailing = stored.sections[stored.footer_number][len(footer_of(stored.header.values)) :]
    sections[stored.footer_number] = [footer_of(world.header), trailing]
    return sections


def _new_part(part: str) -> SaveError:
    return SaveError(
        f"This edit changes the world's {part} where its newer format has something new, "
        f"which could be lost. {UPDATE}"
    )
