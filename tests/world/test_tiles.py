from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from support import drawn, flat_world

import terravane
from terravane import AIR, Block, Box, InputError, Liquid, RefusedError, Tile, Wall
from terravane.world.area import dilate
from terravane.world.changes import Changes
from terravane.world.flood import flood, regions
from terravane.world.objects import object_box, object_cells
from terravane.world.records import Chest, Item
from terravane.world.tiles import Tiles


def test_tiles_cannot_be_written_to():
    tiles = flat_world().tiles
    for array in (tiles.block, tiles.wall, tiles.liquid, tiles.grid, tiles.palette):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = array[1]
    with pytest.raises(AttributeError):
        tiles.block = tiles.wall


def test_an_edit_makes_a_new_world():
    world = flat_world()
    edited = terravane.set_tiles(
        world, "10,100 to 19,104", block="air", wall="Wood Wall", liquid="honey"
    )
    assert edited.tiles.at(10, 100) == Tile(AIR, Wall.WOOD, liquid=Liquid.HONEY, liquid_amount=255)
    assert world.tiles.at(10, 100) == Tile(Block.STONE)
    changes = Changes(world.tiles, edited.tiles)
    assert (changes.count, changes.blocks, changes.walls) == (50, {(1, -1): 50}, {(0, 4): 50})


@given(arrays(bool, (8, 6)))
def test_editing_by_mask_is_what_numpy_would_do(mask):
    world = flat_world(8, 6, ground=3)
    edited = terravane.replace_tiles(world, mask, blocks={"stone": "Ebonstone"})
    expected = np.where(mask & (world.tiles.block == 1), 25, world.tiles.block)
    assert np.array_equal(edited.tiles.block, expected)


def test_a_swap_keeps_paint_and_slope_and_a_removal_takes_them():
    fancy = Tile(Block.STONE, block_paint=3, shape=2, wires=1, flags=2 | 4)
    world = drawn("s", {"s": fancy})
    swapped = terravane.replace_tiles(world, blocks={1: "pearlstone"})
    assert swapped.tiles.at(0, 0) == fancy._replace(block=Block.PEARLSTONE)
    assert terravane.set_tiles(world, block="air").tiles.at(0, 0) == Tile(wires=1)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"block": "torches"}, "needs frame_x"),
        ({"block": 5000}, "cannot be placed"),
        ({"wall": -1}, "cannot be placed"),
        ({"liquid": "milk"}, "no liquid"),
        ({"shape": 9}, "out of range"),
        ({"colour": 1}, "no field"),
    ],
)
def test_bad_edits_are_refused(fields, cause):
    with pytest.raises(InputError, match=cause):
        terravane.set_tiles(flat_world(), **fields)


def test_an_edit_that_would_lose_a_chests_items_is_refused():
    world = drawn(".cc .cc sss", {"c": Block.CONTAINERS, "s": Block.STONE})
    world = replace(world, chests=(Chest(1, 0, items=(Item(1),)),))
    with pytest.raises(RefusedError, match="chest at tile 2, 1"):
        terravane.set_tiles(world, Box(2, 1, 3, 3), block="air")


def test_many_edits_do_not_multiply_the_palette():
    world = terravane.demo_world()
    edited = world
    for paint in range(1, 9):
        edited = terravane.set_tiles(edited, Box.around(100 * paint, 800), block_paint=paint)
    assert len(edited.tiles.palette) <= len(world.tiles.palette) + 8


@given(arrays(bool, (9, 7)), st.integers(0, 5))
def test_dilating(mask, reach):
    xs, ys = np.indices(mask.shape)
    expected = np.zeros_like(mask)
    for x, y in zip(*np.nonzero(mask), strict=True):
        expected |= (abs(xs - x) <= reach) & (abs(ys - y) <= reach)
    assert np.array_equal(dilate(mask, reach), expected)


def test_floods():
    mask = np.array([[1, 1, 0, 0], [0, 1, 0, 1], [0, 0, 1, 1]], bool)
    before = mask.copy()
    assert [len(xs) for xs, _ in regions(mask)] == [3, 3]
    assert len(flood(mask, 0, 0, diagonal=True)[0]) == 6
    assert len(flood(mask, 0, 0, diagonal=True, limit=4)[0]) == 4
    assert len(flood(mask, 1, 0)[0]) == 0
    assert np.array_equal(mask, before)


def test_neighbouring_objects_in_consecutive_styles_are_told_apart():
    key = {
        letter: Tile(Block.CONTAINERS, frame_x=18 * (n % 4), frame_y=18 * (n // 4))
        for n, letter in enumerate("abcdefgh")
    }
    tiles = drawn("abcd efgh", key).tiles
    assert object_box(tiles, 1, 1) == Box(0, 0, 2, 2)
    assert object_box(tiles, 2, 0) == Box(2, 0, 4, 2)


def test_tiles_that_each_pick_their_own_look_are_still_one_object():
    frames = {
        "a": (72, 0),
        "b": (90, 0),
        "c": (72, 18),
        "d": (90, 18),
        "e": (36, 36),
        "f": (54, 36),
        "g": (36, 54),
        "h": (90, 54),
    }
    key = {letter: Tile(Block.SUNFLOWER, 0, *frame) for letter, frame in frames.items()}
    tiles = drawn("ab.. cdab efcd ghef ..gh", key).tiles
    assert object_box(tiles, 1, 3) == Box(0, 0, 2, 4)
    assert object_box(tiles, 2, 4) == Box(2, 1, 4, 5)


def test_a_tree_is_one_object_and_each_bamboo_stalk_another():
    tiles = drawn(".t.bb tt.bb .t.bb", {"t": Block.TREES, "b": Block.BAMBOO}).tiles
    assert len(object_cells(tiles, 1, 2)[0]) == 4
    assert object_cells(tiles, 3, 2)[0].tolist() == [3, 3, 3]


def test_a_long_list_of_tiles_each_gets_its_own_value():
    draft = Tiles.empty(400, 400).draft()
    xs, ys = np.indices((400, 400), np.int32).reshape(2, -1)
    draft.set_each(xs, ys, block=Block.STONE, block_paint=(xs + ys) % 30)
    tiles = draft.finish()
    assert (tiles.block == Block.STONE).all()
    assert (tiles.block_paint[xs, ys] == (xs + ys) % 30).all()
