import hashlib

import numpy as np
import pytest
from support import cli

import terravane
from terravane import AIR, Block, Box
from terravane.world.flood import flood
from terravane.world.objects import object_box
from terravane.world.places import REGIONS, housed_npcs, region, towns
from terravane.world.tile import is_solid


@pytest.fixture(scope="module")
def demo():
    return terravane.demo_world()


def cells(world, block):
    return world.tiles.find(world.tiles.palette["block"] == block)


def test_is_the_same_on_every_computer(demo):
    assert hashlib.sha256(terravane.encode(demo)).hexdigest()[:16] == "9c0ca2e94f33463f"


def test_saves_and_loads(demo, tmp_path):
    terravane.save(demo, tmp_path / "demo.wld")
    loaded = terravane.load(tmp_path / "demo.wld")
    assert (loaded.format, loaded.size_name, loaded.hardmode) == (279, "small", False)
    assert (loaded.chests, loaded.signs, loaded.npcs) == (demo.chests, demo.signs, demo.npcs)
    for field in ("block", "wall", "frame_x", "frame_y", "liquid"):
        assert np.array_equal(getattr(loaded.tiles, field), getattr(demo.tiles, field))


def test_has_the_big_biomes(demo):
    assert all(region(demo, name).size > 100_000 for name in REGIONS)
    for block in (Block.EBONSTONE, Block.BLUE_DUNGEON_BRICK, Block.ASH, Block.CLOUD):
        assert len(cells(demo, block)[0]) > 1000


def test_each_town_has_a_pylon(demo):
    assert [pylon.kind for pylon in demo.pylons] == ["Snow", "Forest", "Desert", "Jungle"]
    for town, pylon in zip(towns(demo), demo.pylons, strict=True):
        assert len(town.npcs) >= 2
        assert town.box.grown(10).holds(pylon.x, pylon.y)


def test_homes_are_enclosed_and_furnished(demo):
    palette = demo.tiles.palette
    passable = ~is_solid(palette) & (palette["block"] != Block.PLATFORMS)
    for npc in housed_npcs(demo):
        box = Box.around(npc.home_x, npc.home_y - 1, 30)
        xs, ys = flood(demo.tiles.look_up(passable, box), 30, 30)
        room = demo.tiles.at_each(xs + box.left, ys + box.top)
        assert 60 <= len(room) <= 750
        assert room["wall"].all()
        assert {Block.TABLES, Block.CHAIRS, Block.TORCHES} <= set(room["block"].tolist())


def test_chests_and_signs_stand_whole_on_the_ground(demo):
    for thing in (*demo.chests, *demo.signs):
        box = object_box(demo.tiles, thing.x, thing.y)
        assert box == (thing.x, thing.y, thing.x + 2, thing.y + 2)
        floor = Box(box.left, box.bottom, box.right, box.bottom + 1)
        assert demo.tiles.look_up(is_solid(demo.tiles.palette), floor).all()


@pytest.mark.parametrize(
    ("block", "dy", "anchors"),
    [
        (Block.PLANTS, 1, {Block.GRASS}),
        (Block.CORRUPT_PLANTS, 1, {Block.CORRUPT_GRASS}),
        (Block.VINES, -1, {Block.GRASS, Block.VINES}),
        (Block.JUNGLE_VINES, -1, {Block.JUNGLE_GRASS, Block.JUNGLE_VINES}),
        (Block.CACTUS, 1, {Block.SAND, Block.CACTUS}),
    ],
)
def test_plants_grow_on_their_own_ground(demo, block, dy, anchors):
    xs, ys = cells(demo, block)
    assert set(demo.tiles.at_each(xs, ys + dy)["block"].tolist()) == anchors


def test_no_sand_is_about_to_fall(demo):
    xs, ys = cells(demo, Block.SAND)
    assert AIR not in demo.tiles.at_each(xs, ys + 1)["block"]


def test_commands_know_it_by_name(tmp_path):
    cli("map", "demo", "-o", tmp_path / "demo.png")
    assert (tmp_path / "demo.png").read_bytes().startswith(b"\x89PNG")
