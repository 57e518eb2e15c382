"""Randomness made of integer arithmetic alone, so that every computer draws the same world."""

import zlib
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from terravane.world.area import Box, Mask

Numbers = NDArray[np.int32]

_ONE = 256  # Fixed point.
_TEXTURE_CELLS = (43, 29)
_SAMPLING = 5


def rolls(name: str, keys: ArrayLike, sides: int) -> Numbers:
    """For each key, a number below `sides` that depends on nothing but it and `name`."""
    mixed = np.atleast_1d(keys).astype(np.uint32) ^ np.uint32(zlib.crc32(name.encode()))
    for multiplier in (0x9E3779B1, 0x85EBCA6B, 0xC2B2AE35):
        mixed *= np.uint32(multiplier)
        mixed ^= mixed >> np.uint32(15)
    return (mixed % np.uint32(sides)).astype(np.int32)


def wobble(name: str, length: int, wavelength: int, reach: int) -> Numbers:
    """A smooth line that strays up to `reach` from zero."""
    knots = rolls(name, np.arange(length // wavelength + 1), _ONE)
    return _eased(knots, wavelength)[:length] * (2 * reach + 1) // _ONE - reach


def outline(points: Sequence[tuple[int, int]]) -> Numbers:
    """A smooth height for each column from the first of `points` up to the last."""
    slopes = [
        start + (end - start) * _ease(right - left) // _ONE
        for (left, start), (right, end) in pairwise(points)
    ]
    return np.concatenate(slopes).astype(np.int32)


def patches(name: str, box: Box, size: int, share: float | ArrayLike, squash: int = 1) -> Mask:
    """Blots about `size` tiles across that cover `share` of `box`; a share may vary by row."""
    field = clouds(name, box, size, squash)
    sample = np.sort(field[::_SAMPLING, ::_SAMPLING], axis=None, kind="stable")
    blots: Mask = field < sample[(np.asarray(share) * (len(sample) - 1)).astype(np.intp)]
    return blots


def clouds(name: str, box: Box, size: int, squash: int = 1) -> NDArray[np.uint8]:
    """Smooth noise: three small textures whose repeats are out of step with each other."""
    field = np.zeros(box.shape, np.uint8)
    for cell, weight in ((size, 3), (size * 2 // 3, 2), (max(size // 3, 1), 1)):
        texture = _texture(cell) * np.uint8(weight)
        across, down = rolls(f"{name} {cell}", [0, 1], 1 << 16)
        rows = down + squash * np.arange(box.top, box.bottom)
        columns = across + np.arange(box.left, box.right)
        field += texture.take(rows % texture.shape[1], axis=1)[columns % texture.shape[0]]
    return field


def blob(name: str, box: Box, roughness: int = 60, size: int = 12) -> Mask:
    """The ellipse that fills `box`, with a ragged rim."""
    across, down = ((2 * np.arange(n) + 1 - n) ** 2 * _ONE // n**2 for n in box.shape)
    rim = _ONE - clouds(name, box, size).astype(np.int32) * roughness // 128
    inside: Mask = across[:, None] + down < rim
    return inside


@cache
def _texture(cell: int) -> NDArray[np.uint8]:
    """Noise that repeats without a seam. Six times its highest value still fits a byte."""
    keys = np.arange(np.prod(_TEXTURE_CELLS)).reshape(_TEXTURE_CELLS)
    knots = rolls(f"texture {cell}", keys, _ONE // 6)
    return _eased(_eased(knots.T, cell).T, cell).astype(np.uint8, order="C")


def _eased(knots: Numbers, steps: int) -> Numbers:
    """`steps` values from each knot towards the next along the first axis, wrapping round."""
    rise = np.roll(knots, -1, axis=0) - knots
    ease = _ease(steps).reshape(-1, *[1] * (knots.ndim - 1))
    values: Numbers = knots[:, None] + ((rise[:, None] * ease + _ONE // 2) >> 8)
    return values.reshape(-1, *knots.shape[1:])


def _ease(steps: int) -> Numbers:
    along = np.arange(steps, dtype=np.int32) * _ONE // steps
    return along * along * (3 * _ONE - 2 * along) // _ONE**2
