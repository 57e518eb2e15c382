"""What an edit changed."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from terravane.cores import on_both_cores
from terravane.game.ids import Block, BlockOrWall, Wall
from terravane.world.area import Area, Coordinates
from terravane.world.grids import Grid
from terravane.world.tiles import Tiles, changed_cells


@dataclass(frozen=True, eq=False)
class Changes:
    """The difference between some tiles and an edit of them."""

    before: Tiles
    after: Tiles

    @cached_property
    def cells(self) -> tuple[Coordinates, Coordinates]:
        return changed_cells(self.before, self.after)

    @cached_property
    def indices(self) -> tuple[Grid, Grid]:
        """What each of `cells` held, and what it holds now. The palette of `after` serves both."""
        cells = self.cells
        were, are = on_both_cores(lambda t: t.indices_at(*cells), (self.before, self.after))
        return were, are

    @property
    def count(self) -> int:
        return len(self.cells[0])

    @property
    def area(self) -> Area:
        return Area.of_cells(*self.cells)

    @cached_property
    def blocks(self) -> Counter[tuple[int, int]]:
        """How many tiles went from one block id to another."""
        return self._tally("block")

    @cached_property
    def walls(self) -> Counter[tuple[int, int]]:
        return self._tally("wall")

    def to_json(self) -> dict[str, Any]:
        def rows(catalog: BlockOrWall, tally: Counter[tuple[int, int]]) -> list[dict[str, Any]]:
            return [
                {"from": catalog.name(old), "to": catalog.name(new)}
                | {"from_id": old, "to_id": new, "tiles": tiles}
                for (old, new), tiles in tally.most_common()
            ]

        blocks, walls = rows(Block, self.blocks), rows(Wall, self.walls)
        return {"tiles": self.count, "blocks": blocks, "walls": walls}

    def _tally(self, field: str) -> Counter[tuple[int, int]]:
        ids, kinds = np.unique(self.after.palette[field], return_inverse=True)
        kinds = kinds.astype(np.int32)
        were, are = map(kinds.take, self.indices)
        pairs = (were * len(ids) + are)[were != are]
        tally: Counter[tuple[int, int]] = Counter()
        for pair, tiles in zip(*np.unique(pairs, return_counts=True), strict=True):
            old, new = divmod(pair, len(ids))
            tally[int(ids[old]), int(ids[new])] = int(tiles)
        return tally
