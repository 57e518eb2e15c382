"""The kernels' passes over a grid, against plain NumPy, whole and in halves."""

import weakref
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np
import pytest

from terravane import Block, Box, Tile, cores
from terravane.hardmode.stripe import ROWS_PER_STEP, StepSums
from terravane.world import tiles as tiles_module
from terravane.world.area import Area, CoarseArea
from terravane.world.tile import RECORD
from terravane.world.tiles import Tiles, changed_cells, differing_columns

PALETTE = np.array([Tile(block) for block in range(5)], RECORD)
WANTED = np.array([False, True, False, True, False])


@pytest.fixture(params=[0, 1 << 30], ids=["in halves", "whole"], autouse=True)
def _splitting(request, monkeypatch):
    monkeypatch.setattr(cores, "_WORTH_SPLITTING", request.param)
    monkeypatch.setattr(tiles_module, "_FOUND_AT_ONCE", 1)
    monkeypatch.setattr(tiles_module, "_SEARCHED_AT_ONCE", 1000)


def random_tiles(seed=0, kind=np.uint16):
    return Tiles(np.random.default_rng(seed).integers(5, size=(101, 150)).astype(kind), PALETTE)


@pytest.mark.parametrize("kind", [np.uint16, np.uint32])
def test_changed_cells_are_listed_column_by_column(kind):
    before = random_tiles()
    grid = before.grid.astype(kind)
    grid[[0, 0, 50, 100], [0, 64, 63, 149]] += 1
    grid[70] += 1
    after = Tiles(grid, PALETTE)
    for pair in ((before, after), (after, before)):
        assert np.array_equal(changed_cells(*pair), np.nonzero(before.grid != grid))


def test_density_goes_by_whole_squares():
    tiles = random_tiles()
    samples = WANTED[tiles.grid[:96:2, :144:2]].reshape(12, 4, 18, 4)
    assert np.array_equal(tiles.density(WANTED, 8, 2), samples.mean(axis=(1, 3)))


def test_a_coarse_area_is_its_squares_tile_by_tile():
    squares = np.random.default_rng(1).random((9, 13)) < 0.5
    coarse = CoarseArea(Area(Box(2, 1, 11, 14), squares), 8)
    tiles = random_tiles()
    mask = np.zeros(tiles.box.shape, bool)
    mask[16:88, 8:112] = squares.repeat(8, 0).repeat(8, 1)
    for box in (tiles.box, Box(3, 13, 61, 37), Box(0, 0, 5, 5)):
        assert np.array_equal(coarse.within(box).mask_over(box), mask[box.slices])
    assert np.array_equal(tiles.find_in(WANTED, coarse), np.nonzero(mask & WANTED[tiles.grid]))
    assert tiles.count_in(WANTED, coarse) == (mask & WANTED[tiles.grid]).sum()


@pytest.mark.parametrize("rough", [False, True])
def test_step_sums_add_up_what_lies_between_two_edges(rough):
    box = Box(10, 7, 60, 98)
    world = np.zeros((80, 100), np.int32)
    world[box.slices] = np.random.default_rng(2).integers(-3, 9, box.shape)
    sums = StepSums(world[box.slices], box, rough=rough)
    by_step = world[20:45].reshape(25, -1, ROWS_PER_STEP)[:, sums.steps]
    edges = [np.full((1, by_step.shape[1]), x, np.int32) for x in (20, 45)]
    assert sums.between(*edges) == (by_step[..., 2] if rough else by_step).sum()


@pytest.mark.parametrize("kind", [np.uint16, np.uint32])
def test_a_folded_edit_frees_its_grid_and_reads_as_before(kind):
    original = random_tiles()
    grid = original.grid.astype(kind)
    grid[3:9, 100] = 4 - grid[3:9, 100]
    edit, freed = Tiles(grid.copy(), PALETTE), []
    weakref.finalize(edit.grid, freed.append, True)
    edit.fold(original)
    assert (freed, edit.box, edit.height) == ([True], original.box, 150)
    assert "grid" not in vars(edit)
    assert np.array_equal(edit.grid, grid)
    assert (edit.grid.dtype, edit.grid.flags.writeable) == (kind, False)
    assert not hasattr(edit, "no_such_thing")


@pytest.mark.parametrize("seed", range(10))
def test_a_folded_draft_is_like_a_whole_one(seed):
    dice, original = np.random.default_rng(seed), random_tiles()
    width, height = original.box.shape
    whole, folded = original, original
    for _ in range(2):  # An edit of an edit too.
        before = whole, folded
        drafts = whole.draft(), folded.draft(folded=True)
        for count in dice.integers(0, 300, 3):
            xs, ys = (dice.integers(-2, size // 8, count, np.int32) for size in (width, height))
            walls = dice.integers(0, 3, count)
            for draft in drafts:
                draft.set_each(xs, ys, wall=walls)
        whole, folded = (draft.finish() for draft in drafts)
        for olds in (before, (original, original)):
            for compare in (changed_cells, differing_columns):
                assert np.array_equal(compare(olds[0], whole), compare(olds[1], folded))
        box = Box(*dice.integers(1, 9, 2), *dice.integers(9, 60, 2))
        assert np.array_equal(whole.indices_in(box), folded.indices_in(box))
        assert np.array_equal(whole.at_each(xs, ys), folded.at_each(xs, ys))
        assert whole.at(3, 4) == folded.at(3, 4)
        assert folded.folded
    assert np.array_equal(folded.draft().grid, whole.grid)
    assert np.array_equal(folded.grid, whole.grid)
    assert not folded.folded


def test_a_folded_draft_widens_with_its_palette():
    draft = Tiles.empty(300, 300).draft(folded=True)
    xs, ys = np.indices((300, 300), np.int32).reshape(2, -1)
    draft.set_each(xs, ys, block=Block.PLANTS, frame_x=xs, frame_y=ys)
    tiles = draft.finish()
    assert tiles.at(299, 298)[2:4] == (299, 298)
    assert np.array_equal(tiles.frame_y.ravel(), ys)


def test_two_threads_can_fold_one_edit(monkeypatch):
    original, edit, both = random_tiles(), random_tiles(1), Barrier(2, timeout=10)

    def indices_at(tiles, xs, ys):
        indices = tiles.grid[xs, ys]
        both.wait()
        return indices

    monkeypatch.setattr(Tiles, "indices_at", indices_at)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(edit.fold, [original, original]))
    assert np.array_equal(edit.grid, random_tiles(1).grid)
