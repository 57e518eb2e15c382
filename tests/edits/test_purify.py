import numpy as np
import pytest
from support import cli, cli_json, drawn, flat_world, needs_real_worlds, real_names, real_world

import terravane
from terravane import AIR, Biome, Block, Box, Tile, find_pockets, purify
from terravane.biomes.pockets import infected_ids
from terravane.wld.blank import new_world
from terravane.world.tiles import Tiles


def test_only_infected_ids_change():
    key = {
        "e": Tile(25, 3, block_paint=4, shape=2, wires=3),
        "j": Tile(662, 194),
        "t": Block.CORRUPT_THORNS,
        "h": Block.GOLF_GRASS_HALLOWED,
        "m": Tile(Block.MUSHROOM_GRASS, 80),
        "w": Tile(Block.JUNGLE_THORNS, 305),  # A wall of the Corruption's look that players place.
    }
    tiles = purify(drawn("ejthmw", key)).tiles
    assert tiles.at(0, 0) == key["e"]._replace(block=1, wall=61)
    assert tiles.block[1:, 0].tolist() == [60, AIR, 477, 70, 69]
    assert tiles.wall[1:, 0].tolist() == [214, 0, 0, 80, 305]


@pytest.mark.parametrize(("format_", "stone_wall"), [(194, 61), (319, 349)])
def test_walls_by_depth_and_format(format_, stone_wall):
    empty = new_world(Tiles.empty(3, 2), format=format_, world_surface=1.0)
    world = drawn("gsc gsc", {"g": Tile(wall=69), "s": Tile(wall=28), "c": Tile(wall=201)}, empty)
    assert purify(world).tiles.wall.tolist() == [[63, 64], [stone_wall] * 2, [213, 213]]


@pytest.mark.parametrize("format_", [102, 194, 279, 329])
def test_natural_walls_stay_natural(format_):
    walls = range(1, terravane.GameVersion(format_).wall_count)
    key = {chr(0x100 + wall): Tile(wall=wall) for wall in walls}
    world = drawn("".join(key), key, new_world(Tiles.empty(len(key), 1), format=format_))
    changed = terravane.plan_purify(world).changes.walls
    is_house_wall = terravane.Wall.having("safe")
    assert len(changed) >= 6
    assert not any(is_house_wall[new] for _, new in changed)


@needs_real_worlds
def test_a_pylon_that_purifying_stops_is_named_and_can_be_spared():
    world = real_world("v248-small-crimson-hm-a.wld")
    plan = terravane.plan_purify(world, area="Hallow Pylon+100")
    assert [pylon.name for pylon in plan.consequences.pylons_stopped] == ["Hallow Pylon"]
    (remedy,) = (remedy for notice in plan.notices for remedy in notice.remedies)
    spared = terravane.plan_purify(world, area="Hallow Pylon+100", **dict(remedy.options))
    assert spared.changes.count
    assert not spared.consequences.pylons_stopped


def test_deathweed_that_loses_its_ground_is_reported():
    plan = terravane.plan_purify(
        drawn("hp ec", {"h": Tile(83, frame_x=54), "p": 24, "e": 25, "c": 23})
    )
    assert plan.uprooted == {83: 1}


def test_only_area_and_spare():
    world = drawn("ehc ehc", {"e": 25, "h": 117, "c": 203})
    assert purify(world, spare=Box(0, 0, 1, 2)).tiles.block[:, 0].tolist() == [25, 1, 1]
    assert purify(world, only="hallow").tiles.block[:, 0].tolist() == [25, 1, 203]
    assert purify(world, only="evil", area=Box(1, 0, 3, 1)).tiles.block.T.tolist() == [
        [25, 117, 1],
        [25, 117, 203],
    ]


def test_stale_plants_and_vines_from_outside_the_area_go():
    world = drawn("g. vp vd v.", {"g": 199, "v": 205, "p": 24, "d": 0})
    assert purify(world, area=Box(0, 1, 2, 3)).tiles.block.tolist() == [
        [199, AIR, AIR, AIR],
        [AIR, AIR, 0, AIR],
    ]


@needs_real_worlds
@pytest.mark.parametrize("name", real_names(lambda facts: facts["hardmode"]))
def test_real_worlds_end_up_pure(name):
    world = real_world(name)
    plan = terravane.plan_purify(world)
    assert terravane.dryad(plan.world, game="1.4.5").is_pure
    assert find_pockets(plan.world) == []
    before, after = (w.tiles.at_each(*plan.changes.cells) for w in (world, plan.world))
    for field in ("wires", "wall_paint", "liquid_amount"):
        assert np.array_equal(before[field], after[field])
    infected = set().union(*map(infected_ids, Biome))
    solid = Block.having("solid")
    assert all(old in infected or not solid[old] for old, _ in plan.changes.blocks)
    assert not {old for old, _ in plan.changes.blocks} & {21, 88, 467}


def test_the_last_of_a_biome_comes_with_a_warning():
    assert cli_json("purify", "demo", "--dry-run")["wiped_out"] == ["corruption"]
    assert "Souls of Night" in cli("purify", "demo", "--dry-run").output
    assert (
        cli_json("purify", "demo", "--dry-run", "--area", "1600,300 to 1650,350")["wiped_out"] == []
    )


def test_freezing_changes_one_byte_and_can_be_undone():
    world = flat_world()
    frozen = terravane.freeze(world)
    assert terravane.decode(terravane.encode(frozen)).frozen
    assert sum(a != b for a, b in zip(*map(terravane.encode, (world, frozen)), strict=True)) == 1
    assert terravane.encode(terravane.freeze(frozen, undo=True)) == terravane.encode(world)
    with pytest.raises(terravane.RefusedError, match="no switch"):
        terravane.freeze(flat_world(format=194))
