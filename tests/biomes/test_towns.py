from dataclasses import replace

import pytest
from support import flat_world, needs_real_worlds, real_world

import terravane
from terravane import Block, Box, biomes_at, set_tiles
from terravane.biomes.skyblock import is_thin_skyblock
from terravane.biomes.towns import HomesAndPylons, count_on
from terravane.world.records import EntityKind, TileEntity, TownNpc


def town(style=0, **header):
    """Two NPCs in a closed room whose inside is 1000..1009, 195..199, and a pylon beside it."""
    world = flat_world(2000, 600, ground=200, block=Block.DIRT, **header)
    world = set_tiles(world, Box(999, 194, 1011, 201), block="wood block")
    world = set_tiles(world, Box(1000, 195, 1010, 200), block="air")
    world = set_tiles(world, Box.around(1020, 196), block=597, frame_x=54 * style, frame_y=0)
    npcs = tuple(TownNpc(id_, "", 0, 0, False, 1005, 200) for id_ in (17, 18))
    return replace(world, npcs=npcs, entities=(TileEntity(EntityKind.PYLON, 0, 1020, 196),))


def with_blocks(world, block, count, left=980, top=210):
    world = set_tiles(world, Box(left, top, left + 10, top + count // 10), block=block)
    return set_tiles(
        world, Box(left, top + count // 10, left + count % 10, top + count // 10 + 1), block=block
    )


def judged(world, after):
    homes_and_pylons = HomesAndPylons(world, world.played_in())
    count = count_on(after.tiles)
    return bool(homes_and_pylons.is_lost(homes_and_pylons.homes[0], count)), bool(
        homes_and_pylons.works(world.pylons[0], count)
    )


def test_the_box_that_a_home_counts_in():
    assert HomesAndPylons(town(), town().played_in()).homes[0].evil.box == Box(955, 153, 1055, 245)
    assert HomesAndPylons(town(), town().played_in("1.4.5")).homes[0].evil.box == Box(
        954, 152, 1056, 246
    )


def test_fifty_evil_blocks_evict_and_so_stop_the_pylon():
    world = town()
    assert judged(world, with_blocks(world, "ebonstone", 49)) == (False, True)
    evil = with_blocks(world, "ebonstone", 50)
    assert judged(world, evil) == (True, False)
    assert judged(world, with_blocks(evil, "pearlstone", 1, left=1030)) == (False, True)
    assert judged(world, with_blocks(world, "CorruptJungleGrass", 200)) == (False, True)


def test_hallow_stops_a_forest_pylon_and_starts_its_own():
    for blocks, hallowed in ((124, False), (125, True)):
        assert judged(town(0), with_blocks(town(0), "pearlstone", blocks)) == (False, not hallowed)
        assert judged(town(2), with_blocks(town(2), "pearlstone", blocks)) == (False, hallowed)


def test_only_the_universal_pylon_needs_no_npcs():
    for style, works in ((0, False), (8, True)):
        world = replace(town(style), npcs=town().npcs[:1])
        assert judged(world, world) == (False, works)


def test_no_pylon_leads_into_the_temple_before_plantera():
    world = set_tiles(town(8, world_surface=150.0), wall=terravane.Wall.LIHZAHRD_BRICK_UNSAFE)
    assert judged(world, world) == (False, False)
    assert judged(world.with_header(downed_plantera=True), world) == (False, True)


def test_biomes_cancel_and_the_ocean_is_no_desert():
    world = with_blocks(town(), "ebonstone", 300)
    assert biomes_at(world, 1000, 200) == {"corruption"}
    assert biomes_at(with_blocks(world, "pearlstone", 1, left=1030), 1000, 200) == set()
    sandy = flat_world(2000, 600, ground=200, block=Block.SAND, rock_layer=300.0)
    assert (biomes_at(sandy, 1000, 200), biomes_at(sandy, 100, 200)) == ({"desert"}, set())


@pytest.mark.parametrize(
    ("infected_seed", "game", "needed"),
    [(True, "1.4.5", 540), (False, "1.4.5", 380), (True, "1.4.4", 380)],
)
def test_a_sunflower_counts_triple_in_a_world_that_began_infected(infected_seed, game, needed):
    world = town(format=319, infected_seed=infected_seed)
    world = set_tiles(world, Box(1030, 196, 1032, 200), block=Block.SUNFLOWER, frame_x=0, frame_y=0)
    for blocks, biomes in ((needed - 1, set()), (needed, {"corruption"})):
        evil = with_blocks(world, "CorruptJungleGrass", blocks, top=201)
        assert biomes_at(evil, 1020, 196, game=game) == biomes
        homes_and_pylons = HomesAndPylons(world, world.played_in(game))
        assert homes_and_pylons.works(world.pylons[0], count_on(evil.tiles)) == (not biomes)


@pytest.mark.parametrize(
    ("block", "biome", "style"), [(Block.SAND, "desert", 5), (Block.SNOW_BLOCK, "snow", 6)]
)
def test_a_thin_skyblock_needs_only_300_blocks_of_snow_or_sand(block, biome, style):
    for skyblock, thin, blocks, present in (
        (True, True, 300, True),
        (True, True, 299, False),
        (True, False, 300, False),
        (False, True, 300, False),
    ):
        world = town(style, format=319, skyblock=skyblock)
        if thin:
            world = set_tiles(world, Box(0, 201, 2000, 600), block="air")
        world = with_blocks(world, block, blocks)
        assert biomes_at(world, 1020, 196) == ({biome} if present else set())
        assert judged(world, world) == (False, present)


def test_a_skyblock_is_thin_by_the_blocks_forty_tiles_inside_its_edges():
    framed = flat_world(200, 200, ground=0, format=319, skyblock=True)
    framed = set_tiles(framed, Box(40, 40, 160, 160), block="air")
    tenth = set_tiles(framed, Box(40, 120, 140, 160), block="stone")
    one_less = set_tiles(tenth, Box.around(40, 159), block="air")
    game = framed.played_in()
    assert [is_thin_skyblock(w, game) for w in (framed, one_less, tenth)] == [True, True, False]
    assert not is_thin_skyblock(framed, framed.played_in("1.4.4"))


@needs_real_worlds
def test_a_played_worlds_homes_are_valid_and_its_pylons_work():
    world = real_world("v248-small-crimson-hm-a.wld")
    homes_and_pylons = HomesAndPylons(world, world.played_in())
    assert max(home.evil_now for home in homes_and_pylons.homes) < 50
    assert all(homes_and_pylons.works(pylon, count_on(world.tiles)) for pylon in world.pylons)


@needs_real_worlds
@pytest.mark.parametrize(
    ("name", "sums", "total", "says", "newer_total", "newer_says"),
    [
        (
            "v279-small-corruption-a.post",
            [114096, 278545, 17160],
            1293860,
            [9, 22, 1],
            1348318,
            [8, 21, 1],
        ),
        (
            "v279-small-crimson-hm-a",
            [83159, 16270, 171162],
            1222652,
            [7, 1, 14],
            1277106,
            [7, 1, 13],
        ),
        (
            "v279-medium-corruption-hm-a",
            [241506, 663244, 0],
            3900109,
            [6, 17, 0],
            3908541,
            [6, 17, 0],
        ),
    ],
)
def test_the_dryad(name, sums, total, says, newer_total, newer_says):
    world = real_world(f"{name}.wld")
    old, new = terravane.dryad(world), terravane.dryad(world, game="1.4.5")
    assert ([*old.sums.values()], old.total, [*old.percentages.values()]) == (sums, total, says)
    assert (new.total, [*new.percentages.values()]) == (newer_total, newer_says)


def test_one_vine_spoils_a_pure_world():
    assert terravane.dryad(flat_world()).mood == "completely pure"
    report = terravane.dryad(set_tiles(flat_world(), Box.around(5, 200), block="HallowedVines"))
    assert (report.hallow, report.is_pure) == (1, False)
