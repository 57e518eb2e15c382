import pytest
from support import flat_world, needs_real_worlds, real_world

from terravane import Block, Box, Wall, set_tiles
from terravane.world.places import ground_row, ground_rows

FLAT = flat_world(400, 300, ground=200, world_surface=260.0)

OVERHEAD = {
    "Living Tree": [
        (Box(170, 130, 230, 185), {"block": Block.LEAF_BLOCK}),
        (Box(195, 150, 205, 250), {"block": Block.LIVING_WOOD}),
        (Box(198, 190, 202, 250), {"block": "air", "wall": Wall.LIVING_WOOD_UNSAFE}),
    ],
    "low island": [
        (Box(150, 150, 250, 175), {"block": Block.DIRT}),
        (Box(150, 175, 250, 185), {"block": Block.CLOUD}),
    ],
    "high island": [(Box(150, 100, 250, 140), {"block": Block.DIRT})],
    "low bridge": [(Box(0, 188, 400, 190), {"block": Block.STONE})],
    "house with a cellar": [
        (Box(180, 190, 220, 212), {"block": Block.WOOD_BLOCK}),
        (Box(181, 191, 219, 211), {"block": "air", "wall": Wall.WOOD}),
    ],
    "cave under a crust": [(Box(150, 204, 250, 220), {"block": "air", "wall": Wall.DIRT_UNSAFE})],
}


@pytest.mark.parametrize("name", OVERHEAD)
def test_the_ground_is_the_earth_itself(name):
    world = FLAT
    for box, fields in OVERHEAD[name]:
        world = set_tiles(world, box, **fields)
    assert {*ground_rows(world).tolist(), ground_row(world, 200)} == {200}


def test_a_hill_is_ground():
    hill = set_tiles(FLAT, Box(150, 170, 250, 200), block=Block.DIRT)
    assert ground_rows(hill, 149, 151).tolist() == [200, 170]


@needs_real_worlds
def test_no_real_crown_is_ground():
    world = real_world("v279-small-crimson-a.wld")
    xs, ys = world.tiles.find(world.tiles.palette["block"] == Block.LEAF_BLOCK)
    assert len(xs) > 1000
    assert (ys < ground_rows(world)[xs]).mean() > 0.99
