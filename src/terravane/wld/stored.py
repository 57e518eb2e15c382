"""A file's bytes, cut into their sections and read, all but the tiles."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from terravane.errors import GO_BACK, WorldFileError
from terravane.game.versions import NEWEST_FORMAT, NEWEST_GAME
from terravane.wld.binary import UNREADABLE, MalformedError, Reader, pack, pack_text
from terravane.wld.columns import decode_tiles
from terravane.wld.container import CONSOLE_SIGNATURE, Prelude, read_prelude, unwrap
from terravane.wld.header import Header, fields_of, read_header
from terravane.wld.sections import SECTIONS, FileSection, Found, sections_of
from terravane.world.area import Box
from terravane.world.unread import UPDATE, Unread
from terravane.world.world import SPREAD_STOPPED

MOST_TILES = 250_000_000
LONGEST_SIDE = 100_000

HEADER, TILES = 0, 1  # The first two sections. The footer is the last.
FIXED_SECTIONS = 3


class FileOutline(NamedTuple):
    prelude: Prelude
    sections: tuple[memoryview, ...]
    header: Header
    footer_number: int


@dataclass(frozen=True, eq=False)
class Stored:
    """A file as it was read."""

    prelude: Prelude
    sections: tuple[memoryview, ...]
    header: Header
    footer_number: int
    tiles_number: int
    found: Mapping[FileSection, Found]  # Of a newer format, only those that could be read.
    console_contents: bytes | None

    @property
    def fields(self) -> dict[str, Any]:
        """What the sections after the tiles held, by attribute of World."""
        return {section.field: each.value for section, each in self.found.items() if section.field}

    @property
    def unread(self) -> Unread:
        if self.prelude.format <= NEWEST_FORMAT:
            return Unread()
        names = frozenset(name for name, _ in fields_of(NEWEST_FORMAT))
        lacking = {section.field for section in SECTIONS if not self._has_all_we_use(section)}
        return Unread(
            new_header_fields=self.header.has_new_fields,
            hidden_fields=names.difference(self.header.values),
            fixed_fields=names.difference(self.header.spans),
            records=frozenset(filter(None, lacking)),
            new_sections=max(len(self.sections) - FIXED_SECTIONS - len(SECTIONS), 0),
            changed_sections=tuple(
                section.title
                for section in SECTIONS
                if section not in self.found or not self.found[section].whole
            ),
        )

    def _has_all_we_use(self, section: FileSection) -> bool:
        found = self.found.get(section)
        if found and section.field == "powers":
            return found.whole or SPREAD_STOPPED in found.value
        return bool(found and found.whole)


def read_outline(contents: bytes) -> FileOutline:
    """The sections of a file, and its header as borne out by its footer."""
    data = unwrap(contents)
    with reading("table of sections", int.from_bytes(data[:4], "little")):
        prelude = read_prelude(data)
    format_ = prelude.format
    is_newer = format_ > NEWEST_FORMAT
    bounds = [pointer for pointer in prelude.pointers if pointer]
    if max(bounds) >= len(data):
        raise WorldFileError(
            f"This world is cut short: it has {len(data):,} of at least {max(bounds):,} bytes. "
            "If it was being copied, copy it again.",
            GO_BACK,
        )
    with reading("table of sections", format_):
        in_order = list(prelude.pointers[: len(bounds)]) == sorted(bounds)
        others = len(bounds) - FIXED_SECTIONS
        if not in_order or (others < 0 if is_newer else others != len(sections_of(format_))):
            raise MalformedError
    sections = tuple(memoryview(data)[start:end] for start, end in pairwise([*bounds, len(data)]))

    with reading("header", format_):
        if is_newer:
            from terravane.wld.alignment import align_header

            header = align_header(bytes(sections[HEADER]))
        else:
            header = read_header(bytes(sections[HEADER]), format_)
            if header.has_new_fields:
                raise MalformedError
        check_size(header.values)
    with reading("footer", format_):
        footer = footer_of(header.values)
        numbers = range(TILES + 1 if is_newer else len(sections) - 1, len(sections))
        number = [number for number in numbers if sections[number][: len(footer)] == footer][-1]
    return FileOutline(prelude, sections, header, number)


def read_all_but_tiles(contents: bytes) -> Stored:
    outline = read_outline(contents)
    format_ = outline.prelude.format
    tiles_number = TILES
    found: dict[FileSection, Found] = {}
    if format_ > NEWEST_FORMAT:
        tiles_number, found = _find_sections(outline)
    else:
        for number, section in enumerate(sections_of(format_), TILES + 1):
            with reading(section.title, format_):
                reader = Reader(bytes(outline.sections[number]))
                found[section] = Found(section.read(reader, format_), number)
                reader.expect_end()
    console_contents = contents if contents.startswith(CONSOLE_SIGNATURE) else None
    return Stored(*outline, tiles_number, found, console_contents)


def _find_sections(outline: FileOutline) -> tuple[int, dict[FileSection, Found]]:
    from terravane.wld.arrangement import MOST_NEW_SECTIONS, arrange

    width, height = outline.header.values["width"], outline.header.values["height"]
    tiles_number = TILES
    if spare := max(outline.footer_number - TILES - 1 - len(SECTIONS), 0):
        for number in range(TILES, TILES + min(spare, MOST_NEW_SECTIONS) + 1):
            with suppress(MalformedError):
                decode_tiles(outline.sections[number], outline.prelude.framed, width, height)
                tiles_number = number
                break
    numbers = range(tiles_number + 1, outline.footer_number)
    return tiles_number, arrange(outline.sections, numbers, Box(0, 0, width, height))


def footer_of(header: Mapping[str, Any]) -> bytes:
    return pack("?", True) + pack_text(header["name"]) + pack("i", header["world_id"])


def check_size(header: Mapping[str, Any]) -> None:
    width, height = header["width"], header["height"]
    layers = (header["world_surface"], header["rock_layer"])
    if min(width, height) < 1 or not all(abs(row) <= LONGEST_SIDE for row in layers):
        raise MalformedError
    if width * height > MOST_TILES or max(width, height) > LONGEST_SIDE:
        raise WorldFileError(
            f"This world claims to be {width:,} x {height:,} tiles. "
            f"The limits are {MOST_TILES:,} tiles and {LONGEST_SIDE:,} a side."
        )


@contextmanager
def reading(part: str, format_: int) -> Iterator[None]:
    """Words a failure to read this part of a file."""
    try:
        yield
    except UNREADABLE:
        if format_ > NEWEST_FORMAT:
            raise WorldFileError(
                f"This world's format, {format_}, is newer than Terraria {NEWEST_GAME}'s, and its "
                f"{part} cannot be read: something in that part is new, or damaged. {UPDATE}"
            ) from None
        raise WorldFileError(
            f"This world is damaged or cut short: its {part} cannot be read.", GO_BACK
        ) from None
