"""A seed's first draws without seeding the generator, which takes a hundred times as long.

Seeding only subtracts, so draw n is `(slope[n] * seed + offset[n]) mod M`. Two of its subtractions
can wrap at 32 bits, which sorts the seeds into four classes, each with offsets of its own.
"""

import cython

if not cython.compiled:
    raise ImportError("Terravane's kernels are not compiled. Install it with pip.")

from cython.cimports.terravane.game.random_kernel import GameRandom

_M = cython.declare(cython.const[cython.uint], 2147483647)
_SLOPES = cython.declare(cython.uint[56])
_OFFSETS = cython.declare(cython.uint[4 * 56])  # By class, then by draw, from 1.
ONE_OF_EACH_CLASS = 0, 600_000_000, 2_100_000_000, 2_000_000_000


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _reduced(value: cython.uint) -> cython.uint:
    """Modulo M, for a value under twice that."""
    return min(value, cython.cast(cython.uint, value - _M))


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _line(slope: cython.uint, seed: cython.uint, offset: cython.uint) -> cython.uint:
    """Modulo M, which is one less than a power of two, without dividing."""
    value: cython.ulonglong = cython.cast(cython.ulonglong, slope) * seed + offset
    low: cython.uint = cython.cast(cython.uint, value) & _M
    return _reduced(low + cython.cast(cython.uint, value >> 31))


def _learn_from_the_generator() -> None:
    zero: GameRandom = GameRandom(0)
    one: GameRandom = GameRandom(1)
    n: cython.int
    for n in range(1, 56):
        _SLOPES[n] = (int(one.raw()) - zero.raw()) % 2147483647
    for number, seed in enumerate(ONE_OF_EACH_CLASS):
        one.reseed(seed)
        for n in range(1, 56):
            _OFFSETS[56 * number + n] = (one.raw() - seed * _SLOPES[n]) % 2147483647


_learn_from_the_generator()


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _class_of(seed: cython.uint) -> cython.int:
    """Its sums stay under 2**32."""
    first: cython.bint = _line(21, seed, 897095970) + seed > _M + 161803398
    second: cython.bint = _line(997453707, seed, 890002099) + seed > _M + 161803399
    return 2 * first + second


def class_of(seed: cython.int) -> cython.int:
    """From 0 to 3, for a seed that is not negative."""
    return _class_of(seed)


def restart(random: GameRandom, seed: cython.int) -> cython.void:
    """The same as `random.reseed(seed)`, for a seed that is not negative."""
    offsets: cython.p_uint = cython.address(_OFFSETS[56 * _class_of(seed)])
    n: cython.int
    for n in range(56):
        random.slots[n] = _line(_SLOPES[n], seed, offsets[n])
    random.cursor = 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _below(n: cython.int, seed: cython.uint, class_: cython.int, stop: cython.uint) -> cython.uint:
    """What `below(stop)` gives at draw n: `draw * stop // M`, for a `stop` under 2**15."""
    # With no look-up and no long product, the compiler takes several seeds at once.
    offset: cython.uint = _OFFSETS[n] & -(class_ == 0) | _OFFSETS[56 + n] & -(class_ == 1)
    offset |= _OFFSETS[112 + n] & -(class_ == 2) | _OFFSETS[168 + n] & -(class_ == 3)
    raw: cython.uint = _line(_SLOPES[n], seed, offset)
    high: cython.uint = (raw >> 16) * stop
    low: cython.uint = cython.cast(cython.ushort, raw) * stop
    nearly: cython.uint = (high + (low >> 16)) >> 15  # Divided by 2**31, which is M + 1.
    return (high + (cython.cast(cython.uint, low + nearly + 1) >> 16)) >> 15


def sift_openings(
    first: cython.uint,
    wanted: cython.const[cython.uchar][:, :, ::1],
    seeds: cython.int[::1],
) -> int:
    """Of `len(seeds)` seeds from `first` on, keeps those whose first three draws are wanted.

    `wanted[a, b, c]` stands for the draws `below(n)`, with each n the length of its axis. The seeds
    that are kept go to the front of `seeds`, and their number is returned.
    """
    count: cython.int = seeds.shape[0]
    if (
        not (count and 0 < wanted.size < 1 << 15)
        or first + cython.cast(cython.longlong, count) > 1 << 31
    ):
        raise ValueError
    table: cython.p_const_uchar = cython.address(wanted[0, 0, 0])
    kept: cython.p_int = cython.address(seeds[0])
    a: cython.uint = wanted.shape[0]
    b: cython.uint = wanted.shape[1]
    c: cython.uint = wanted.shape[2]
    cells = cython.declare(cython.uint[256])
    found: cython.int = 0
    block: cython.int
    i: cython.int
    for block in range(0, count, 256):
        for i in range(256):
            seed: cython.uint = first + block + i
            class_: cython.int = _class_of(seed)
            cell: cython.uint = _below(1, seed, class_, a) * b + _below(2, seed, class_, b)
            cells[i] = cell * c + _below(3, seed, class_, c)
        for i in range(min(256, count - block)):
            kept[found] = first + block + i
            found += table[cells[i]] != 0
    return found
