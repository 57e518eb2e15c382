"""How a thing spreads, and all that it comes to. `closure_kernel` leads from one to the other."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from terravane.defence.reach.squares import Bits


class Ways(NamedTuple):
    takeable: Bits  # From three tiles away.
    creeps_upper: Bits  # From grass beside it in the upper zone.
    creeps_lower: Bits
    upper_rows: Bits
    thorn_rows: Bits  # Where its grass grows thorns.
    infects: bool  # False for plain jungle grass, which only creeps and grows thorns.


class Reached:
    """Some tiles, and which of them are vines, thorns and falling sand.

    Few squares have those, and they are seldom asked for. Until then they are kept as lists.
    """

    def __init__(self, tiles: Bits, vines: Bits, thorns: Bits, falls: Bits) -> None:
        self.tiles = tiles
        self._vines, self._thorns, self._falls = map(_Listed, (vines, thorns, falls))

    @cached_property
    def vines(self) -> Bits:
        return self._vines.spread_out()

    @cached_property
    def thorns(self) -> Bits:
        return self._thorns.spread_out()

    @cached_property
    def falls(self) -> Bits:
        """Hanging sand, and its way down."""
        return self._falls.spread_out()

    def part(self, squares: tuple[slice, slice]) -> "Reached":
        parts = (each.spread_out()[squares] for each in (self._vines, self._thorns, self._falls))
        return Reached(self.tiles[squares], *parts)


class _Listed:
    def __init__(self, bits: Bits) -> None:
        self._shape = bits.shape
        self._squares = np.flatnonzero(bits != 0).astype(np.int32)
        self._bits = bits.take(self._squares)

    def spread_out(self) -> Bits:
        bits = np.zeros(self._shape, np.uint16)
        bits.put(self._squares, self._bits)
        return bits
