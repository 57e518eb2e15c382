"""The format's primitives: little-endian numbers and length-prefixed text."""

import struct
from functools import lru_cache
from typing import Any


class MalformedError(Exception):
    """Bytes that do not follow the format. `codec` words this for the user."""


# All that reading such bytes can raise.
UNREADABLE = (MalformedError, IndexError, struct.error)


@lru_cache(maxsize=256)
def _layout(codes: str) -> struct.Struct:
    return struct.Struct(f"<{codes}")


class Reader:
    def __init__(self, data: bytes | memoryview, position: int = 0) -> None:
        self.data = data
        self.position = position

    def take(self, length: int) -> bytes:
        end = self.position + length
        if not self.position <= end <= len(self.data):
            raise MalformedError
        taken = bytes(self.data[self.position : end])
        self.position = end
        return taken

    def numbers(self, codes: str) -> tuple[Any, ...]:
        """Several values, by their `struct` codes."""
        layout = _layout(codes)
        if self.position + layout.size > len(self.data):
            raise MalformedError
        self.position += layout.size
        return layout.unpack_from(self.data, self.position - layout.size)

    def number(self, code: str) -> Any:
        return self.numbers(code)[0]

    def count(self, code: str) -> range:
        """The length of a list, which cannot have more entries than there are bytes left."""
        count = self.number(code)
        if not 0 <= count <= len(self.data) - self.position:
            raise MalformedError
        return range(count)

    def text(self) -> str:
        length = 0
        for shift in range(0, 35, 7):
            group = self.number("B")
            length |= (group & 0x7F) << shift
            if group < 0x80:
                # Bytes that are not UTF-8 survive as lone surrogates, to be written back.
                return self.take(length).decode(errors="surrogateescape")
        raise MalformedError

    def expect_end(self) -> None:
        if self.position != len(self.data):
            raise MalformedError


def pack(codes: str, *values: Any) -> bytes:
    return _layout(codes).pack(*values)


def pack_text(text: str) -> bytes:
    encoded = text.encode(errors="surrogateescape")
    length, prefix = len(encoded), bytearray()
    while length >= 0x80:
        prefix.append(length & 0x7F | 0x80)
        length >>= 7
    return bytes([*prefix, length]) + encoded
