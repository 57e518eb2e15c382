"""Building an Aether: the game's shape, and no harm done."""

from collections import Counter
from dataclasses import replace

import aether_accuracy
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import (
    changed_in,
    cli,
    cli_json,
    drawn,
    flat_world,
    needs_real_worlds,
    real_names,
    real_world,
    without_mods_land,
)

import terravane
from terravane import (
    AIR,
    MODDED,
    Block,
    Box,
    Liquid,
    RefusedError,
    Tile,
    Wall,
    add_aether,
    find_aether,
    plan_aether,
    set_tiles,
)
from terravane.aether.finding.sites import Search
from terravane.game.ids import tile_set
from terravane.game.random_kernel import GameRandom
from terravane.world.objects import object_cells
from terravane.world.records import Chest, Item, Mods, Sign
from terravane.world.tile import is_solid

X, Y = CENTER = 3850, 600
ROCK = flat_world(4200, 1200, ground=300, seed="7", dungeon_x=600)
FIRST = next(Search.of(ROCK).sites(GameRandom(7)))
# Written out here, so that the test does not share a mistake with the product's lists.
CRAFTED_NAMES = """
    WoodBlock GrayBrick Glass Platforms Torches Rope ClosedDoor Tables Chairs Beds Containers
    Containers2 Dressers Signs Tombstones MinecartTrack PressurePlates Traps Statues Heart LifeFruit
    DemonAltar ShadowOrbs Larva LihzahrdBrick Boulder Modded
"""
CRAFTED = [Block.id(name) for name in CRAFTED_NAMES.split()]


def with_chest(world, x, y, name=""):
    key = {str(2 * j + i): Tile(Block.CONTAINERS, 0, 18 * i, 18 * j) for i, j in np.ndindex(2, 2)}
    world = drawn("01 23", key, world, at=(x, y))
    return replace(world, chests=(*world.chests, Chest(x, y, name, (Item(29),))))


def modded(world, box):
    draft = world.tiles.draft()
    draft.set(box, block=MODDED)
    return world.with_tiles(draft.finish())


def assert_harmless(world, plan):
    before, after = world.tiles, plan.world.tiles
    xs, ys = plan.changes.cells
    old, new = before.at_each(xs, ys), after.at_each(xs, ys)
    assert not np.isin(old["block"], CRAFTED).any()
    assert not (old["block_paint"] | old["wall_paint"] | old["flags"]).any()
    assert (old["wires"] == new["wires"]).all()
    rewalled = old["wall"][old["wall"] != new["wall"]]
    assert not (Wall.having("safe")[rewalled] | (rewalled == MODDED)).any()
    for field in ("chests", "signs", "entities", "npcs", "header"):
        assert getattr(plan.world, field) == getattr(world, field)

    held = (is_solid(old) | np.isin(old["block"], tile_set("trees"))) & (
        old["block"] != new["block"]
    )
    for dx, dy in ((0, -1), (0, 1), (-1, 0), (1, 0)):  # Nothing crafted has lost its hold.
        beside = before.at_each(xs + dx, ys + dy)["block"]
        assert not (np.isin(beside, CRAFTED) & held).any()
    opened = is_solid(old) & ~is_solid(new)
    assert not np.isin(after.at_each(xs, ys - 1)["block"][opened], tile_set("falling")).any()
    assert not np.isin(after.at_each(xs, ys - 1)["block"][opened], [Block.POTS, Block.TREES]).any()
    assert not (after.at_each(xs, ys + 1)["block"][opened] == Block.JUNGLE_VINES).any()

    gone = Block.having("frame_important")[old["block"]] & (old["block"] != new["block"])
    for x, y, block in zip(xs[gone], ys[gone], old["block"][gone], strict=True):
        cells = object_cells(before, int(x), int(y))
        left, was = after.at_each(*cells), before.at_each(*cells)
        assert not ((left == was) & (left["block"] == block)).any(), (x, y)
    assert_sealed(plan.world, plan.center)


def assert_sealed(world, center):
    """Lets the pool run sideways and down, then looks sideways and up for other liquid."""
    stops, liquid = is_solid(world.tiles.palette), world.tiles.palette["liquid"]

    def reached(vertical):
        seen, edge = {center}, [center]
        while edge:
            x, y = edge.pop()
            for cell in ((x - 1, y), (x + 1, y), (x, y + vertical)):
                if (
                    cell not in seen
                    and world.tiles.box.holds(*cell)
                    and not stops[world.tiles.grid[cell]]
                ):
                    seen.add(cell)
                    edge.append(cell)
        return Counter(int(liquid[world.tiles.grid[cell]]) for cell in seen)

    pool = reached(+1)
    assert pool.keys() == {Liquid.SHIMMER}
    assert pool.total() >= 300
    assert reached(-1).keys() <= {Liquid.SHIMMER, Liquid.NONE}


@needs_real_worlds
def test_ours_is_the_games_shape():
    names = real_names(lambda facts: facts["aether"])
    names = [name for name in names if ".post." not in name and "stitched" not in name]
    shapes = [aether_accuracy.rebuilt(real_world(name)) for name in names]
    assert max(shape.pool_differences for shape in shapes) <= 25
    assert sum(s.tree_tiles_alike for s in shapes) >= 0.95 * sum(s.tree_tiles for s in shapes)
    assert {shape.same_next_number for shape in shapes} == {None, True}


@needs_real_worlds
@pytest.mark.parametrize("options", [{}, {"drain": True, "random_seed": 1}])
@pytest.mark.parametrize(
    "name",
    [
        "v155-small-corruption-hm-a.wld",
        "v194-medium-crimson-a.post.wld",
        "v234-small-corruption-a.wld",
        "v279-medium-corruption-drunk-hm-a.wld",
        "v279-medium-crimson-drunk-hm-a.wld",
        "v279-small-corruption-a.post.wld",
        "v279-small-corruption-cjkname-a.wld",
        "v318-small-corruption-a.wld",
    ],
)
def test_played_worlds_come_to_no_harm(name, options):
    world = without_mods_land(real_world(name))
    world = replace(world, format=max(world.format, 279))  # As if it had been saved again.
    if options and "tenth_anniversary" in world.header:
        world = world.with_header(tenth_anniversary=True)
    assert_harmless(world, plan_aether(world, another=True, **options))


@needs_real_worlds
@settings(max_examples=25)
@given(st.integers(200, 4000), st.integers(480, 795), st.integers(0, 99))
def test_any_place_in_a_long_played_world_is_harmless_or_refused(x, y, seed):
    world = replace(real_world("v248-small-crimson-hm-a.wld"), format=279)
    try:
        plan = plan_aether(world, at=(x, y), random_seed=seed)
    except RefusedError:
        return
    assert_harmless(world, plan)


@pytest.mark.parametrize("format_", [279, 319])
@pytest.mark.parametrize("seed", range(4))
def test_in_plain_rock_it_is_the_games_first_site(seed, format_):
    world = flat_world(4200, 1200, ground=300, seed=str(seed), dungeon_x=3600, format=format_)
    plan = plan_aether(world)
    assert plan.site == next(Search.of(world).sites(GameRandom(seed)))
    aether = find_aether(terravane.decode(terravane.encode(plan.world)))
    assert (aether.center, aether.shimmer, aether.counts_as_biome) == (
        plan.center,
        plan.shimmer,
        True,
    )
    assert sum(aether.gem_trees.values()) == plan.gem_trees >= 4
    assert_harmless(world, plan)


@pytest.mark.parametrize(("beyond", "attempt_is_first"), [(0, False), (1, True)])
def test_evil_stone_in_the_square_rules_a_site_out(beyond, attempt_is_first):
    corner = Box.around(FIRST.x + FIRST.radius + beyond, FIRST.y + FIRST.radius)
    site = plan_aether(set_tiles(ROCK, corner, block="Crimstone")).site
    assert (site == FIRST) == attempt_is_first
    assert not site.square.overlaps(corner)


def test_zone_c_is_the_last_resort():
    plan = plan_aether(set_tiles(ROCK, Box(3700, 300, 4200, 1200), block="Ebonstone"))
    assert (plan.site.zone, plan.site.attempt > 20_000) == ("C", True)


def test_a_refusal_for_evil_stone_offers_a_place_that_works():
    world = set_tiles(ROCK, Box(3000, 300, 4200, 1200), block="Ebonstone")
    with pytest.raises(RefusedError, match="Ebonstone") as refusal:
        add_aether(world)
    assert plan_aether(world, **dict(refusal.value.notice.remedies[0].options)).near_evil_stone


def test_the_least_harmful_site_is_taken():
    plan = plan_aether(with_chest(ROCK, FIRST.x, FIRST.y + 50))
    assert plan.site != FIRST
    assert not plan.cost.kept.total()


def test_a_chest_a_mods_block_and_a_hellevator_stay_in_pockets():
    world = modded(with_chest(ROCK, X + 45, Y - 12), Box(X - 60, Y - 6, X - 58, Y - 4))
    shaft = Box(X + 80, 300, X + 82, 1000)
    world = set_tiles(world, shaft, block="air")
    plan = plan_aether(world, at=CENTER)
    assert_harmless(world, plan)
    assert plan.cost.chests == world.chests
    assert changed_in(plan.changes, shaft) == 0


@pytest.mark.parametrize(
    ("world", "named"),
    [
        (with_chest(ROCK, X, Y + 5), "Chest"),
        (with_chest(ROCK, X, Y + 60, "Loot"), "a named chest"),
        (replace(ROCK, signs=(Sign(X, Y - 60, "Mine"),)), "a sign"),
        (modded(ROCK, Box.around(X, Y + 5)), "a mod's block"),
        (set_tiles(ROCK, Box.around(X + 90, Y + 9), block="Lihzahrd Brick"), "Jungle Temple"),
        (set_tiles(ROCK, Box.around(X, Y + 60, 5), wall="Wood Wall"), "Wood Wall"),
        (set_tiles(ROCK, Box.around(X, Y + 60, 5), block_paint=3), "painted"),
    ],
)
def test_a_chosen_place_is_refused_for_what_is_in_the_way(world, named):
    with pytest.raises(RefusedError, match=named):
        add_aether(world, at=CENTER)


@pytest.mark.parametrize(
    ("at", "cause"), [((X, 350), "depth"), ((X, 900), "depth"), ((120, Y), "edge")]
)
def test_a_chosen_place_must_work(at, cause):
    with pytest.raises(RefusedError, match=cause):
        add_aether(ROCK, at=at)


def test_lakes_beside_the_corridor_stay_where_they_are():
    lakes = Box(X - 200, Y - 30, X - 100, Y + 10), Box(X + 150, Y - 30, X + 200, Y + 10)
    world = set_tiles(ROCK, lakes, block="air", liquid="lava")
    plan = plan_aether(world, at=CENTER)
    assert_harmless(world, plan)
    assert changed_in(plan.changes, lakes[1]) == 0


def test_the_corridor_is_plugged_against_liquid_on_its_way_down():
    world = set_tiles(ROCK, Box(X + 100, Y - 40, X + 160, Y), block="air")
    world = set_tiles(world, Box(X + 150, Y - 40, X + 155, Y - 38), liquid="water")
    plan = plan_aether(world, at=CENTER)
    assert plan.plugged == ("east",)
    assert_harmless(world, plan)


def test_sand_over_a_tunnel_becomes_stone():
    world = set_tiles(ROCK, Box(X - 300, Y - 100, X + 300, Y + 100), block="Sand")
    assert_harmless(world, plan_aether(world, at=CENTER))


@pytest.mark.parametrize(("drain", "left"), [(False, Liquid.WATER), (True, Liquid.NONE)])
def test_lakes_around_are_drained_only_when_asked(drain, left):
    world = set_tiles(ROCK, Box.around(X, Y - 110, 5), block="air", liquid="water")
    assert add_aether(world, at=CENTER, drain=drain).tiles.at(X, Y - 110).liquid == left


@pytest.mark.parametrize(("format_", "honey_becomes"), [(279, Liquid.SHIMMER), (319, Liquid.HONEY)])
def test_celebration_turns_small_lakes_below_to_shimmer(format_, honey_becomes):
    world = flat_world(
        4200, 1200, ground=300, dungeon_x=600, tenth_anniversary=True, format=format_
    )
    lakes = {
        Box.around(X, 700, 4): ("lava", Liquid.SHIMMER),
        Box.around(X + 40, 700, 4): ("honey", honey_becomes),
        Box.around(X - 100, 720, 30): ("water", Liquid.WATER),  # Too large.
        Box.around(X + 80, 700, 4): ("water", Liquid.WATER),  # A player's.
        Box.around(X, 800, 4): ("water", Liquid.WATER),  # Under the strip.
    }
    for box, (liquid, _) in lakes.items():
        world = set_tiles(world, box, block="air", liquid=liquid)
    world = set_tiles(world, Box.around(X + 80, 705), block="Gray Brick")
    after = add_aether(world, at=(X, 500))
    assert [after.tiles.at(*box.center).liquid for box in lakes] == [to for _, to in lakes.values()]


def test_a_second_one_must_be_asked_for():
    once = add_aether(ROCK)
    with pytest.raises(RefusedError, match="another=True"):
        add_aether(once)
    plan = plan_aether(once, another=True)
    assert changed_in(plan.changes, Box.around(*FIRST.center, 100)) == 0
    assert len(find_aether(plan.world).other_pools) == 1


def test_refill_restores_the_pool_and_closes_a_hole():
    full = add_aether(ROCK)
    dry = set_tiles(full, liquid="none")
    short = add_aether(dry, refill=True).tiles.liquid_amount != full.tiles.liquid_amount
    assert np.count_nonzero(short) <= 10  # The ragged rim has a few closed bubbles.
    assert plan_aether(full, refill=True).changes.count == 0
    holed = set_tiles(dry, Box(FIRST.x, FIRST.y, FIRST.x + 2, 1000), block="air")
    assert_sealed(add_aether(holed, refill=True), FIRST.center)


@needs_real_worlds
@pytest.mark.parametrize("name", real_names(lambda facts: facts["aether"]))
def test_refill_gives_a_real_pool_back(name):
    world = without_mods_land(real_world(name))
    full = find_aether(world)
    draft = world.tiles.draft()
    draft.set(Box.around(*full.center, 45), liquid=0)
    refilled = add_aether(world.with_tiles(draft.finish()), refill=True)
    assert abs(find_aether(refilled).shimmer - full.shimmer) <= 25


def test_refill_floods_no_home_and_needs_an_aether():
    dry = set_tiles(add_aether(ROCK), liquid="none")
    with pytest.raises(RefusedError, match="flood"):
        add_aether(with_chest(dry, FIRST.x, FIRST.y + 8), refill=True)
    with pytest.raises(RefusedError, match="no Aether"):
        add_aether(ROCK, refill=True)


@pytest.mark.parametrize(
    ("world", "step"),
    [
        (flat_world(format=248), "Open and save"),
        (replace(ROCK, mods=Mods((), False, b"")), "twld"),
        (flat_world(), "layers"),
        (flat_world(900, 1200), "choose the place"),
    ],
)
def test_worlds_that_cannot_take_one(world, step):
    with pytest.raises(RefusedError, match=step):
        add_aether(world)


def test_the_command_writes_a_copy_with_an_aether():
    terravane.save(with_chest(ROCK, X, Y + 60), "Old.wld")
    options = "aether", "add", "Old.wld", "--at", "3501 east, 560 deep"
    assert "with its items" in cli(*options, "--dry-run", "--map", "a.png").output
    data = cli_json(*options)
    assert (data["x"], data["y"]) == CENTER
    assert terravane.load(data["output"]).tiles.at(X, Y).liquid == Liquid.SHIMMER
    assert terravane.load("Old.wld").tiles.at(X, Y).block != AIR
    assert "already full" in cli("aether", "add", data["output"], "--refill").output


def test_losses_are_counted_in_tiles():
    arguments = "aether", "add", "demo", "--another", "--dry-run", "--random-seed", 1
    lost = cli_json(*arguments)["lost"]
    assert f"{lost['ore']:,} tiles of ore and gems" in cli(*arguments).output
