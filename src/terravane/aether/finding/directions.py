"""The way to the Aether: in part, as a hint, or in full for a player without instruments."""

from dataclasses import asdict, dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.aether.finding.pools import holds_other_liquid
from terravane.errors import InputError
from terravane.game.ids import Block, id_table, tile_set
from terravane.game.pickaxes import pickaxe_needed
from terravane.game.units import OUT_OF_REACH, Layout
from terravane.seeds.sketch import Sketch, terrain_of
from terravane.world.area import Box, Mask
from terravane.world.places import OCEAN_COLUMNS, ground_rows, ocean_width
from terravane.world.world import World

_SCREEN_COLUMNS, _SCREEN_ROWS = 120, 67.5  # 1920 x 1080 pixels, not zoomed.
_STRETCH_FEET = 400
_SHAFT_COLUMNS = range(80, 481)  # Inland of the centre: from beyond the dome to four screens away.
_SHAFT_REACH = 3  # Columns to each side: the shaft itself, and the walls that must hold.
_DUG_REACH = 1  # The same, without the walls.
_HARD_BLOCK_COST = 4  # In tiles of liquid to wall off.
_SHORE_REACH = 12  # Counting screens finds a column to about this.
_HEADROOM = 5  # Rows over a floor: the player, and the roof that must hold.


@dataclass(frozen=True)
class Hint:
    """Holds nothing but what its degree gives away."""

    degree: int
    side: str
    columns: range

    def to_json(self) -> dict[str, Any]:
        return {
            "x": self.columns[0] if self.degree == 3 else None,
            "y": None,
            "hint": self.degree,
            "side": self.side,
            "x_range": [self.columns[0], self.columns[-1]],
        }


def side_of(layout: Layout, x: int) -> str:
    return "west" if x < layout.width // 2 else "east"


def hint_at(layout: Layout, x: int, degree: int) -> Hint:
    """1 gives the side, 2 a stretch of 400 feet, and 3 the column."""
    side, middle = side_of(layout, x), layout.width // 2
    if degree == 1:
        columns = range(middle) if side == "west" else range(middle, layout.width)
    elif degree == 2:
        # Stretches are fixed beforehand: the middle of one that was centred would be the answer.
        start = layout.feet_east(x) // _STRETCH_FEET * _STRETCH_FEET
        left, right = layout.column_at(start), layout.column_at(start + _STRETCH_FEET)
        columns = range(max(left, 0), min(right, layout.width))
    elif degree == 3:
        columns = range(x, x + 1)
    else:
        raise InputError("A hint's degree is 1, 2 or 3.")
    return Hint(degree, side, columns)


@dataclass(frozen=True)
class Directions:
    """Down a shaft to the level of the pool's bank, then through a tunnel towards the ocean."""

    side: str
    shaft_x: int
    shaft_top: int
    wet_tiles: int | None  # Of water, lava or honey by the way. A seed does not tell.
    screens_from_edge: float  # From where the world ends, at the far side of the ocean.
    screens_inland: float | None  # From the waterline; negative at sea, None without an ocean.
    screens_down: float
    screens_across: float
    layer: str
    hard_blocks: tuple[int, ...]  # The kinds in the way that need a better pickaxe.

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"hard_blocks": [Block.name(kind) for kind in self.hard_blocks]}


class _Shaft(NamedTuple):
    x: int
    top: int
    wet_tiles: int
    hard_blocks: tuple[int, ...]


def directions_to(subject: World | Sketch, x: int, y: int) -> Directions:
    """The easiest way to the Aether at (x, y). Straight down could let the ocean into the pool."""
    world, is_sketch = terrain_of(subject), isinstance(subject, Sketch)
    side = side_of(world.layout, x)
    shore = ocean_width(world, side)
    # A sketch has no oceans, but the real ones keep within the beaches.
    sea = OCEAN_COLUMNS if is_sketch else shore
    shaft, top, wet_tiles, hard_blocks = _easiest_shaft(world, x, y, side, sea or 0)
    from_edge = shaft if side == "west" else world.width - 1 - shaft
    return Directions(
        side,
        shaft,
        top,
        None if is_sketch else wet_tiles,
        round((from_edge - OUT_OF_REACH) / _SCREEN_COLUMNS, 1),
        None if shore is None else round((from_edge - shore) / _SCREEN_COLUMNS, 1),
        round((y - top) / _SCREEN_ROWS, 1),
        round(abs(shaft - x) / _SCREEN_COLUMNS, 1),
        world.layout.layer(y),
        hard_blocks,
    )


def _easiest_shaft(world: World, x: int, y: int, side: str, sea_width: int) -> _Shaft:
    """The one that, with its tunnel, meets the least liquid and the fewest hard blocks."""
    tiles, inland = world.tiles, 1 if side == "west" else -1
    box = Box.around(x, y, _SHAFT_COLUMNS.stop + _SHAFT_REACH)._replace(top=0, bottom=max(y, 1))
    box = box.within(tiles.box)
    tops = np.minimum(ground_rows(world, box.left, box.right), y)
    below_sky = np.arange(box.height) >= tops[:, None] - _HEADROOM
    # Nearest first, so that the shortest tunnel wins a tie.
    columns = np.clip(x - box.left + inland * np.array(_SHAFT_COLUMNS), 0, box.width - 1)

    def met(plane: Mask, reach: int) -> NDArray[np.int64]:
        """For each of the columns, how many of the plane's tiles are by its way."""
        plane = plane & below_sky
        down, across = (
            np.concatenate([[0], part.sum(axis=1).cumsum()])
            for part in (plane[:, :-_HEADROOM], plane[:, -_HEADROOM:])
        )

        def total(sums: NDArray[np.int64], one: Any, other: Any) -> Any:
            ends = np.clip([np.minimum(one, other), np.maximum(one, other) + 1], 0, box.width)
            return sums[ends[1]] - sums[ends[0]]

        shaft = total(down, columns - reach, columns + reach)
        return np.asarray(shaft + total(across, x - box.left, columns + inland * reach))

    blocks = tiles.palette["block"]
    is_hard = tiles.look_up(id_table(pickaxe_needed())[blocks], box)
    is_structure = tiles.look_up(id_table(tile_set("structures"))[blocks], box)
    wet = met(tiles.look_up(holds_other_liquid(tiles.palette), box), _SHAFT_REACH)
    effort = wet + _HARD_BLOCK_COST * met(is_hard, _DUG_REACH)
    barred = met(is_structure, _SHAFT_REACH) > 0
    from_edge = columns + box.left if side == "west" else world.width - 1 - columns - box.left
    at_sea = from_edge < sea_width + _SHORE_REACH
    best = np.lexsort((effort, barred, at_sea))[0]

    shaft, top = box.left + int(columns[best]), int(tops[columns[best]])
    beyond = shaft + inland * _DUG_REACH
    dug = (
        Box(shaft - _DUG_REACH, top, shaft + _DUG_REACH + 1, y),
        Box(min(x, beyond), y - _HEADROOM, max(x, beyond) + 1, y),
    )
    kinds = {k for part in dug for k in blocks[tiles.count(part.within(box)) > 0].tolist()}
    return _Shaft(shaft, top, int(wet[best]), tuple(sorted(kinds & pickaxe_needed().keys())))
