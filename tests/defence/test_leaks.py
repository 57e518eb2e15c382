"""Leaks: the widths that barriers need, where a flaw is shown, and that sealed means sealed."""

from dataclasses import replace

import numpy as np
import pytest
from support import case, cli, cli_json, flat_world, needs_real_worlds, real_world

import terravane
from terravane import AIR, Area, Block, Box, find_leaks, set_tiles, simulate_spread
from terravane.defence.leaks.crossings import LeakReason
from terravane.world.records import Mods, TownNpc
from terravane.world.tile import TileFlag

SURFACE = 90
EAST = Box(130, 0, 200, 220)


def painted(*strokes, ground=50, **header):
    world = flat_world(
        200, 220, ground=ground, **{"hardmode": True, "world_surface": float(SURFACE), **header}
    )
    draft = world.tiles.draft()
    for box, block in strokes:
        draft.set(Box(*box), block=block)
    return world.with_tiles(draft.finish())


def stays_clean(world, area, days=30, random_seed=1):
    arrival = simulate_spread(world, days, random_seed=random_seed).arrival
    return not (arrival[area.box.slices][area.mask] >= 0).any()


def shaft(width, *strokes, source=Block.EBONSTONE):
    """Stone, with infection in the west and a shaft from column 100 on."""
    infection = (20, 50, 30, 200), source
    return painted(infection, ((100, 0, 100 + width, 220), AIR), *strokes)


def ledges(width, row, west, east):
    """A shaft with a cave on each side, whose floors are of these blocks."""
    cave = (80, row - 14, 125, row), AIR
    floors = ((80, row, 100, row + 1), west), ((100 + width, row, 125, row + 1), east)
    return shaft(width, cave, *floors)


def under(gap, row, source):
    """A row of infection, a gap from `row` down, and the stone under that."""
    world = painted(((0, row - 1, 200, row), source), ((0, row, 200, row + gap), AIR))
    return world, Box(0, row + gap, 200, 220)


def over(gap, row, source):
    floor = (0, row + gap, 200, row + gap + 1), source
    return painted(((0, row, 200, row + gap), AIR), floor), Box(0, 0, 200, row)


GRASSY = (0, 50, 100, 51), Block.GRASS
JUNGLE = Block.JUNGLE_GRASS
# For a gap of n tiles: the world, and the area beyond the gap.
GAPS = {
    "shaft": lambda n: (shaft(n), EAST),
    "wall": lambda n: (shaft(n, ((100, 0, 100 + n, 220), Block.WOOD_BLOCK)), EAST),
    "beside hallowed grass": lambda n: (shaft(n, GRASSY, source=Block.PEARLSTONE), EAST),
    "beside evil grass": lambda n: (shaft(n, GRASSY), EAST),
    "jungle on one side": lambda n: (ledges(n, 150, JUNGLE, Block.STONE), EAST),
    "jungle on both": lambda n: (ledges(n, 150, JUNGLE, JUNGLE), EAST),
    "under stone": lambda n: under(n, 60, Block.EBONSTONE),
    "under grass": lambda n: under(n, 60, Block.HALLOWED_GRASS),
    "under deep jungle": lambda n: under(n, 150, Block.CORRUPT_JUNGLE_GRASS),
    "over deep grass": lambda n: over(n, 150, Block.CRIMSON_GRASS),
    "over evil grass": lambda n: over(n, 60, Block.CRIMSON_GRASS),
}


@pytest.mark.parametrize(
    ("gap", "needed", "reason"),
    [
        ("shaft", 3, LeakReason.GAP_OF_TWO),
        ("wall", 3, LeakReason.GAP_OF_TWO),
        ("beside hallowed grass", 3, LeakReason.GAP_OF_TWO),
        ("beside evil grass", 7, LeakReason.THORN),
        ("jungle on one side", 7, LeakReason.JUNGLE_THORN),
        ("jungle on both", 11, LeakReason.JUNGLE_THORN),
        ("under stone", 3, LeakReason.GAP_OF_TWO),
        ("under grass", 13, LeakReason.VINE),
        ("under deep jungle", 13, LeakReason.VINE),
        ("over deep grass", 4, LeakReason.PLANT),
        ("over evil grass", 9, LeakReason.THORN),
    ],
)
def test_a_barrier_needs_its_width(gap, needed, reason):
    tight = find_leaks(*GAPS[gap](needed))
    assert tight.sealed
    assert stays_clean(tight.world, tight.area, days=10)
    assert [leak.reason for leak in find_leaks(*GAPS[gap](needed - 1)).leaks] == [reason]


RING = [((40, 100, 160, 190), Block.GRAY_BRICK), ((43, 103, 157, 187), Block.STONE)]
SPECK = (12, 60, 13, 61), Block.CRIMSTONE
MIDDLE = Box(90, 135, 110, 155)


@pytest.mark.parametrize(
    ("flaw", "block", "reason"),
    [
        ((40, 120, 43, 121), Block.STONE, LeakReason.BRIDGE),
        ((157, 170, 158, 171), Block.STONE, LeakReason.GAP_OF_TWO),
        ((70, 188, 71, 189), Block.SAND, LeakReason.GAP_OF_ONE),
    ],
)
def test_one_flaw_is_shown_where_it_is_however_far_from_the_area(flaw, block, reason):
    assert find_leaks(painted(*RING, SPECK), MIDDLE).sealed
    world = painted(*RING, SPECK, (flaw, block))
    (leak,) = find_leaks(world, MIDDLE).leaks
    assert (leak.reason, leak.biome) == (reason, "crimson")
    assert Box(*flaw).grown(3).holds(leak.x, leak.y)
    assert not stays_clean(world, Area.of_box(MIDDLE), days=60)
    assert find_leaks(set_tiles(world, leak.tiles, block="Wood"), MIDDLE).sealed


def test_areas_far_apart_each_have_their_flaw_shown():
    world = flat_world(1200, 220, ground=50, hardmode=True)
    draft = world.tiles.draft()
    for dx in (0, 900):
        for box, block in (*RING, SPECK, ((40, 120, 43, 121), Block.STONE)):
            draft.set(Box(*box).moved(dx, 0), block=block)
    leaks = find_leaks(world.with_tiles(draft.finish()), [MIDDLE, MIDDLE.moved(900, 0)]).leaks
    assert [(leak.x, leak.y) for leak in leaks] == [(41, 120), (941, 120)]


def test_mushroom_grass_is_a_barrier_at_any_depth():
    assert find_leaks(shaft(3, ((100, 50, 103, 220), Block.MUSHROOM_GRASS)), EAST).sealed


def test_bare_mud_in_a_shaft_is_named():
    (leak,) = find_leaks(shaft(3, ((101, 150, 102, 151), Block.MUD)), EAST).leaks
    assert (leak.reason, leak.x, leak.y) == (LeakReason.MUD, 101, 150)


def test_deep_dirt_is_a_barrier_until_it_is_laid_bare():
    dirt = ((100, 0, 120, 220), Block.GRAY_BRICK), ((95, 140, 125, 160), Block.DIRT)
    grass = (94, 149, 95, 150), Block.CORRUPT_GRASS
    assert find_leaks(shaft(3, *dirt, grass), EAST).sealed
    world = shaft(3, *dirt, grass, ((95, 150, 125, 151), AIR))
    assert not find_leaks(world, EAST).sealed
    assert not stays_clean(world, Area.of_box(EAST))


@pytest.mark.parametrize(
    ("guard", "holds_the_hallow"), [(Block.SUNFLOWER, True), (Block.CHLOROPHYTE_BRICK, False)]
)
def test_sunflowers_and_chlorophyte_guard_a_gap(guard, holds_the_hallow):
    line = (100, 0, 101, 220), guard
    assert find_leaks(shaft(1, line), EAST).sealed
    assert find_leaks(shaft(1, line, source=Block.PEARLSTONE), EAST).sealed == holds_the_hallow


BELOW = Box(0, 180, 200, 220)


def overhang(*strokes):
    """One block of sand under the Ebonstone, and a long way down to clean stone."""
    gap = ((0, 59, 200, 60), Block.EBONSTONE), ((0, 60, 200, 180), AIR)
    return painted(*gap, ((100, 60, 101, 61), Block.SAND), *strokes)


def column(top, *blocks):
    return [((100, row, 101, row + 1), block) for row, block in enumerate(blocks, top)]


def test_sand_falls_across_any_gap_and_is_shown_where_it_hangs():
    world = overhang()
    (leak,) = find_leaks(world, BELOW).leaks
    assert (leak.reason, leak.x, leak.y) == (LeakReason.SAND, 100, 61)
    assert not stays_clean(world, Area.of_box(BELOW))
    assert find_leaks(set_tiles(world, leak.tiles, block="Wood"), BELOW).sealed


@pytest.mark.parametrize(
    ("strokes", "holds"),
    [
        (column(61, Block.GRAY_BRICK), True),
        (column(61, Block.PLATFORMS), True),
        (column(61, Block.ROPE, Block.ROPE), True),
        (column(61, Block.ROPE), False),
        (column(61, Block.STALACTITE, Block.STALACTITE), False),
        (column(61, Block.SLUSH), False),
        (column(60, Block.SILT), True),
        (column(60, Block.CACTUS, Block.SAND), True),
        (column(60, Block.CONTAINERS, Block.SAND, Block.SAND), False),
        (column(100, Block.GRAY_BRICK), True),
        (column(100, Block.SILT), False),
        (column(177, Block.GRAY_BRICK), True),
        (column(178, Block.GRAY_BRICK), False),
    ],
)
def test_what_holds_sand_up(strokes, holds):
    world = overhang(*strokes)
    assert find_leaks(world, BELOW).sealed == holds
    # Sand that is shaken loose before it turns falls clean, so a leak need not show in every run.
    assert all(stays_clean(world, Area.of_box(BELOW), random_seed=n) for n in range(8)) == holds


def test_an_actuated_block_holds_no_sand():
    world = overhang(*column(61, Block.GRAY_BRICK))
    world = set_tiles(world, Box.around(100, 61), flags=TileFlag.ACTUATED)
    assert not find_leaks(world, BELOW).sealed
    assert not stays_clean(world, Area.of_box(BELOW))


def test_sand_that_no_infection_reaches_stays_up():
    assert find_leaks(overhang(*column(60, AIR, AIR, AIR, Block.SAND)), BELOW).sealed


@pytest.mark.parametrize(
    ("lawn", "source", "holds"),
    [
        (Block.GOLF_GRASS, Block.HALLOWED_GRASS, False),
        (Block.GRASS, Block.HALLOWED_GRASS, True),
        (Block.GOLF_GRASS, Block.CORRUPT_GRASS, True),
    ],
)
def test_only_the_hallow_on_mowed_grass_passes_under_a_sunflower(lawn, source, holds):
    world = painted(
        ((0, 50, 200, 220), Block.GRAY_BRICK),
        ((90, 50, 150, 51), lawn),
        ((85, 50, 90, 51), source),
        ((110, 46, 112, 50), Block.SUNFLOWER),
        ((112, 46, 118, 50), Block.SUNFLOWER),  # Wider than thorns grow.
    )
    assert find_leaks(world, EAST).sealed == holds
    assert stays_clean(world, Area.of_box(EAST)) == holds


@needs_real_worlds
@pytest.mark.parametrize(
    ("name", "area", "reason"),
    [
        ("falling-sand.wld", "280,402 to 320,420", LeakReason.SAND),
        ("mowed-lawn.wld", "310,140 to 330,155", LeakReason.BRIDGE),
    ],
)
def test_what_only_looks_sealed(name, area, reason):
    inspection = find_leaks(case(name), area)
    assert [leak.reason for leak in inspection.leaks] == [reason]
    assert not stays_clean(inspection.world, inspection.area)
    walled = terravane.quarantine(case(name), area)
    assert find_leaks(walled, area).sealed
    assert stays_clean(walled, inspection.area)


def test_without_a_barrier_there_is_one_plain_answer():
    (leak,) = find_leaks(painted(SPECK), MIDDLE).leaks
    assert leak.reason is LeakReason.OPEN


def test_infection_inside_is_told_apart_from_the_barrier():
    world = painted(*RING, SPECK, ((100, 140, 102, 141), Block.PEARLSTONE))
    (leak,) = find_leaks(world, MIDDLE).leaks
    assert (leak.reason, leak.biome, leak.tiles.size) == (LeakReason.INSIDE, "hallow", 2)


def test_a_frozen_world_is_judged_as_if_it_were_not():
    assert not find_leaks(terravane.freeze(shaft(2)), EAST).sealed


def test_mods_and_old_altars_limit_the_answer():
    assert not find_leaks(shaft(3), EAST).limits
    assert "mods" in find_leaks(replace(shaft(3), mods=Mods((), True, b"")), EAST).limits[0]
    assert "altar" in find_leaks(shaft(3), EAST, game="1.4.3").limits[0]


def test_a_sealed_home_can_still_be_too_close_to_the_evil():
    def limits(x):
        world = replace(shaft(3), npcs=(TownNpc(22, "Andrew", 0, 0, False, x, 50),))
        return find_leaks(world, EAST).limits

    assert "the Guide loses a home" in limits(140)[0]
    assert not limits(150)


def test_before_hardmode_the_v_is_the_source():
    world = flat_world(4200, 1200, ground=300)
    corner = find_leaks(world, Box(60, 900, 100, 940))
    assert {leak.reason for leak in corner.leaks} == {LeakReason.OPEN}
    struck = terravane.start_hardmode(world, random_seed=1).tiles.block == Block.PEARLSTONE
    x = int(np.flatnonzero(struck[:, 600]).mean())
    in_its_way = find_leaks(world, Box.around(x, 600, 10))
    assert in_its_way.leaks[0].reason is LeakReason.V
    assert in_its_way.chance_of_the_v > 0.1


def test_sunflowers_in_the_way_of_the_v_are_not_counted_on():
    world = flat_world(4200, 1200, ground=300)
    struck = terravane.start_hardmode(world, random_seed=1).tiles.block == Block.EBONSTONE
    for x, doomed in ((int(np.flatnonzero(struck[:, 300]).mean()), True), (100, False)):
        flower = Box(x, 296, x + 2, 300)
        planted = set_tiles(world, flower, block=Block.SUNFLOWER, frame_x=0, frame_y=0)
        assert find_leaks(planted, Box(x, 300, x + 2, 302)).needs_a_barrier() == doomed


def jumble(seed, **header):
    """Blobs of everything that takes part, sparse enough that some of it is cut off."""
    dice = np.random.default_rng(seed)
    ground = "DIRT DIRT MUD MUD STONE GRASS JUNGLE_GRASS SAND GOLF_GRASS GRAY_BRICK"
    rare = "EBONSTONE CRIMSON_GRASS HALLOWED_GRASS CORRUPT_JUNGLE_GRASS PEARLSTONE CHLOROPHYTE"
    strokes = []
    for name in [*dice.choice(ground.split(), 330), *rare.split()]:
        x, y, width, height = dice.integers((8, 8, 1, 1), (190, 205, 9, 6)).tolist()
        strokes.append(((x, y, x + width, y + height), getattr(Block, name)))
    return painted(*strokes, ground=220, rock_layer=120.0, **header)


@pytest.mark.parametrize("game", ["1.4.3", "1.4.4", "1.4.5"])
@pytest.mark.parametrize("seed", range(6))
def test_the_simulation_never_gets_further_than_leaks_allows(seed, game):
    world = jumble(seed, remix=seed == 5)
    far_corner = Box(0, 0, 1, 1)
    allowed = find_leaks(world, far_corner, game=game).exposed(world.tiles.box).mask
    arrival = simulate_spread(world, 25, game=game, random_seed=seed).arrival
    assert (arrival > 0).sum() > 10
    assert not ((arrival > 0) & ~allowed).any()
    assert (Block.having("solid")[world.tiles.block] & ~allowed).sum() > 300


def test_the_command_exits_with_3_and_says_where(tmp_path):
    terravane.save(shaft(3), "tight.wld")
    terravane.save(shaft(3, ((100, 150, 103, 151), Block.STONE)), "bridged.wld")
    area = "--protect", "130, 0 to 199, 219"
    assert cli("leaks", "tight.wld", *area).output.startswith("Sealed")
    data = cli_json("leaks", "bridged.wld", *area, "--map", "leaks.png", status=3)
    assert data["sealed"] is False
    assert [(leak["x"], leak["y"], leak["biome"]) for leak in data["leaks"]] == [
        (101, 150, "corruption")
    ]
    assert (tmp_path / "leaks.png").exists()
    words = cli("leaks", "bridged.wld", *area, status=3).output
    assert "(tile 101, 150)" in words
    assert "Fix:" in words


@needs_real_worlds
def test_a_players_own_shafts_hold():
    world = real_world("v248-small-crimson-hm-a.wld")
    inspection = find_leaks(world, "spawn")
    assert inspection.sealed
    allowed = inspection.exposed(world.tiles.box).mask
    assert not ((simulate_spread(world, 300, random_seed=1).arrival > 0) & ~allowed).any()


@needs_real_worlds
def test_chlorophyte_that_has_still_to_grow_is_allowed_for():
    world = real_world("v279-small-corruption-d.wld")
    allowed = find_leaks(world, Box(0, 0, 1, 1)).exposed(world.tiles.box).mask
    arrival = simulate_spread(world, 150, hardmode=True, random_seed=2).arrival
    assert not ((arrival > 0) & ~allowed).any()
