from support import flat_world

from terravane import Block, Box, find_pockets, infected_mask, set_tiles


def spotted(*spots):
    world = flat_world(spawn_x=200, spawn_y=100)
    for box, block in spots:
        world = set_tiles(world, box, block=block, wall=3)
    return world


def test_largest_first_and_then_nearest():
    world = spotted(
        (Box.around(300, 100), 492), (Box(10, 200, 14, 203), 25), (Box.around(190, 99), 352)
    )
    found = [(p.biome, p.x, p.y, p.size, p.dryad_counts_it) for p in find_pockets(world)]
    assert found == [
        ("corruption", 11, 201, 12, True),
        ("crimson", 190, 99, 1, True),
        ("hallow", 300, 100, 1, False),
    ]


def test_pockets_are_listed_however_much_is_infected():
    world = spotted((Box(0, 200, 100, 260), Block.EBONSTONE), (Box.around(300, 150), 25))
    assert [pocket.size for pocket in find_pockets(world)] == [6000, 1]
    assert find_pockets(world, most=5000) == []


def test_the_mask_of_infected_tiles():
    world = spotted((Box(0, 200, 3, 202), Block.EBONSTONE), (Box.around(9, 99), 115))
    assert (infected_mask(world).sum(), infected_mask(world, "hallow").sum()) == (7, 1)
    assert infected_mask(world)[9, 99]
