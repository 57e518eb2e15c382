"""The tile section: run-length records, column by column.

A record starts with up to four flag bytes, called `first` to `fourth` here.
"""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from cython.cimports.libc.string import memcpy, memset
from cython.cimports.terravane.world.palette_kernel import Index, Palette, Record

from terravane.game import ids

AIR = cython.declare(cython.short, ids.AIR)
MODDED = cython.declare(cython.short, ids.MODDED)
SHIMMER = cython.declare(cython.uchar, ids.Liquid.SHIMMER)

# A record takes at most 15 bytes before its repeat count, and 17 with it.
LONGEST_RUN = 17


@cython.cfunc
@cython.nogil
@cython.exceptval(-1)
def _parse_record(
    data: cython.const[cython.uchar][::1],
    at: cython.Py_ssize_t,
    framed: cython.const[cython.uchar][::1],
    record: cython.pointer[Record],
) -> cython.Py_ssize_t:
    """Fills `record` and returns where its repeat count starts. Bad bytes raise IndexError."""
    flags = cython.declare(cython.uint[4], [data[at], 0, 0, 0])
    count: cython.int = 1
    while count < 4 and flags[count - 1] & 1:
        flags[count] = data[at + count]
        count += 1
    at += count
    first: cython.uint = flags[0]
    second: cython.uint = flags[1]
    third: cython.uint = flags[2]
    fourth: cython.uint = flags[3]

    memset(record, 0, cython.sizeof(Record))
    record.block = AIR
    if first & 0x02:
        block: cython.uint = data[at]
        at += 1
        if first & 0x20:
            block |= data[at] << 8
            at += 1
        if framed[block]:
            record.frame_x = data[at] | data[at + 1] << 8
            record.frame_y = data[at + 2] | data[at + 3] << 8
            at += 4
        record.block = block
        if third & 0x08:
            record.block_paint = data[at]
            at += 1
    if first & 0x04:
        record.wall = data[at]
        at += 1
        if third & 0x10:
            record.wall_paint = data[at]
            at += 1
    if first & 0x18:
        record.liquid_amount = data[at]
        at += 1
        if record.liquid_amount:
            record.liquid = SHIMMER if third & 0x80 else first >> 3 & 3
    if third & 0x40:
        if first & 0x04:
            record.wall |= data[at] << 8
            if record.wall < 0:
                raise IndexError
        elif data[at]:
            record.wall = MODDED
            record.modded_wall_byte = data[at]
        at += 1
    if record.wall == 0:
        record.wall_paint = 0
    record.shape = second >> 4 & 7
    record.wires = second >> 1 & 7 | third >> 2 & 8
    record.flags = third >> 1 & 3 | fourth << 1 & 0x3C
    return at


def decode(
    data: cython.const[cython.uchar][::1],
    framed: cython.const[cython.uchar][::1],
    palette: Palette,
    grid: Index[:, ::1],
    offsets: cython.longlong[::1],
    x: cython.Py_ssize_t,
) -> int:
    """Fills the columns from `x` on, which starts at `offsets[x]`, and notes where each ends.

    Returns the first column not filled: it stops early where `Index` might prove too narrow.
    """
    # Nearly all records are short and have been seen before. A cache from their bytes to their
    # index skips the parsing and its unpredictable branches. No record is the start of another, so
    # a wrong guess at a record's length is only a miss.
    cached_bytes = cython.declare(cython.ulonglong[4096])
    cached_index = cython.declare(cython.uint[4096])
    guessed_length = cython.declare(cython.uchar[256])
    repeat_masks = cython.declare(cython.int[4], [0, 0xFF, 0xFFFF, 0xFFFF])
    repeat_lengths = cython.declare(cython.int[4], [0, 1, 2, 2])
    record = cython.declare(Record)
    word = cython.declare(cython.ulonglong)
    golden: cython.ulonglong = 0x9E3779B97F4A7C15
    one: cython.ulonglong = 1
    run_bits: cython.ulonglong = 0xC0
    first: cython.uint
    row: cython.Py_ssize_t
    index: Index
    memset(cached_bytes, 0xFF, cython.sizeof(cached_bytes))
    for first in range(256):
        guessed_length[first] = (
            1 + (first & 1) + (first >> 1 & 1) + (first >> 2 & 1) + (first >> 5 & 1)
        ) + (first & 0x18 != 0)

    height: cython.Py_ssize_t = grid.shape[1]
    room: cython.longlong = one << 8 * grid.strides[1]
    at: cython.Py_ssize_t = offsets[x]
    with cython.nogil:
        while x < grid.shape[0] and palette.size + height <= room:
            column: cython.pointer[Index] = cython.address(grid[x, 0])
            y: cython.Py_ssize_t = 0
            while y < height:
                first = data[at]
                length: cython.Py_ssize_t = guessed_length[first]
                word = first
                whole: cython.bint = at + 8 <= data.shape[0]
                if whole:
                    memcpy(cython.address(word), cython.address(data[at]), 8)
                key: cython.ulonglong = word & ((one << 8 * length) - 1) & ~run_bits
                slot: cython.uint = key * golden >> 52
                repeat: cython.Py_ssize_t
                if whole and cached_bytes[slot] == key:
                    index = cached_index[slot]
                    repeat = word >> 8 * length & repeat_masks[first >> 6]
                    at += length
                else:
                    end: cython.Py_ssize_t = _parse_record(data, at, framed, cython.address(record))
                    index = palette.index_of(cython.address(record))
                    if whole and end - at == length:
                        cached_bytes[slot] = key
                        cached_index[slot] = index
                    at = end
                    repeat = data[at] if first >> 6 else 0
                    if first >> 7:
                        repeat |= data[at + 1] << 8
                at += repeat_lengths[first >> 6]
                if repeat >= height - y or repeat > 0x7FFF:
                    raise IndexError
                # Most runs are short: write 16 tiles in any case, and let the next overwrite.
                if repeat < 16 and y + 16 <= height:
                    for row in range(16):
                        column[y + row] = index
                else:
                    for row in range(repeat + 1):
                        column[y + row] = index
                y += repeat + 1
            x += 1
            offsets[x] = at
    return x


def mark_new_bits(
    data: cython.const[cython.uchar][::1],
    framed: cython.const[cython.uchar][::1],
    offsets: cython.const[cython.longlong][::1],
    columns: cython.uchar[::1],
) -> None:
    """Marks the columns in which a record has flags that no known format uses."""
    record = cython.declare(Record)
    x: cython.Py_ssize_t
    for x in range(columns.shape[0]):
        at: cython.Py_ssize_t = offsets[x]
        while at < offsets[x + 1]:
            first: cython.uint = data[at]
            second: cython.uint = data[at + 1] if first & 1 else 0
            third: cython.uint = data[at + 2] if second & 1 else 0
            fourth: cython.uint = data[at + 3] if third & 1 else 0
            if second & 0x80 or fourth & 0xE1 or (third & 0x80 and first & 0x10):
                columns[x] = True
            at = _parse_record(data, at, framed, cython.address(record)) + min(first >> 6, 2)


def encode_records(
    words: cython.const[cython.ulonglong][:, ::1],
    framed: cython.const[cython.uchar][::1],
    encoded: cython.uchar[:, ::1],
) -> None:
    """Writes each record's bytes, less its repeat count, to a row of 16 that ends in the length."""
    record = cython.declare(Record)
    flags = cython.declare(cython.uchar[4])
    row: cython.Py_ssize_t
    at: cython.Py_ssize_t
    for row in range(words.shape[0]):
        memcpy(cython.address(record), cython.address(words[row, 0]), cython.sizeof(Record))
        has_block: cython.bint = record.block >= 0
        has_wall: cython.bint = record.wall > 0
        wall_high: cython.int = record.wall >> 8 if has_wall else record.modded_wall_byte
        liquid_bits: cython.int = 1 if record.liquid == SHIMMER else record.liquid & 3
        flags[0] = has_block << 1 | has_wall << 2 | liquid_bits << 3 | (record.block > 255) << 5
        flags[1] = (record.wires & 7) << 1 | (record.shape & 7) << 4
        flags[2] = (record.flags & 3) << 1 | (record.wires & 8) << 2 | (wall_high != 0) << 6
        flags[2] |= (has_block and record.block_paint != 0) << 3
        flags[2] |= (has_wall and record.wall_paint != 0) << 4 | (record.liquid == SHIMMER) << 7
        flags[3] = (record.flags & 0x3C) >> 1
        for at in range(3, 0, -1):
            flags[at - 1] |= flags[at] != 0
        encoded[row, 0] = flags[0]
        at = 1
        while at < 4 and flags[at]:
            encoded[row, at] = flags[at]
            at += 1

        if has_block:
            encoded[row, at], encoded[row, at + 1] = record.block & 0xFF, record.block >> 8
            at += 1 + (record.block > 255)
            if record.block < framed.shape[0] and framed[record.block]:
                encoded[row, at], encoded[row, at + 1] = record.frame_x & 0xFF, record.frame_x >> 8
                at += 2
                encoded[row, at], encoded[row, at + 1] = record.frame_y & 0xFF, record.frame_y >> 8
                at += 2
        # Each of these is written in any case, and kept by moving past it.
        encoded[row, at] = record.block_paint
        at += flags[2] >> 3 & 1
        encoded[row, at] = record.wall & 0xFF
        at += has_wall
        encoded[row, at] = record.wall_paint
        at += flags[2] >> 4 & 1
        encoded[row, at] = record.liquid_amount
        at += liquid_bits != 0
        encoded[row, at] = wall_high
        encoded[row, 15] = at + (wall_high != 0)


def encode(
    grid: cython.const[Index][:, ::1],
    encoded: cython.const[cython.uchar][:, ::1],
    longest_repeat: cython.const[cython.short][::1],
    run_ends: cython.int[::1],
    out: cython.uchar[::1],
) -> int:
    """Writes every column of `grid`, and returns the length. `run_ends` is room for one column."""
    height: cython.Py_ssize_t = grid.shape[1]
    x: cython.Py_ssize_t
    y: cython.Py_ssize_t
    run: cython.Py_ssize_t
    at: cython.Py_ssize_t = 0
    if encoded.shape[1] != 16 or run_ends.shape[0] < height:
        raise ValueError
    ends: cython.p_int = cython.address(run_ends[0])
    with cython.nogil:
        for x in range(grid.shape[0]):
            # Finding the runs apart from writing them keeps both loops free of hard branches.
            column: cython.pointer[cython.const[Index]] = cython.address(grid[x, 0])
            runs: cython.Py_ssize_t = 0
            for y in range(1, height):
                ends[runs] = y
                runs += column[y] != column[y - 1]
            ends[runs] = height

            y = 0
            for run in range(runs + 1):
                index: Index = column[y]
                while y < ends[run]:
                    repeat: cython.int = min(ends[run] - y - 1, longest_repeat[index])
                    repeat_length: cython.int = (repeat > 0) + (repeat > 255)
                    source: cython.p_const_uchar = cython.address(encoded[index, 0])
                    if at + 17 > out.shape[0] or source[15] > 15:
                        raise IndexError
                    target: cython.p_uchar = cython.address(out[at])
                    memcpy(target, source, 16)
                    target[0] = source[0] | repeat_length << 6
                    target[source[15]], target[source[15] + 1] = repeat & 0xFF, repeat >> 8
                    at += source[15] + repeat_length
                    y += repeat + 1
    return at
