"""The simulation, on real worlds and against pairs of their saves."""

import pytest
from spread_accuracy import growth
from support import case, needs_real_worlds, real_world

import terravane
from terravane import Block, simulate_spread
from terravane.game.ids import tile_set


@needs_real_worlds
@pytest.mark.parametrize(
    "name", ["v155-small-corruption-hm-a.wld", "v279-small-corruption-a.post.wld"]
)
def test_a_real_world_ends_as_the_dryad_was_told(name):
    world = real_world(name)
    spread = simulate_spread(world, 10, random_seed=1, walls=True)
    ended = terravane.decode(terravane.encode(spread.world))
    assert spread.dryad[-1] == terravane.dryad(ended)
    assert spread.dryad[-1].sums["corruption"] > spread.dryad[0].sums["corruption"]
    solid = Block.having("solid")
    solid[tile_set("falling")] = False
    assert (solid[ended.tiles.block] == solid[world.tiles.block]).all()


@needs_real_worlds
@pytest.mark.parametrize(
    ("name", "days", "new_blocks", "share"),
    [
        ("spread-v279", 0.286, 3604, 0.97),
        ("spread-v194", 0.089, 258, 1.06),
        ("spread-v248", 1.041, 1049, 0.33),  # A miss, whose cause is not known.
    ],
)
def test_the_rate_against_two_saves_of_one_world(name, days, new_blocks, share):
    found = growth(case(f"{name}.earlier.wld"), case(f"{name}.later.wld"), runs=10)
    assert (round(found.days, 3), found.real) == (days, new_blocks)
    assert found.share == pytest.approx(share, rel=0.07)
