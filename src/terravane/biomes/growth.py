"""What grows on converted ground.

In play the game re-examines these the moment that their ground changes. It does not when it loads
a file, and a leftover infected plant would infect the ground again, so every edit must do it.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terravane.game.biome_records import Attached
from terravane.game.biomes import biome_tables
from terravane.game.datafiles import Ids
from terravane.game.ids import AIR, Block, id_map
from terravane.game.versions import GameVersion
from terravane.world.area import Box, Coordinates, Mask
from terravane.world.objects import FRAME, object_box, remove_objects
from terravane.world.tile import TileFlag, has_flag, is_solid
from terravane.world.tiles import Draft, differing_columns

Numbers = NDArray[np.int16]

_STYLE = 3 * FRAME  # Stalactites and saplings have three looks for each kind of ground.
_NO_STYLE = -1


@dataclass(frozen=True)
class _Cells:
    """Some tiles of a draft, column by column from the top."""

    draft: Draft
    xs: Coordinates
    ys: Coordinates

    def __getitem__(self, chosen: Mask) -> "_Cells":
        return _Cells(self.draft, self.xs[chosen], self.ys[chosen])

    def beside(self, dx: int, dy: int | NDArray[np.integer]) -> "_Cells":
        return _Cells(self.draft, self.xs + dx, (self.ys + dy).astype(np.int32))

    def field(self, name: str) -> Numbers:
        return self.draft.at_each(self.xs, self.ys)[name]

    @property
    def blocks(self) -> Numbers:
        return self.field("block")

    @property
    def converted(self) -> Mask:
        changed: Mask = self.draft.before.at_each(self.xs, self.ys)["block"] != self.blocks
        return changed

    def set(self, **fields: Any) -> None:
        self.draft.set_each(self.xs, self.ys, **fields)

    def remove_whole(self) -> None:
        remove_objects(self.draft, self.xs, self.ys)

    def strand_ends(self) -> tuple[Coordinates, Coordinates]:
        """For each tile, the top and bottom rows of the unbroken strand that it is in."""
        starts = np.ones(len(self.xs), np.bool_)
        starts[1:] = (np.diff(self.xs) != 0) | (np.diff(self.ys) != 1)
        strand = np.cumsum(starts) - 1
        return self.ys[starts][strand], self.ys[np.roll(starts, -1)][strand]


def settle_growth(draft: Draft, game: GameVersion, format_: int | None = None) -> None:
    """Changes or removes whatever stands on or hangs from a block that this draft has changed.

    `format_` is the file's, where it may be older than `game`.
    """
    columns = np.flatnonzero(differing_columns(draft.before, draft))
    if not len(columns):
        return
    rules = biome_tables(game.era).attached
    block_count = GameVersion(format_ or game.format).block_count
    vines = {anchor: vine for anchor, vine in rules.vine_by_anchor.items() if vine < block_count}
    rules = rules._replace(vine_by_anchor=vines)

    settlers: list[tuple[Iterable[int], Callable[[_Cells, Attached], None]]] = [
        (rules.plant_ground, _plants),
        (rules.vines, _vines),
        ([Block.STALACTITE], _stalactites),
        ([Block.SAPLINGS], _saplings),
        ([Block.IMMATURE_HERBS, Block.MATURE_HERBS, Block.BLOOMING_HERBS], _herbs),
        (rules.needs_ground, _large_plants),
        ([Block.LONG_MOSS], _moss_tufts),
        ([Block.LARGE_PILES2, Block.SMALL_PILES], _piles),
        ([Block.CATTAIL], _cattails),
        ([Block.LILY_PAD], _lily_pads),
    ]
    settler_of = id_map({id_: n for n, (ids, _) in enumerate(settlers) for id_ in ids}, -1)
    box = Box(int(columns[0]) - 1, 0, int(columns[-1]) + 2, draft.height)
    growing = _Cells(draft, *draft.find(settler_of[draft.palette["block"]] >= 0, box))
    numbers = settler_of[growing.blocks]
    for number, (_, settle) in enumerate(settlers):
        settle(growing[numbers == number], rules)


def _listed(keys: Numbers, ids: Numbers, ids_by_key: Mapping[int, Ids]) -> Mask:
    """Whether a table lists each id under its key."""
    listed = np.zeros(len(keys), np.bool_)
    for key, entry in ids_by_key.items():
        listed |= np.isin(ids, entry) & (keys == key)
    return listed


_MUSHROOM_FRAME, _VICIOUS_MUSHROOM_FRAME = 144, 270
_LAST_COMMON_FRAME, _FIRST_FLOWER_FRAME, _LAST_GLOWING_FRAME = 126, 162, 72


def _plants(plants: _Cells, rules: Attached) -> None:
    plants = plants[plants.beside(0, 1).converted]
    plants = plants[~_listed(plants.blocks, plants.beside(0, 1).blocks, rules.plant_ground)]
    old, frame = plants.blocks, plants.field("frame_x")
    ground = plants.draft.at_each(plants.xs, plants.ys + 1)

    tall = {Block.PLANTS2, Block.HALLOWED_PLANTS2, Block.JUNGLE_PLANTS2}
    grounds_of = rules.plant_ground
    short = {id_: plant for plant, ids in grounds_of.items() if plant not in tall for id_ in ids}
    new = id_map(short, AIR)[ground["block"]]
    new[(new == Block.PLANTS) & (old == Block.HALLOWED_PLANTS2)] = Block.PLANTS2
    new[(new == Block.HALLOWED_PLANTS) & (old == Block.PLANTS2)] = Block.HALLOWED_PLANTS2
    new[_listed(ground["block"], old, rules.plants_lost_on)] = AIR
    new[(ground["shape"] != 0) | has_flag(ground, TileFlag.ACTUATED)] = AIR

    is_mushroom = np.where(
        old == Block.CRIMSON_PLANTS,
        frame == _VICIOUS_MUSHROOM_FRAME,
        (frame == _MUSHROOM_FRAME)
        & np.isin(old, (Block.PLANTS, Block.CORRUPT_PLANTS, Block.HALLOWED_PLANTS)),
    )
    # The sprite sheets differ in length, so a frame may have to move back to fit the new one.
    flowering = np.isin(old, (Block.PLANTS, Block.PLANTS2, Block.JUNGLE_PLANTS2))
    frame[(flowering | (new == Block.CORRUPT_PLANTS)) & (frame >= _FIRST_FLOWER_FRAME)] = (
        _LAST_COMMON_FRAME
    )
    for plant, last in (
        (Block.JUNGLE_PLANTS, _LAST_COMMON_FRAME),
        (Block.MUSHROOM_PLANTS, _LAST_GLOWING_FRAME),
    ):
        frame = np.where((new == plant) & (frame > last), (frame - 1) % last + 1, frame)
    mushroom = np.where(new == Block.CRIMSON_PLANTS, _VICIOUS_MUSHROOM_FRAME, _MUSHROOM_FRAME)
    plants.set(block=new, frame_x=np.where(is_mushroom, mushroom, frame))


def _vines(vines: _Cells, rules: Attached) -> None:
    tops, _ = vines.strand_ends()
    anchors = vines.beside(0, tops - 1 - vines.ys)
    converted = anchors.converted
    vines, anchor = vines[converted], anchors[converted].blocks
    old, new = vines.blocks, id_map(rules.vine_by_anchor, AIR)[anchor]
    stays = (new == Block.VINES) & (old == Block.VINE_FLOWERS)
    stays |= (new != AIR) & np.isin(old, rules.vines_unchanged)
    new[stays] = old[stays]
    new[_listed(anchor, old, rules.vines_lost_under)] = AIR
    vines.set(block=new)


# By frame_y: a hanging pair, a standing pair, a hanging single and a standing single.
_STALACTITE_ANCHOR_OFFSETS = np.array([-1, -2, 2, 1, -1, 1])


def _stalactites(cells: _Cells, rules: Attached) -> None:
    cells = cells[
        ~np.isin(cells.field("frame_x") // _STYLE * _STYLE, rules.stalactite_bases_unchanged)
    ]
    offsets = _STALACTITE_ANCHOR_OFFSETS.take(cells.field("frame_y") // FRAME, mode="clip")
    bases = rules.stalactite_anchors_by_base.items()
    _restyle(cells, offsets, {anchor: base for base, ids in bases for anchor in ids})


def _saplings(cells: _Cells, rules: Attached) -> None:
    offsets = np.where(cells.field("frame_y") == 0, 2, 1)
    styles = rules.sapling_style_by_ground.items()
    _restyle(cells, offsets, {ground: _STYLE * style for ground, style in styles})


def _restyle(cells: _Cells, anchor_offsets: NDArray[np.integer], bases: dict[int, int]) -> None:
    anchors = cells.beside(0, anchor_offsets)
    converted = anchors.converted
    cells, base = cells[converted], id_map(bases, _NO_STYLE)[anchors[converted].blocks]
    cells.set(
        block=np.where(base == _NO_STYLE, AIR, cells.blocks),
        frame_x=base + cells.field("frame_x") % _STYLE,
    )


def _herbs(herbs: _Cells, rules: Attached) -> None:
    ground = herbs.beside(0, 1)
    kinds = herbs.field("frame_x") // FRAME
    suited = _listed(kinds, ground.blocks, rules.herb_ground_by_kind)
    suited |= np.isin(ground.blocks, rules.herb_planters)
    herbs[ground.converted & ~suited].set(block=AIR)


def _large_plants(cells: _Cells, rules: Attached) -> None:
    ground = cells.beside(0, 1)
    unsuited = ~_listed(cells.blocks, ground.blocks, rules.needs_ground)
    cells[ground.converted & unsuited].remove_whole()


_TUFT_WIDTH = 22
_TUFT_SIDES = ((0, 1), (0, -1), (-1, 0), (1, 0))  # In the order of their rows of frames.


def _moss_tufts(tufts: _Cells, rules: Attached) -> None:
    tufts = tufts[np.any([tufts.beside(*side).converted for side in _TUFT_SIDES], axis=0)]
    mosses = enumerate(rules.moss_by_tuft_style)
    style_of = id_map({id_: style for style, ids in mosses for id_ in ids}, _NO_STYLE)
    styles = np.array([style_of[tufts.beside(*side).blocks] for side in _TUFT_SIDES])
    each = np.arange(len(tufts.xs))
    held_by = np.clip(tufts.field("frame_y") // _STYLE, 0, len(_TUFT_SIDES) - 1)
    loose = styles[held_by, each] == _NO_STYLE
    side = (styles != _NO_STYLE).argmax(axis=0)
    style = styles[side, each][loose]
    tufts[loose].set(
        block=np.where(style == _NO_STYLE, AIR, Block.LONG_MOSS),
        frame_x=_TUFT_WIDTH * style,
        frame_y=(_STYLE * side + tufts.field("frame_y") % _STYLE)[loose],
    )


_JUNGLE_PILE_FRAMES = range(324)
# (block, frame_y of its top row, frame_x of its left column) -> (plain block, shift of frame_x)
_GRASSY_PILES = (
    ("LARGE_PILES2", 0, range(756, 901), "LARGE_PILES", -378),
    ("SMALL_PILES", FRAME, range(1368, 1459), "SMALL_PILES", -1368),
)


def _piles(cells: _Cells, rules: Attached) -> None:
    draft = cells.draft
    cells = cells[cells.beside(0, 1).converted]
    frames = cells.field("frame_x")
    special = np.isin(frames, _JUNGLE_PILE_FRAMES) & (cells.blocks == Block.LARGE_PILES2)
    for block, _, lefts, _, _ in _GRASSY_PILES:
        special |= (
            (cells.blocks == Block.id(block))
            & (lefts.start <= frames)
            & (frames < lefts.stop + _STYLE)
        )
    cells = cells[special]
    for box in {
        object_box(draft, x, y) for x, y in zip(cells.xs.tolist(), cells.ys.tolist(), strict=True)
    }:
        corner = draft.at(box.left, box.top)
        pile = _Cells(draft, *draft.find(draft.palette["block"] == corner.block, box))
        ground = {draft.at(x, box.bottom).block for x in range(box.left, box.right)}
        is_jungle = corner.block == Block.LARGE_PILES2 and corner.frame_x in _JUNGLE_PILE_FRAMES
        if is_jungle and corner.frame_y == 0 and not ground <= {*rules.jungle_pile_ground}:
            pile.set(block=AIR)
        for block, row, lefts, plain, shift in _GRASSY_PILES:
            is_grassy = (corner.block, corner.frame_y) == (
                Block.id(block),
                row,
            ) and corner.frame_x in lefts
            if is_grassy and ground.isdisjoint(rules.grassy_pile_ground):
                pile.set(block=Block.id(plain), frame_x=pile.field("frame_x") + shift)


def _cattails(cells: _Cells, rules: Attached) -> None:
    _, bottoms = cells.strand_ends()
    _take_row(cells, cells.beside(0, bottoms + 1 - cells.ys), rules.cattail_row_by_ground)


_DEEPEST_POND = 16


def _lily_pads(pads: _Cells, rules: Attached) -> None:
    below = [pads.draft.at_each(pads.xs, pads.ys + depth) for depth in range(_DEEPEST_POND)]
    depths = np.array([is_solid(records) for records in below]).argmax(axis=0)
    _take_row(pads, pads.beside(0, depths), rules.lily_pad_row_by_bed)


def _take_row(cells: _Cells, grounds: _Cells, row_by_ground: Mapping[int, int]) -> None:
    converted = grounds.converted
    cells, row = (
        cells[converted],
        id_map(row_by_ground, _NO_STYLE)[grounds[converted].blocks],
    )
    cells.set(block=np.where(row == _NO_STYLE, AIR, cells.blocks), frame_y=row)
