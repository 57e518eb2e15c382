"""Tiles to and from the bytes of their section."""

from collections.abc import Iterator, Mapping
from functools import reduce
from itertools import pairwise
from operator import or_

import numpy as np

from terravane.cores import in_halves, on_both_cores
from terravane.errors import SaveError
from terravane.game.ids import AIR, MODDED, NO_WALL, Block, Liquid, Wall, id_table, tile_set
from terravane.game.versions import Era, GameVersion
from terravane.wld import columns_kernel
from terravane.wld.binary import MalformedError
from terravane.world.area import Box, Mask
from terravane.world.grids import Grid, fit_grid
from terravane.world.palette_kernel import Palette
from terravane.world.tile import COATINGS, RECORD, Wire, as_words, copy_of, from_words
from terravane.world.tiles import StoredColumns, Tiles

_LONGEST_REPEAT = 32767
_UNBATCHED_SINCE = 232  # From about this format on, some blocks never start a run.
_YELLOW_WIRE_SINCE = 168
_TILES_PER_BATCH = 1 << 18

Starts = Mapping[int, int]  # Where in the section some columns begin, the first among them.


def decode_tiles(data: memoryview, framed: Mask, width: int, height: int) -> Tiles:
    if len(data) < width:  # Each column takes a byte or more. Find that out before allocating.
        raise MalformedError
    palette = Palette(as_words(np.empty(0, RECORD)))
    offsets = np.zeros(width + 1, np.int64)
    grid: Grid = np.empty((width, height), np.uint16)
    try:
        x = columns_kernel.decode(data, framed.view(np.uint8), palette, grid, offsets, 0)
        if x < width:
            narrow, grid = grid, np.empty((width, height), np.uint32)
            grid[:x] = narrow[:x]
            del narrow
            columns_kernel.decode(data, framed.view(np.uint8), palette, grid, offsets, x)
    except IndexError:
        raise MalformedError from None
    if offsets[-1] != len(data):
        raise MalformedError
    stored = StoredColumns(data, offsets, np.zeros(width, np.bool_), palette.size)
    return Tiles(grid, from_words(palette.to_words()), stored)


def columns_with_new_bits(stored: StoredColumns, framed: Mask) -> Mask:
    """Those that hold more than a record can, and would lose it if they were written anew."""
    columns = np.zeros(len(stored.edited), np.bool_)
    columns_kernel.mark_new_bits(
        stored.data, framed.view(np.uint8), stored.offsets, columns.view(np.uint8)
    )
    return columns


def encode_tiles(tiles: Tiles, framed: Mask, format_: int) -> dict[int, bytes | memoryview]:
    """The section in pieces, by their first column. What was not edited is the very bytes read."""
    stored = tiles.stored
    if stored is not None and not stored.edited.any():
        middle = stored.offsets[tiles.width // 2]
        return {0: stored.data[:middle], tiles.width // 2: stored.data[middle:]}
    _refuse_what_the_format_lacks(tiles, len(framed), GameVersion(format_))

    encoded = np.empty((len(tiles.palette), 16), np.uint8)
    columns_kernel.encode_records(as_words(tiles.palette), framed.view(np.uint8), encoded)
    unbatched = id_table(tile_set("never_batched") if format_ >= _UNBATCHED_SINCE else [])
    repeats = np.where(unbatched[tiles.palette["block"]], 0, _LONGEST_REPEAT).astype(np.int16)
    edited = np.ones(tiles.width, np.bool_) if stored is None else stored.edited

    def encode(half: slice) -> dict[int, bytes | memoryview]:
        run_ends = np.empty(tiles.height, np.int32)
        out = np.empty(columns_kernel.LONGEST_RUN * max(_TILES_PER_BATCH, tiles.height), np.uint8)
        turns = half.start + 1 + np.flatnonzero(np.diff(edited[half]))
        pieces: dict[int, bytes | memoryview] = {}
        for start, stop in pairwise([half.start, *turns.tolist(), half.stop]):
            if stored is not None and not edited[start]:
                pieces[start] = stored.data[stored.offsets[start] : stored.offsets[stop]]
                continue
            for left, right in _batches(start, stop, tiles.height):
                grid = tiles.indices_in(Box(left, 0, right, tiles.height))
                length = columns_kernel.encode(grid, encoded, repeats, run_ends, out)
                pieces[left] = out[:length].tobytes()
        return pieces

    return reduce(or_, in_halves(encode, tiles.width, tiles.height))


def holds_tiles(data: memoryview, framed: Mask, tiles: Tiles, starts: Starts) -> bool:
    """Whether a section decodes to `tiles`. It goes in batches, so as not to need another grid.

    `starts` lets a second core begin in the middle. It is not trusted: the first must end there.
    """
    in_file = copy_of(tiles.palette)
    in_file["block"][in_file["block"] == MODDED] = AIR
    in_file["wall"][(in_file["wall"] == MODDED) & (in_file["modded_wall_byte"] == 0)] = NO_WALL
    flags, ends = framed.view(np.uint8), {**starts, 0: 0, tiles.width: len(data)}

    def holds(columns: tuple[int, int]) -> bool:
        palette = Palette(as_words(in_file[:0]))
        expected = np.empty(len(in_file), np.uint32)
        palette.indices_of(as_words(in_file), expected)
        is_renumbered = palette.size < len(in_file)  # A mod's block is the same as air in the file.
        offsets = np.zeros(tiles.width + 1, np.int64)
        offsets[columns[0]] = ends[columns[0]]
        for left, right in _batches(*columns, tiles.height):
            # A record that does not fit is not one of ours, and leaves the last offset short.
            shape = right - left, tiles.height
            found = fit_grid(np.empty(shape, np.uint16), len(in_file) + tiles.height)
            try:
                columns_kernel.decode(data, flags, palette, found, offsets[left:], 0)
            except IndexError:
                return False
            box = Box(left, 0, right, tiles.height)
            wanted = tiles.look_up(expected, box) if is_renumbered else tiles.indices_in(box)
            if not np.array_equal(found, wanted):
                return False
        return bool(offsets[columns[1]] == ends[columns[1]])

    middle = min(starts, key=lambda x: abs(2 * x - tiles.width))
    return all(on_both_cores(holds, pairwise(sorted({0, middle, tiles.width}))))


def _batches(start: int, stop: int, height: int) -> Iterator[tuple[int, int]]:
    return pairwise([*range(start, stop, max(1, _TILES_PER_BATCH // height)), stop])


def _refuse_what_the_format_lacks(tiles: Tiles, block_count: int, game: GameVersion) -> None:
    palette = tiles.palette
    as_read = palette[: tiles.stored.palette_size if tiles.stored else 0]
    foreign_walls = (palette["wall"] >= game.wall_count) & ~np.isin(
        palette["wall"], as_read["wall"]
    )
    before_1_4_4 = game.era < Era.V1_4_4
    lacking = {
        "block": palette["block"] >= block_count,
        "wall": foreign_walls,
        "shimmer": (palette["liquid"] == Liquid.SHIMMER) & before_1_4_4,
        "coatings": (palette["flags"] & COATINGS != 0) & before_1_4_4,
        "yellow wire": (palette["wires"] & Wire.YELLOW != 0) & (game.format < _YELLOW_WIRE_SINCE),
    }
    for kind, records in lacking.items():
        records[: len(as_read)] = False
        if records.any() and len(used := palette[records & (tiles.count() > 0)]):
            catalog = Block if kind == "block" else Wall if kind == "wall" else None
            name = catalog.name(int(used[0][kind])) if catalog else kind
            raise SaveError(
                f"A world of Terraria {game} cannot hold {name}. "
                "Open and save the world once in a newer game first."
            )
