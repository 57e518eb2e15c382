"""The kernels that work on whole squares, against plain models that work on tiles."""

from itertools import pairwise, product

import numpy as np
import pytest
from support import flat_world

from terravane import Area, Block, Box, cores
from terravane.defence.leaks import lines_kernel
from terravane.defence.leaks.cut_kernel import Network
from terravane.defence.reach import squares
from terravane.defence.reach.closure_kernel import Closure
from terravane.defence.reach.threat import Threat
from terravane.game.biomes import Biome
from terravane.spread.cells import LONGEST_VINE, THORN_ENVELOPE, Trait, to_strips
from terravane.spread.processes.ground_kernel import CellGrid, Process
from terravane.spread.processes.sand_kernel import Sandfall
from terravane.world.area import dilate
from terravane.world.tile import TileFlag

WIDTH, HEIGHT = 101, 122  # Neither is a whole number of squares.
COMMON = "DIRT DIRT MUD MUD STONE GRASS JUNGLE_GRASS SAND SAND SILT GOLF_GRASS GRAY_BRICK ROPE"
RARE = (
    "EBONSTONE CORRUPT_GRASS HALLOWED_GRASS CORRUPT_JUNGLE_GRASS PEARLSTONE CHLOROPHYTE SUNFLOWER "
    "CORRUPT_THORNS JUNGLE_THORNS CORRUPT_VINES HALLOWED_VINES VINES CACTUS STALACTITE"
)


def jumble(seed):
    dice = np.random.default_rng(seed)
    world = flat_world(WIDTH, HEIGHT, ground=HEIGHT, hardmode=True, world_surface=60.0)
    draft = world.tiles.draft()
    for name in [*dice.choice(COMMON.split(), 90 + 30 * seed), *RARE.split() * 2]:
        x, y, width, height = dice.integers(1, (WIDTH, HEIGHT, 9, 25 if "VINES" in name else 6))
        flags = TileFlag.ACTUATED if dice.random() < 0.05 else 0
        draft.set(Box(x, y, x + width, y + height), block=getattr(Block, name), flags=flags)
    return world.with_tiles(draft.finish())


def moved(mask, dx, dy):
    box = Box(0, 0, *mask.shape)
    return Area(box.moved(dx, dy), mask).mask_over(box)


def plain_closure(survey, ways, seeds, stops):
    """Applies every rule to the whole window, until none adds a tile."""

    def tiles(bits):
        return survey.unpack(np.broadcast_to(bits, survey.inner.shape), survey.window)

    takeable, creeps_upper, creeps_lower, upper, thorn_rows = map(tiles, ways[:5])
    grassy, muddy = tiles(survey[Trait.GRASS] | survey[Trait.SOIL]), tiles(survey[Trait.MUDDY])
    fragile, is_thorn, is_vine = (
        tiles(survey[t]) for t in (Trait.FRAGILE, Trait.THORN, Trait.VINE)
    )
    loose, leads_on = tiles(survey.loose), tiles(survey.inner & ~stops)
    lets_fall = loose | tiles(survey[Trait.OPEN] | survey.actuated)
    found = np.zeros((4, *loose.shape), np.bool_)
    reached, vines, thorns, falls = found
    reached |= tiles(seeds & survey.inner)
    count = 0
    while count < (count := found.sum()):
        active = reached & leads_on
        grass, growing = active & grassy, thorns & leads_on
        bare = grass & moved(fragile, 0, 1)
        reached |= (
            dilate(grass & upper, 1) & creeps_upper | dilate(grass & ~upper, 1) & creeps_lower
        )
        rooted = (grass if ways.infects else bare) & thorn_rows
        room = np.any([moved(rooted, dx, dy) for dx, dy in THORN_ENVELOPE], axis=0)
        thorns |= (dilate(growing, 1, 0) | dilate(growing, 1, 1)) & room & (fragile | loose)
        thorns |= moved(bare & thorn_rows, 0, -1)
        if ways.infects:
            reached |= dilate(active, 3) & takeable | moved(bare, 0, -1)
            reached |= dilate(growing & upper, 1) & creeps_upper
            thorns |= active & fragile & (takeable | is_thorn)
            anchors = grass | is_vine & (vines | active & ~takeable)
            vines |= moved(anchors, 0, 1) & is_vine
            tips = grass & (upper | muddy)
            for _ in range(LONGEST_VINE):
                tips = moved(tips, 0, 1) & fragile
                vines |= tips
            falls |= (active | moved(active & loose, 0, -1)) & loose
            for _ in range(10):
                falls |= moved(falls & leads_on, 0, 1) & lets_fall
        reached |= vines | thorns | falls
    return found


@pytest.mark.parametrize("seed", range(6))
def test_the_closure_is_that_of_the_plain_rules(seed, monkeypatch):
    monkeypatch.setattr(cores, "HAS_THREADS", bool(seed % 2))
    world = jumble(seed)
    survey = Threat(world, world.played_in(None)).survey(world.tiles)
    scattered = np.random.default_rng(seed).random((WIDTH, HEIGHT)) < 0.04 * (seed % 3)
    stops = survey.pack(Area(world.tiles.box, scattered))
    seeds = {biome: survey.sources(biome) for biome in (Biome.CORRUPTION, Biome.HALLOW)}
    found = survey.reach_each(seeds, stops)

    def is_plain(reached, ways, seeds):
        parts = reached.tiles, reached.vines, reached.thorns, reached.falls
        masks = [survey.unpack(part, survey.window) for part in parts]
        return (masks == plain_closure(survey, ways, seeds, stops)).all()

    for biome, reached in found.items():
        assert is_plain(reached, survey.ways(biome), seeds[biome])
    ways = survey.ways(Biome.CORRUPTION)._replace(takeable=survey.nothing, infects=False)
    grass = survey[Trait.GRASS]
    assert is_plain(Closure(survey, ways, grass, stops).grow(), ways, grass)
    evil = found[Biome.CORRUPTION]
    assert all(part.any() for part in (evil.vines, evil.thorns, evil.falls))


@pytest.mark.parametrize("seed", range(4))
def test_the_survey_and_the_simulation_agree_on_what_hangs(seed):
    world = jumble(seed)
    threat = Threat(world, world.played_in(["1.3.5", "1.4.4"][seed % 2]))
    rules, box, survey = threat.rules, world.tiles.box, threat.survey(world.tiles)
    cells = rules.kinds.cell_of_each(world.tiles.palette)
    ground = CellGrid(to_strips(world.tiles, cells, rules.kinds.OTHER_SOLID), HEIGHT, rules)
    sandfall = Sandfall(ground, Process(ground, 0, 0, 0))
    ground.start([sandfall])
    ground.stop()
    hanging = Area.of_cells(*sandfall.overhangs.tiles()).mask_over(box)
    loose = survey.unpack(survey.loose, box)
    assert hanging.any()
    assert (hanging <= loose).all()
    assert (loose & ~moved(loose, 0, -1) <= hanging).all()


def test_stamps_are_counted():
    window, around = Box(8, 4, 61, 47), Box(-9, -9, 11, 11)
    xs, ys = np.random.default_rng(0).integers(0, 60, (2, 15), np.int32)
    boxes = (Area.of_box(around.moved(x, y)) for x, y in zip(xs, ys, strict=True))
    counts = np.sum([box.mask_over(window) for box in boxes], axis=0)
    for times in (1, 3):
        bits = squares.stamped(xs, ys, around, window, times)
        assert (squares.unpack(bits, window, window) == (counts >= times)).all()


def test_squares_hold_any_mask():
    window, box = Box(8, 4, 61, 47), Box(11, 9, 58, 46)
    area = Area(box, np.random.default_rng(0).random(box.shape) < 0.1)
    bits = squares.pack(area, window)
    assert (squares.unpack(bits, window, box) == area.mask).all()
    assert (Area.of_cells(*squares.cells_of(bits, window)).mask_over(box) == area.mask).all()
    grown = squares.unpack(squares.with_neighbours(bits), window, window)
    assert (grown == area.grown(1, window).mask_over(window)).all()
    for part in (box, box.grown(9), box.moved(100, 0)):
        assert (squares.of_box(part, window) == squares.pack(Area.of_box(part), window)).all()


def test_any_number_of_sets_is_sorted_out_of_a_window():
    tiles, window = jumble(0).tiles, Box(8, 4, WIDTH, HEIGHT - 1)
    choices = np.random.default_rng(0).random((21, len(tiles.palette))) < 0.4
    choices[3] = False
    for chosen, bits in zip(choices, squares.of_records(tiles, window, choices), strict=True):
        assert (bits == squares.pack(Area(window, tiles.look_up(chosen, window)), window)).all()


def plain_bridges(ground):
    ground = np.pad(ground, 70)
    barred = dilate(ground, 1, 0)
    for x, first in np.argwhere(barred & ~moved(barred, 0, 1)).tolist():
        end = first + barred[x, first:].argmin()
        clear = []
        for rows in (range(end, first + 60), range(first - 1, first - 60, -1)):
            clear += rows[: np.append(barred[x, rows], True).argmax()]
        flanks = ground[x - 2, clear].sum(), ground[x + 2, clear].sum()
        if end - first <= 8 and min(flanks) >= 3 and sum(flanks) >= 18:
            layers = ground[x - 1 : x + 2, first:end]
            along = first - 70, first - 70 + layers[1].argmax()
            yield [x - 70, *along, sum(flanks), layers.any(axis=1).all()]


@pytest.mark.parametrize("turned", [False, True])
def test_bridges_are_those_that_a_walk_along_each_line_finds(turned):
    dice = np.random.default_rng(0)
    ground = dice.random((90, 203)) < 0.8
    for x in range(2, 85, 6):
        ground[x : x + 3] = dice.random((3, 203)) < x / 1000
    tiles = ground.T if turned else ground
    box = Box(0, 0, *tiles.shape)
    expected = list(plain_bridges(ground))
    assert len(expected) > 50
    assert lines_kernel.bridges(squares.pack(Area(box, tiles), box), turned).tolist() == expected


def plain_near_side(tiles, widths, start, end):
    """Fills shortest paths until there is none, and returns the squares that are still reached."""
    room = {square: {} for square in np.ndindex(widths.shape)}
    for a, b in product(np.argwhere(tiles).tolist(), repeat=2):
        if max(abs(a[0] - b[0]), abs(a[1] - b[1])) <= 3:
            here, there = (a[0] // 4, a[1] // 4), (b[0] // 4, b[1] // 4)
            room[here][there] = min(widths[here], widths[there])
    while True:
        paths, queue = {start: [start]}, [start]
        for here in queue:
            for there in [
                there for there, left in room[here].items() if left and there not in paths
            ]:
                paths[there] = [*paths[here], there]
                queue.append(there)
        if end not in paths:
            return set(paths)
        for here, there in pairwise(paths[end]):
            room[here][there] -= 1
            room[there][here] += 1


@pytest.mark.parametrize("seed", range(8))
def test_the_cut_is_the_narrowest_and_of_those_the_nearest(seed):
    dice, box = np.random.default_rng(seed), Box(0, 0, 56, 32)
    tiles = np.pad(dice.random((48, 24)) < 0.16, 4)
    tiles[8:12, 12:16] = tiles[44:48, 12:16] = True
    widths = dice.integers(1, 9, (14, 8), np.int16)
    starts, ends = np.zeros((2, 14, 8), np.bool_)
    starts[2, 3] = ends[11, 3] = True
    widths[:4] = widths[10:] = 30
    network = Network(squares.pack(Area(box, tiles), box), 3)
    found = np.argwhere(network.near_side(starts, ends, widths, 10**6)).tolist()
    assert set(map(tuple, found)) == plain_near_side(tiles, widths, (2, 3), (11, 3))
