"""The tags of a .twld (big-endian NBT), read from a stream. Only what is asked for is built."""

from typing import Any

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

import numpy as np
from cython.cimports.cpython.mem import PyMem_Free, PyMem_Realloc
from cython.cimports.libc.string import memcpy
from cython.cimports.terravane.world.palette_kernel import Index, Palette

from terravane.wld.binary import MalformedError

END = cython.declare(cython.int, 0)
INT = cython.declare(cython.int, 3)
BYTES = cython.declare(cython.int, 7)
STRING = cython.declare(cython.int, 8)
LIST = cython.declare(cython.int, 9)
COMPOUND = cython.declare(cython.int, 10)
KINDS = cython.declare(cython.int, 13)
# By kind of tag: the size of a number, and of an array's entry.
NUMBER_SIZES = cython.declare(cython.int[13], [0, 1, 2, 4, 8, 4, 8, 0, 0, 0, 0, 0, 0])
ENTRY_SIZES = cython.declare(cython.int[13], [0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 4, 8])

BYTES_PER_OBJECT = cython.declare(cython.int, 100)  # About what Python takes for a small value.
LONGEST_CELL = cython.declare(cython.int, 7)

Word = cython.struct(data=cython.uchar[8], omitted_before=cython.uint)


class OverLimitError(Exception):
    """Its argument is the name of the limit."""


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _word(source: cython.p_const_uchar, number: cython.Py_ssize_t) -> cython.ulonglong:
    word = cython.declare(cython.ulonglong)
    memcpy(cython.address(word), source + 8 * number, 8)
    return word


@cython.final
@cython.cclass
class Cells:
    """A layer's array, less most of its zeros.

    The table that tells how long each cell is comes later in the file, so the array has to wait.
    It is kept as 8-byte words, of which a zero that follows a zero is only counted.
    """

    words: cython.pointer[Word]
    room: cython.Py_ssize_t
    kept: cython.Py_ssize_t
    omitted: cython.uint
    after_zero: cython.bint
    padding: cython.int  # Bytes at the end of the last word that are not the array's.

    def __dealloc__(self) -> None:
        PyMem_Free(self.words)

    @cython.cfunc
    def add(self, source: cython.p_const_uchar, count: cython.Py_ssize_t) -> cython.void:
        at: cython.Py_ssize_t = 0
        while at < count:
            if self.after_zero:
                start: cython.Py_ssize_t = at
                while at + 4 <= count and not (
                    _word(source, at)
                    | _word(source, at + 1)
                    | _word(source, at + 2)
                    | _word(source, at + 3)
                ):
                    at += 4
                while at < count and not _word(source, at):
                    at += 1
                self.omitted += at - start
            if at < count:
                self.keep(source + 8 * at)
                self.after_zero = not _word(source, at)
                at += 1

    @cython.cfunc
    @cython.inline
    def keep(self, source: cython.p_const_uchar) -> cython.void:
        if self.kept == self.room:
            room: cython.Py_ssize_t = self.room + self.room // 2 + 64
            grown: cython.p_void = PyMem_Realloc(self.words, room * cython.sizeof(Word))
            if not grown:
                raise MemoryError
            self.words, self.room = cython.cast(cython.pointer[Word], grown), room
        memcpy(self.words[self.kept].data, source, 8)
        self.words[self.kept].omitted_before = self.omitted
        self.kept += 1
        self.omitted = 0


def mark_modded(
    cells: Cells,
    framed: cython.const[cython.uchar][::1],
    grid: Index[::1],
    marked: cython.const[cython.ulonglong][:, ::1],
    palette: Palette,
) -> None:
    """Turns each tile whose cell is not 0 from `palette[i]` into `marked[i]`."""
    moves: cython.int[::1] = np.full(marked.shape[0], -1, np.int32)
    words: cython.pointer[Word] = cells.words
    end: cython.Py_ssize_t = 8 * cells.kept - cells.padding
    cell: cython.longlong = 0
    at: cython.Py_ssize_t = 0
    word: cython.Py_ssize_t = -1
    while at + 2 <= end:
        # No payload is as long as a word, so each omitted word is four empty cells.
        if word < (at + 1) >> 3:
            word += 1
            cell += 4 * cython.cast(cython.longlong, words[word].omitted_before)
        if cell >= grid.shape[0]:
            raise MalformedError
        value: cython.uint = words[at >> 3].data[at & 7] | words[word].data[(at + 1) & 7] << 8
        at += 2
        if value:
            index: Index = grid[cell]
            if moves[index] < 0:
                moves[index] = palette.index_of(cython.address(marked[index, 0]))
            grid[cell] = moves[index]
            at += 1  # Its paint. A branch for the frames is faster here than a table of lengths.
            if framed[value]:
                at += 4
        cell += 1
    if at != end or cell != grid.shape[0]:
        raise MalformedError


@cython.final
@cython.cclass
class Tags:
    """One pass over the tags in an iterator of pieces of bytes."""

    pieces: Any
    piece: bytes
    data: cython.p_const_uchar
    at: cython.Py_ssize_t
    end: cython.Py_ssize_t
    cell_count: cython.longlong
    bytes_left: cython.longlong  # Beyond this piece.
    values_left: cython.longlong
    memory_left: cython.longlong
    deepest: cython.int

    def __init__(self, pieces: object, cell_count: int, limits: object) -> None:
        self.pieces = pieces
        self.cell_count = cell_count
        self.bytes_left, self.values_left = limits.unpacked, limits.values
        self.memory_left, self.deepest = limits.kept, limits.depth

    def read(self, wanted: Any) -> Any:
        """The parts of the root that have the shape of `wanted`.

        A shape is `int`, `str`, `Cells`, a list of one shape, or a dict of shapes by name in bytes.
        A tag of another kind than its shape is left out.
        """
        if self.number(1) != COMPOUND:
            raise MalformedError
        self.skip(self.number(2))
        return self.value(COMPOUND, wanted, 0)

    def finish(self) -> None:
        """Goes on to the end of the stream."""
        while self.advance():
            pass

    @cython.cfunc
    def value(self, kind: cython.int, shape: object, depth: cython.int) -> object:
        self.spend(BYTES_PER_OBJECT)
        if shape is int and END < kind <= INT:
            unused: cython.int = 64 - 8 * NUMBER_SIZES[kind]
            bits: cython.ulonglong = self.number(NUMBER_SIZES[kind])
            return cython.cast(cython.longlong, bits << unused) >> unused
        if shape is str and kind == STRING:
            return self.text().decode(errors="replace")
        if shape is Cells and kind == BYTES:
            return self.cells()
        if isinstance(shape, list) and kind == LIST:
            kind = self.kind()
            entries = []
            for _ in range(self.length()):
                if (entry := self.value(kind, shape[0], depth + 1)) is not None:
                    entries.append(entry)
            return entries
        if isinstance(shape, dict) and kind == COMPOUND:
            parts = {}
            while (kind := self.kind()) != END:
                name = self.text()
                if (part := self.value(kind, shape.get(name), depth + 1)) is not None:
                    parts[name] = part
            return parts
        self.pass_over(kind, depth)
        return None

    @cython.cfunc
    def pass_over(self, kind: cython.int, depth: cython.int) -> cython.int:
        self.values_left -= 1
        if self.values_left < 0:
            raise OverLimitError("values")
        if depth > self.deepest:
            raise OverLimitError("depth")
        count: cython.longlong
        if NUMBER_SIZES[kind]:
            self.skip(NUMBER_SIZES[kind])
        elif ENTRY_SIZES[kind]:
            self.skip(ENTRY_SIZES[kind] * self.length())
        elif kind == STRING:
            self.skip(self.number(2))
        elif kind == COMPOUND:
            while (kind := self.kind()) != END:
                self.skip(self.number(2))
                self.pass_over(kind, depth + 1)
        elif kind == LIST:
            kind = self.kind()
            count = self.length()
            if NUMBER_SIZES[kind]:
                self.skip(NUMBER_SIZES[kind] * count)
            else:
                for _ in range(count):
                    self.pass_over(kind, depth + 1)
        else:
            raise MalformedError
        return 0

    @cython.cfunc
    def cells(self) -> object:
        left: cython.longlong = self.length()
        if left > LONGEST_CELL * self.cell_count:
            self.skip(left)
            return None
        cells: Cells = Cells()
        straddling = cython.declare(cython.uchar[8])
        at: cython.int
        while left > 8:
            count: cython.Py_ssize_t = min(left - 1, self.end - self.at) // 8
            cells.add(self.data + self.at, count)
            self.at += 8 * count
            left -= 8 * count
            if left > 8:
                for at in range(8):
                    straddling[at] = self.number(1)
                cells.add(straddling, 1)
                left -= 8
        # The last word is always kept, so that the zeros before it are counted.
        for at in range(8):
            straddling[at] = self.number(1) if at < left else 0
        cells.keep(straddling)
        cells.padding = 8 - left
        return cells

    @cython.cfunc
    def text(self) -> bytes:
        length: cython.Py_ssize_t = self.number(2)
        self.spend(length)
        if length and self.at + length <= self.end:
            self.at += length
            return self.data[self.at - length : self.at]
        return bytes([self.number(1) for _ in range(length)])

    @cython.cfunc
    def kind(self) -> cython.int:
        kind: cython.int = self.number(1)
        if kind >= KINDS:
            raise MalformedError
        return kind

    @cython.cfunc
    def length(self) -> cython.longlong:
        length: cython.longlong = self.number(4)
        if length >> 31:
            raise MalformedError
        return length

    @cython.cfunc
    @cython.inline
    def number(self, size: cython.int) -> cython.longlong:
        """Unsigned, of at most four bytes."""
        number: cython.longlong = 0
        for _ in range(size):
            while self.at == self.end:
                if not self.advance():
                    raise MalformedError
            number = number << 8 | self.data[self.at]
            self.at += 1
        return number

    @cython.cfunc
    def skip(self, length: cython.longlong) -> cython.int:
        if length > self.end - self.at + self.bytes_left:
            raise OverLimitError("unpacked")
        while length > self.end - self.at:
            length -= self.end - self.at
            if not self.advance():
                raise MalformedError
        self.at += length
        return 0

    @cython.cfunc
    def spend(self, memory: cython.Py_ssize_t) -> cython.int:
        self.memory_left -= memory
        if self.memory_left < 0:
            raise OverLimitError("kept")
        return 0

    @cython.cfunc
    def advance(self) -> cython.bint:
        piece = next(self.pieces, None)
        if piece is None:
            return False
        self.piece = piece
        self.data = self.piece
        self.at, self.end = 0, len(self.piece)
        self.bytes_left -= self.end
        if self.bytes_left < 0:
            raise OverLimitError("unpacked")
        return True
