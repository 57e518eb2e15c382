"""Short pieces of ground that lie across a long straight cut, found 64 tiles at a time."""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from typing import Any

import numpy as np
from cython.cimports.terravane.world.bits import below_the_lowest, count_bits, lowest_bit

THICKEST = cython.declare(cython.int, 8)
LOOKED_ALONG = cython.declare(cython.int, 60)
# Tiles of ground that touch the cut: on each side, and on both together. Few caves are so straight.
LEAST_ON_A_SIDE = cython.declare(cython.int, 3)
LEAST_FLANKS = cython.declare(cython.int, 18)

ONE = cython.declare(cython.ulonglong, 1)


def bridges(ground: Any, turned: cython.bint) -> Any:
    """Where cuts three tiles wide that run down, or east if `turned`, are barred but soon go on.

    A row has the cut's middle line, how far along it the ground starts and where it is best seen,
    the tiles of flank, and whether the ground goes right across.
    """
    lines: cython.ulonglong[:, ::1] = _lines(ground.T if turned else ground, turned)
    words: cython.Py_ssize_t = lines.shape[1]
    buffer: cython.ulonglong[::1] = np.zeros(words, np.uint64)
    barred: cython.p_ulonglong = cython.address(buffer[0])
    found: cython.int[:, ::1] = np.empty((1024, 5), np.int32)
    count: cython.Py_ssize_t = 0
    across: cython.Py_ssize_t
    word: cython.Py_ssize_t
    line: cython.p_ulonglong
    starts: cython.ulonglong
    first: cython.int
    with cython.nogil:
        for across in range(lines.shape[0] - 4):
            line = cython.address(lines[across + 2, 0])
            for word in range(words):
                barred[word] = line[word - words] | line[word] | line[word + words]
            for word in range(1, words - 1):
                starts = barred[word] & ~(barred[word] << 1 | barred[word - 1] >> 63)
                while starts:
                    first = 64 * word + lowest_bit(starts)
                    starts &= starts - 1
                    if count == found.shape[0]:
                        with cython.gil:
                            found = np.concatenate([found, found])
                    found[count, 0] = across
                    count += _look(line, words, barred, first, cython.address(found[count, 1]))
    return np.array(found[:count])


@cython.cfunc
def _lines(ground: cython.const[cython.ushort][:, :], turned: cython.bint) -> Any:
    """A bit for each tile of each line, in a margin of two empty lines and one empty word."""
    result = np.zeros((4 * ground.shape[0] + 4, (ground.shape[1] + 15) // 16 + 2), np.uint64)
    lines: cython.ulonglong[:, ::1] = result
    four = cython.declare(cython.ulonglong[4])
    square: cython.ulonglong
    swapped: cython.ulonglong
    word: cython.Py_ssize_t
    across: cython.Py_ssize_t
    along: cython.Py_ssize_t
    n: cython.int
    with cython.nogil:
        for word in range(lines.shape[1] - 2):
            for across in range(ground.shape[0]):
                four[0] = four[1] = four[2] = four[3] = 0
                for along in range(min(16 * word + 16, ground.shape[1]) - 1, 16 * word - 1, -1):
                    square = ground[across, along]
                    if turned:  # Mirrors it in its diagonal.
                        swapped = (square ^ square >> 3) & 0x0A0A
                        square ^= swapped | swapped << 3
                        swapped = (square ^ square >> 6) & 0x00CC
                        square ^= swapped | swapped << 6
                    for n in range(4):
                        four[n] = four[n] << 4 | square >> 4 * n & 15
                for n in range(4):
                    lines[2 + 4 * across + n, 1 + word] = four[n]
    return result


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _look(
    line: cython.p_ulonglong,
    words: cython.Py_ssize_t,
    barred: cython.p_ulonglong,
    first: cython.int,
    found: cython.p_int,
) -> cython.bint:
    """Whether a bridge starts at `first`. If so, it is written to `found`."""
    ahead: cython.ulonglong = _word_at(barred, first)
    bridge: cython.ulonglong = below_the_lowest(~ahead)
    if bridge >> THICKEST:
        return False
    # The clear tiles of the cut, after the bridge and before it.
    ahead = below_the_lowest(ahead & ~bridge | ONE << LOOKED_ALONG) & ~bridge
    behind: cython.ulonglong = _word_at(barred, first - 64) | ONE << 64 - LOOKED_ALONG
    n: cython.int
    for n in range(6):
        behind |= behind >> (1 << n)
    behind = ~behind

    flanks = cython.declare(cython.int[2])
    side: cython.p_ulonglong
    for n in range(2):
        side = line + (4 * n - 2) * words
        flanks[n] = count_bits(_word_at(side, first) & ahead)
        flanks[n] += count_bits(_word_at(side, first - 64) & behind)
    if min(flanks[0], flanks[1]) < LEAST_ON_A_SIDE or flanks[0] + flanks[1] < LEAST_FLANKS:
        return False
    middle: cython.ulonglong = _word_at(line, first) & bridge
    found[0] = first - 64
    found[1] = found[0] + (lowest_bit(middle) if middle else 0)
    found[2] = flanks[0] + flanks[1]
    found[3] = (
        middle != 0
        and _word_at(line - words, first) & bridge != 0
        and _word_at(line + words, first) & bridge != 0
    )
    return True


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _word_at(line: cython.p_ulonglong, first: cython.int) -> cython.ulonglong:
    """The 64 tiles from `first` on."""
    return line[first >> 6] >> (first & 63) | line[(first >> 6) + 1] << 1 << 63 - (first & 63)
