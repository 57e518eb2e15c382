"""A whole world file to a World and back."""

import struct
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from types import MappingProxyType
from typing import Any

from terravane.errors import NewerFormatWarning, SaveError, WorldFileError
from terravane.game.ids import Block
from terravane.game.versions import NEWEST_FORMAT, NEWEST_GAME, GameVersion
from terravane.wld.binary import MalformedError, Reader, pack, pack_text
from terravane.wld.columns import decode_tiles, encode_tiles, holds_tiles
from terravane.wld.container import CONSOLE_SIGNATURE, Prelude, read_prelude, unwrap, wrap
from terravane.wld.header import read_header, write_header
from terravane.wld.sections import SECTIONS, Section
from terravane.world.world import Summary, World

MOST_TILES = 250_000_000
LONGEST_SIDE = 100_000
# More than the prelude and header of any real world.
SUMMARY_BYTES = 1 << 17

_HEADER, _TILES, _AFTER_TILES, _FOOTER = 0, 1, 2, -1


@dataclass(frozen=True, eq=False)
class Stored:
    """A file as it was read."""

    prelude: Prelude
    sections: tuple[memoryview, ...]
    fields: Mapping[str, Any]  # What the sections after the tiles held, by attribute of World.
    trailing: bytes  # Whatever follows the footer.
    console_contents: bytes | None


def decode(contents: bytes) -> World:
    """The world in a file's bytes."""
    stored, header = _read_all_but_tiles(contents)
    format_ = stored.prelude.format
    with _reading("tiles", format_):
        tiles = decode_tiles(
            stored.sections[_TILES], stored.prelude.framed, header["width"], header["height"]
        )
    if format_ > NEWEST_FORMAT:
        warnings.warn(
            f"This world's format, {format_}, is newer than Terraria {NEWEST_GAME}'s. "
            "All of it could be read, but the game's rules may have changed.",
            NewerFormatWarning,
            stacklevel=3,
        )
    return World(format_, header, tiles, **stored.fields, stored=stored)


def decode_summary(start: bytes) -> Summary:
    """The header, from the first `SUMMARY_BYTES` of a file."""
    data = unwrap(start, enough=SUMMARY_BYTES)
    with _reading("header", 0):
        prelude = read_prelude(data)
        reader = Reader(data, prelude.pointers[_HEADER])
        return Summary(prelude.format, _checked(read_header(reader, prelude.format)))


def encode(world: World) -> bytes:
    """A world's bytes, in the format and container that it came in."""
    world.require_no_refusal()
    stored: Stored | None = world.stored
    if stored is not None and stored.prelude.format != world.format:
        raise SaveError("A world's format cannot be changed. The game does that when it saves.")
    if world.tiles.box.shape != (world.width, world.height):
        raise SaveError("The world's tiles are not of the size that its header states.")
    prelude = stored.prelude if stored else _new_prelude(world.format)
    tile_pieces = encode_tiles(world.tiles, prelude.framed, world.format)
    try:
        original = bytes(stored.sections[_HEADER]) if stored else None
        header = write_header(world.header, world.format, original)
        footer = _footer(world.header) + (stored.trailing if stored else b"")
        rest = [*_write_sections(world, stored), footer]
    except struct.error as error:
        raise SaveError(f"The world holds a value that its file cannot: {error}.") from error
    lengths = [len(header), sum(map(len, tile_pieces)), *map(len, rest)]
    data = b"".join([prelude.with_sections(lengths), header, *tile_pieces, *rest])
    if stored is None or stored.console_contents is None:
        return data
    return stored.console_contents if data == stored.sections[_HEADER].obj else wrap(data)


def reads_back_as(contents: bytes, world: World) -> bool:
    """Whether `contents` is a sound file that holds this world."""
    try:
        stored, header = _read_all_but_tiles(contents)
    except WorldFileError:
        return False
    format_ = stored.prelude.format
    return (
        write_header(header, format_, None) == write_header(world.header, format_, None)
        and _contents(stored.fields["chests"]) == _contents(world.chests)
        and all(len(value) == len(getattr(world, name)) for name, value in stored.fields.items())
        and holds_tiles(stored.sections[_TILES], stored.prelude.framed, world.tiles)
    )


def _contents(chests: Any) -> list[Any]:
    return [(chest.x, chest.y, sorted(chest.items)) for chest in chests]


def _sections_of(format_: int) -> list[Section]:
    return [section for section in SECTIONS if format_ >= section.since]


def _read_all_but_tiles(contents: bytes) -> tuple[Stored, Mapping[str, Any]]:
    data = unwrap(contents)
    with _reading("table of sections", 0):
        prelude = read_prelude(data)
    format_ = prelude.format
    known = _sections_of(format_)
    bounds = [pointer for pointer in prelude.pointers if pointer]
    if max(bounds) >= len(data):
        raise WorldFileError(
            f"This world is cut short: it has {len(data):,} of at least {max(bounds):,} bytes. "
            "Copy it again, or try its .wld.bak."
        )
    with _reading("table of sections", format_):
        # A newer format may add sections. They are kept as bytes.
        spare = len(bounds) - (_AFTER_TILES + len(known) + 1)
        in_order = list(prelude.pointers[: len(bounds)]) == sorted(bounds)
        if not in_order or spare < 0 or (spare and format_ <= NEWEST_FORMAT):
            raise MalformedError
    sections = tuple(memoryview(data)[start:end] for start, end in pairwise([*bounds, len(data)]))

    with _reading("header", format_):
        reader = Reader(sections[_HEADER])
        header = _checked(read_header(reader, format_))
        reader.expect_end()
    fields = {}
    for section, section_bytes in zip(known, sections[_AFTER_TILES:], strict=False):
        with _reading(section.title, format_):
            reader = Reader(bytes(section_bytes))
            value = section.read(reader, format_)
            reader.expect_end()
        if section.field:
            fields[section.field] = value
    with _reading("footer", format_):
        footer = _footer(header)
        if sections[_FOOTER][: len(footer)] != footer:
            raise MalformedError
    trailing = bytes(sections[_FOOTER][len(footer) :])
    console_contents = contents if contents.startswith(CONSOLE_SIGNATURE) else None
    return Stored(prelude, sections, fields, trailing, console_contents), header


def _checked(header: dict[str, Any]) -> Mapping[str, Any]:
    width, height = header["width"], header["height"]
    layers = (header["world_surface"], header["rock_layer"])
    if min(width, height) < 1 or not all(abs(row) <= LONGEST_SIDE for row in layers):
        raise MalformedError
    if width * height > MOST_TILES or max(width, height) > LONGEST_SIDE:
        raise WorldFileError(
            f"This world claims to be {width:,} x {height:,} tiles. "
            f"The limits are {MOST_TILES:,} tiles and {LONGEST_SIDE:,} a side."
        )
    return MappingProxyType(header)


@contextmanager
def _reading(part: str, format_: int) -> Iterator[None]:
    try:
        yield
    except (MalformedError, IndexError, struct.error):
        if format_ > NEWEST_FORMAT:
            raise WorldFileError(
                f"This world's format, {format_}, is newer than Terraria {NEWEST_GAME}'s, and its "
                f"{part} cannot be read. Look for a newer Terravane."
            ) from None
        raise WorldFileError(
            f"This world is damaged or cut short: its {part} cannot be read. Try its .wld.bak."
        ) from None


def _new_prelude(format_: int) -> Prelude:
    framed = Block.having("frame_important")[: GameVersion(format_).block_count]
    return Prelude.new(format_, framed, _AFTER_TILES + len(_sections_of(format_)) + 1)


def _write_sections(world: World, stored: Stored | None) -> Iterator[bytes | memoryview]:
    known = _sections_of(world.format)
    for number, section in enumerate(known, _AFTER_TILES):
        value = getattr(world, section.field) if section.field else None
        if stored is None:
            yield section.write(value, world.format, None)
        elif section.field is None or value is stored.fields[section.field]:
            yield stored.sections[number]
        else:
            yield section.write(value, world.format, bytes(stored.sections[number]))
    if stored is not None:
        yield from stored.sections[_AFTER_TILES + len(known) : _FOOTER]


def _footer(header: Mapping[str, Any]) -> bytes:
    return pack("?", True) + pack_text(header["name"]) + pack("i", header["world_id"])
