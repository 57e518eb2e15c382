"""What has to be cleaned, and the passes and sweeps that do it so far."""

from collections.abc import Iterable

import numpy as np

from terravane.defence.spraying.ground import BAND
from terravane.defence.spraying.passes import STRIP, Aim, Shots, SprayPass, runs
from terravane.defence.spraying.targets import TileList
from terravane.world.area import Box, Mask

_SHORTEST_PAUSE = 10  # Rows.


class Cover:
    def __init__(self, wanted: Mask, aim: Aim) -> None:
        """`wanted[strip, y]` is used up."""
        self.aim = aim
        self.shots: set[Shots] = set()
        # 0 where nothing is wanted, and else one more than the times that it is cleaned.
        self._needs = wanted.view(np.int8)

    def add(self, shots: Iterable[Shots]) -> None:
        for one in set(shots) - self.shots:
            needs, cleaned = self.aim.sure_of(one, self._needs)
            needs += cleaned & (needs > 0)
            self.shots.add(one)

    def remove(self, shots: Iterable[Shots]) -> None:
        for one in self.shots.intersection(shots):
            needs, cleaned = self.aim.sure_of(one, self._needs)
            needs -= cleaned & (needs > 0)
            self.shots.remove(one)

    def trim(self, passes: Iterable[SprayPass]) -> None:
        """Cuts each down to what nothing else cleans, the shortest first."""
        for one in sorted(passes, key=lambda one: (one.bottom - one.top, one)):
            needs, cleaned = self.aim.sure_of(one, self._needs)
            rows = self.aim.rows_to_spray(cleaned & (needs == 2))
            parts = [one._replace(top=one.top + a, bottom=one.top + b - 1) for a, b in runs(rows)]
            parts = self._without_idle_pauses(parts)
            if parts != [one]:
                self.remove([one])
                self.add(parts)

    def _without_idle_pauses(self, parts: list[SprayPass]) -> list[SprayPass]:
        """Nobody lets go of the button unless that saves solution."""
        sprayer, joined = self.aim.sprayer, parts[:1]
        for one in parts[1:]:
            both = one._replace(top=joined[-1].top)
            apart = joined[-1].solution(sprayer) + one.solution(sprayer)
            is_short = one.top - joined[-1].bottom <= _SHORTEST_PAUSE
            joined[-1:] = (
                [both] if is_short or both.solution(sprayer) <= apart else [joined[-1], one]
            )
        return joined

    def left(self, box: Box) -> TileList:
        """What nothing is sure of, from west to east."""
        first, top = max(box.left, 0) // STRIP, max(box.top, 0)
        is_left = self._needs[first : -(-box.right // STRIP), top : box.bottom] == 1
        strips = np.flatnonzero(is_left.any(axis=1))
        columns, ys = np.nonzero(is_left[strips].repeat(STRIP, axis=0))
        xs = STRIP * (first + strips[columns // STRIP]) + columns % STRIP
        return TileList(xs.astype(np.int32), ys.astype(np.int32) + top)

    def left_by_band(self) -> Mask:
        """`[strip, band]`."""
        strips, rows = self._needs.shape
        left = np.zeros((strips, BAND * -(-rows // BAND)), np.bool_)
        np.equal(self._needs, 1, out=left[:, :rows])
        bands: Mask = left.view(np.uint64) != 0
        return bands
