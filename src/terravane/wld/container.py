"""The outside of a world file: telling what it is, the console wrapper, and the section table."""

import zlib
from typing import NamedTuple

import numpy as np

from terravane.errors import GO_BACK, WorldFileError
from terravane.game.versions import OLDEST_FORMAT
from terravane.wld.binary import MalformedError, Reader, pack
from terravane.world.area import Mask

# Several times what the largest real worlds take, packed or not.
LARGEST_FILE = 1 << 30
# Real worlds pack about 3:1 and empty ones about 150:1. Deflate itself ends near 1,000:1.
LARGEST_CONSOLE_WORLD = 1 << 28

CONSOLE_SIGNATURE = bytes.fromhex("7e22a21a")
_MAGICS = (b"relogic", b"xindong")
_MAGIC_SINCE = 135
_WORLD_FILE_TYPE = 2
_OTHER_FILE_TYPES = {1: "a minimap (.map)", 3: "a player (.plr)"}
_OTHER_SIGNATURES = {
    b"\x1f\x8b": "This is a gzip file, most likely a tModLoader .twld. Give the .wld beside it.",
    b"PK\x03\x04": "This is a zip archive. Unpack it, and give the .wld inside.",
}


class Prelude(NamedTuple):
    """Everything before the world header."""

    format: int
    identity: bytes  # The format number, magic, revision and favourite mark.
    pointers: tuple[int, ...]  # Where each section starts. Unused ones are 0.
    frame_table: bytes

    @classmethod
    def new(cls, format_: int, framed: Mask, sections: int) -> "Prelude":
        identity = pack("i", format_)
        if format_ >= _MAGIC_SINCE:
            identity += _MAGICS[0] + pack("BIQ", _WORLD_FILE_TYPE, 1, 0)
        table = pack("H", len(framed)) + np.packbits(framed, bitorder="little").tobytes()
        return cls(format_, identity, (0,) * max(sections, 10), table)

    @property
    def revision(self) -> int:
        """How often the game has saved the world; 0 in a format that does not tell."""
        return int.from_bytes(self.identity[12:16], "little")

    @property
    def framed(self) -> Mask:
        """For each block id of the file's version, whether its tiles store frames."""
        bits = np.frombuffer(self.frame_table, np.uint8, offset=2)
        count = int.from_bytes(self.frame_table[:2], "little")
        return np.unpackbits(bits, count=count, bitorder="little").view(np.bool_)

    def with_sections(self, lengths: list[int]) -> bytes:
        """Its bytes, for a file whose sections have these lengths."""
        count = len(self.pointers)
        start = len(self.identity) + 2 + 4 * count + len(self.frame_table)
        pointers = [start + sum(lengths[:section]) for section in range(len(lengths))]
        pointers += [0] * (count - len(pointers))
        return self.identity + pack(f"h{count}i", count, *pointers) + self.frame_table


def unwrap(contents: bytes, enough: int | None = None) -> bytes:
    """The world inside a console container, or the first `enough` bytes of it; else `contents`."""
    if not contents.startswith(CONSOLE_SIGNATURE):
        return contents
    size = int.from_bytes(contents[4:8], "little")
    if size > LARGEST_CONSOLE_WORLD:
        raise WorldFileError(
            f"This console world claims to unpack to {size >> 20:,} MiB; "
            f"the limit is {LARGEST_CONSOLE_WORLD >> 20} MiB."
        )
    stream = zlib.decompressobj()
    try:
        world = stream.decompress(contents[8:], enough or size + 1)
        if enough or (stream.eof and len(world) == size):
            return world
    except zlib.error:
        pass
    raise WorldFileError("This console world is damaged or cut short. Copy it again.", GO_BACK)


def wrap(world: bytes) -> bytes:
    return CONSOLE_SIGNATURE + pack("i", len(world)) + zlib.compress(world)


def read_prelude(data: bytes) -> Prelude:
    format_ = _recognise(data)
    reader = Reader(data)
    identity = reader.take(24 if format_ >= _MAGIC_SINCE else 4)
    pointers = reader.numbers(f"{len(reader.count('h'))}i")
    table_start = reader.position
    block_count = reader.number("H")
    reader.take((block_count + 7) // 8)
    if not pointers or pointers[0] != reader.position or block_count > np.iinfo(np.int16).max:
        raise MalformedError
    return Prelude(format_, identity, pointers, data[table_start : reader.position])


def _recognise(data: bytes) -> int:
    """The format number of a world that we can read. Anything else is refused by name."""
    if not data[:4096].strip(b"\0"):
        raise WorldFileError(
            "This file is empty or all zeros, as after a crash during a save. "
            "The game keeps the save before it, as .wld.bak.",
            GO_BACK,
        )
    for signature, message in _OTHER_SIGNATURES.items():
        if data.startswith(signature):
            raise WorldFileError(message)
    format_ = int.from_bytes(data[:4], "little", signed=True)
    if 0 < format_ < OLDEST_FORMAT:
        version = "1.1.2 or earlier" if format_ <= 39 else "1.2 to 1.2.2"
        raise WorldFileError(
            f"This world is too old: format {format_}, from Terraria {version}. "
            "Open and save it once in a current game."
        )
    if OLDEST_FORMAT <= format_ < _MAGIC_SINCE:
        return format_
    if format_ >= _MAGIC_SINCE and data[4:11] in _MAGICS:
        file_type = Reader(data, 11).number("B")
        if file_type == _WORLD_FILE_TYPE:
            return format_
        if file_type in _OTHER_FILE_TYPES:
            raise WorldFileError(
                f"This is {_OTHER_FILE_TYPES[file_type]}, not a world. Give a .wld from Worlds."
            )
    raise WorldFileError("This is not a Terraria world. Give a .wld file from the Worlds folder.")
