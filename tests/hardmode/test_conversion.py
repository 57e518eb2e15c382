from dataclasses import replace

import numpy as np
import pytest
from specimens import sidecar, with_sidecar
from support import cli, cli_json, drawn, flat_world

import terravane
from terravane import (
    AIR,
    Biome,
    Block,
    Box,
    RefusedError,
    Tile,
    plan_hardmode,
    set_tiles,
    start_hardmode,
)
from terravane.areas.parsing import parse_area
from terravane.biomes.swaps import stripe_swaps
from terravane.game.versions import Era

SMALL = flat_world(4200, 1200, ground=300, seed="1395236827", dungeon_x=500)
DEMO = terravane.demo_world()

# From, then to Hallow, Corruption and Crimson. 0 leaves it alone.
BLOCKS = """
    2 109 23 199;  1 117 25 203;  53 116 112 234;  123 116 112 234;  161 164 163 200
    396 403 400 401;  397 402 398 399;  23 109 0 0;  199 109 0 0;  25 117 0 0;  203 117 0 0
    112 116 0 0;  234 116 0 0;  163 164 0 0;  200 164 0 0;  109 0 23 199;  117 0 25 203
    116 0 112 234;  164 0 163 200;  60 0 661 662;  661 60 0 662;  662 60 661 0
    225 117 25 203;  230 402 398 399"""
WALLS = """
    63 70 69 81;  65 70 69 81;  66 70 69 81;  68 70 69 81;  69 70 0 0;  81 70 0 0
    216 219 217 218;  187 222 220 221;  3 28 0 0;  83 28 0 0"""


@pytest.mark.parametrize(("column", "biome"), list(enumerate(Biome, 1)))
def test_the_tables(column, biome):
    blocks, walls = (
        np.array(text.replace(";", " ").split(), int).reshape(-1, 4) for text in (BLOCKS, WALLS)
    )
    swaps = stripe_swaps(biome, Era.V1_4_4, hives=True)
    assert swaps.blocks == {row[0]: row[column] for row in blocks if row[column]}
    assert swaps.walls == {row[0]: row[column] for row in walls if row[column]}
    older = stripe_swaps(biome, Era.V1_4_0).blocks
    assert older.keys() == swaps.blocks.keys() - {60, 661, 662, 225, 230}


def test_the_likeliest_scenario_is_carried_out_on_a_new_world():
    plan = plan_hardmode(SMALL, random_seed=7)
    hallow, evil = plan.stripes
    assert (hallow.biome, hallow.start_x, hallow.width) == ("hallow", 1176, 238)
    assert (evil.biome, evil.start_x) == ("corruption", 2759)
    assert plan.world.hardmode
    assert plan.world.flag("lantern_next_genuine")
    assert not SMALL.hardmode
    assert plan.changes.blocks.keys() == {(1, 117), (1, 25)}
    assert terravane.encode(plan.world) == terravane.encode(start_hardmode(SMALL, random_seed=7))
    assert terravane.encode(plan.world) != terravane.encode(start_hardmode(SMALL, random_seed=8))


def test_1_4_5_rolls_sides_and_starts():
    low = flat_world(4200, 10, ground=5, seed="1", dungeon_x=500)
    hallows = [plan_hardmode(low, game="1.4.5", random_seed=seed).stripes[0] for seed in range(200)]
    lefts = [stripe.start_x for stripe in hallows if stripe.side == "left"]
    assert 75 < len(lefts) < 125
    assert 840 <= min(lefts) < 870 < 1225 < max(lefts) <= 1255


def test_the_evil_runs_over_the_hallow_and_keeps_paint_slopes_and_wires():
    fancy = Tile(1, 187, block_paint=5, shape=3, wires=9, flags=3, liquid=1, liquid_amount=9)
    world = drawn("f", {"f": fancy}, SMALL, at=(2100, 5))
    after = start_hardmode(world, left_start=2100, right_start="center", evil="crimson")
    assert after.tiles.at(2100, 5) == fancy._replace(block=203, wall=222)


@pytest.mark.parametrize(("game", "lowest"), [("1.3.5", 1199), ("1.4.4", 1194)])
def test_the_lowest_rows_are_spared_from_1_4(game, lowest):
    assert plan_hardmode(SMALL, game=game).changes.cells[1].max() == lowest


@pytest.mark.parametrize(
    ("format_", "game", "converts"),
    [(279, None, True), (279, "1.4.3", False), (248, "1.4.5", False)],
)
def test_jungle_grass_by_version_and_never_beyond_the_format(format_, game, converts):
    jungle = flat_world(4200, 400, ground=300, block=60, format=format_)
    plan = plan_hardmode(jungle, game=game)
    after = plan.world
    assert plan.limited_by_format == (format_ == 248)
    assert (terravane.decode(terravane.encode(after)).tiles.block == 661).any() == converts


@pytest.mark.parametrize(
    ("rows", "hallow", "evil"), [(48, False, False), (49, True, False), (60, True, True)]
)
def test_the_hive_rule_is_counted_anew_for_each_stripe(rows, hallow, evil):
    # 4,160 columns count. 49 rows are just over the limit, until the Hallow has taken its share.
    hives = set_tiles(SMALL, Box(0, 500, 4200, 500 + rows), block="hive")
    changed = plan_hardmode(hives).changes.blocks
    assert ((225, 117) in changed, (225, 25) in changed) == (hallow, evil)
    assert (225, 117) not in plan_hardmode(hives, game="1.3.5").changes.blocks


def caves(width, height, wall=0):
    """A world of Ebonstone with a grid of closed caves."""
    xs, ys = np.indices((4200, 600))
    hollow = (xs % 50 >= 5) & (xs % 50 < 5 + width) & (ys % 50 >= 5) & (ys % 50 < 5 + height)
    return set_tiles(
        flat_world(4200, 600, ground=0, block=25, world_surface=200.0),
        hollow,
        block="air",
        wall=wall,
    )


def test_patches_fill_a_cave_shifted_down_and_grown():
    plan = plan_hardmode(caves(20, 3), only="evil", random_seed=1)
    painted = np.isin(plan.world.tiles.wall, range(188, 192))
    assert plan.patches == 25
    assert painted.sum() == 25 * 22 * 5
    xs, ys = np.nonzero(painted)
    assert ({*xs % 50}, {*ys % 50}) == ({*range(4, 26)}, {*range(5, 10)})


@pytest.mark.parametrize(
    ("width", "height", "wall", "fits"),
    [
        (25, 2, 0, False),
        (17, 3, 0, True),
        (37, 27, 59, True),
        (40, 25, 0, False),
        (20, 3, 4, False),
    ],
)
def test_which_caves_take_a_patch(width, height, wall, fits):
    assert bool(plan_hardmode(caves(width, height, wall), only="evil").patches) == fits


def test_every_15_000_attempts_cost_a_patch():
    few = set_tiles(caves(20, 3), Box(0, 0, 4000, 600), block="dirt")
    assert 5 < plan_hardmode(few, only="evil", random_seed=1).patches < 25


def test_no_patches_in_a_format_without_their_walls():
    assert plan_hardmode(replace(caves(20, 3), format=102), game="1.4.4").patches == 0


@pytest.mark.parametrize(("game", "bleed"), [("1.4.4", 1), ("1.4.5", 0)])
@pytest.mark.parametrize("dungeon_x", [500, 3700])
def test_dont_dig_up_gets_a_zone_and_no_evil(game, bleed, dungeon_x):
    flip = slice(None, None, -1 if dungeon_x == 500 else 1)
    marks = np.zeros((4200, 1200), bool)
    marks[[700, 950], 600] = True
    world = set_tiles(SMALL, marks[flip], block="crimstone").with_header(
        remix=True, dungeon_x=dungeon_x
    )
    plan = plan_hardmode(world, game=game)
    blocks = plan.world.tiles.block[flip]
    outer = (600 if dungeon_x == 3700 else 599) + bleed
    assert plan.changes.blocks.keys() == {(1, 117), (203, 117)}
    assert (blocks[1:outer, 322 : 1190 + bleed] == 117).all()
    assert (blocks[outer:] == 117).sum() == (1 + 2 * bleed) ** 2
    assert (blocks[950, 600], blocks[300, 317], blocks[300, 1191]) == (203, 1, 1)
    assert terravane.forecast(world, game=game).hallow[flip][[300, 1000], 600].tolist() == [1, 0]


def test_the_zone_takes_moss_and_turns_mud_beside_its_grass_to_dirt():
    world = drawn("gmm o.j", {"g": 2, "m": 59, "o": 179, "j": 661}, SMALL, at=(4000, 600))
    blocks = start_hardmode(world.with_header(remix=True)).tiles.block[4000:4003, 600:602]
    assert blocks.T.tolist() == [[109, 0, 59], [117, AIR, 661]]


@pytest.mark.parametrize(
    ("flag", "ground", "has_v"),
    [("dual_dungeons_seed", 300, False), ("skyblock", 1100, False), ("skyblock", 1000, True)],
)
def test_1_4_5_worlds_without_a_v(flag, ground, has_v):
    world = flat_world(4200, 1200, ground=ground, format=319, **{flag: True})
    plan = plan_hardmode(world)
    assert plan.world.hardmode
    assert bool(plan.changes.count) == bool(terravane.forecast(world).scenarios) == has_v


@pytest.mark.parametrize(("width", "height"), [(1, 1), (30, 7), (1750, 900), (4300, 150)])
@pytest.mark.parametrize("game", ["1.3.5", "1.4.4", "1.4.5"])
def test_odd_sizes(width, height, game):
    terravane.save(flat_world(width, height, ground=height // 3, seed="5"), "a.wld")
    cli("forecast", "a.wld", "--game", game, "--map", "a.png")
    changed = cli_json("hardmode", "a.wld", "--game", game, "--map", "a.png")["changes"]["tiles"]
    if width > 1000:  # Before 1.4.4 the width's scale is a whole number, so 0 in a narrow world.
        assert bool(changed) == (width >= 4200 or game != "1.3.5")
    cli("forecast", "a_hardmode.wld", "--game", game, "--map", "a.png")


def test_hardmode_and_modded_worlds_are_refused_unless_asked():
    with pytest.raises(RefusedError, match="already in Hardmode"):
        start_hardmode(SMALL.with_header(hardmode=True))
    assert plan_hardmode(SMALL.with_header(hardmode=True), again=True).changes.count > 100_000
    modded = with_sidecar(flat_world(40, 30), sidecar(np.zeros((40, 30), int), mods=["A", "B"]))
    with pytest.raises(RefusedError, match=r"mods \(A, B\)"):
        start_hardmode(modded)
    assert start_hardmode(modded, allow_modded=True).hardmode


def test_choosing():
    plan = plan_hardmode(SMALL, hallow="right", right_start="1000 east", only="hallow")
    assert [(s.biome, s.side, s.start_x) for s in plan.stripes] == [("hallow", "right", 2600)]
    assert plan.changes.blocks.keys() == {(1, 117)}
    assert (plan.choice.follows_seed, plan.choice.could_be_rolled) == (False, True)
    assert not plan_hardmode(SMALL, left_start=100).choice.could_be_rolled


def untouched(plan, areas):
    return not parse_area(plan.before, areas).holds_each(*plan.changes.cells).any()


@pytest.mark.parametrize("game", ["1.4.4", "1.4.5"])
@pytest.mark.parametrize("seed", range(2))
def test_avoiding(game, seed):
    avoid = ["towns", "pylons", "jungle"]
    plan = plan_hardmode(DEMO, game=game, avoid=avoid, random_seed=seed)
    assert plan.choice.could_be_rolled
    assert untouched(plan, avoid)
    assert not any(
        outcome.hit_by or outcome.evicted or outcome.pylon_stopped for outcome in plan.places
    )


def test_avoiding_says_truly_what_kind_of_v_it_took():
    for seed in range(3):
        choice = plan_hardmode(DEMO, avoid="towns", random_seed=seed).choice
        left = min(stripe.start_x for stripe in choice.stripes)
        assert (choice.follows_seed, choice.other_layout) == (False, left >= 1260)
    assert plan_hardmode(
        DEMO, avoid="pylons", left_start=1200, random_seed=1
    ).choice.could_be_rolled
    assert not plan_hardmode(DEMO, layout="right", game="1.4.5").choice.could_be_rolled
    assert plan_hardmode(SMALL, avoid=["towns", "jungle"]).choice.follows_seed


def test_avoiding_keeps_the_seeds_v_where_that_harms_nothing():
    assert plan_hardmode(SMALL, avoid="spawn").choice.follows_seed


def test_what_cannot_be_avoided_is_named_and_the_least_harmful_offered():
    wall = "0,600 to 2100,609"
    with pytest.raises(RefusedError, match=r"tiles 0, 600 to 2100, 609 \(([\d,]+) tiles") as error:
        plan_hardmode(SMALL, avoid=[wall, "spawn"], random_seed=5)
    assert "least_harmful=True, random_seed=5" in str(error.value)
    (tiles,) = plan_hardmode(
        SMALL, avoid=[wall, "spawn"], random_seed=5, least_harmful=True
    ).conflicts.values()
    assert f"({tiles:,} tiles" in str(error.value)
    assert tiles < 10 * 220


def test_what_is_spared_keeps_working():
    assert plan_hardmode(DEMO, random_seed=1).consequences.homes_lost
    plan = plan_hardmode(DEMO, spare="towns", random_seed=1)
    assert untouched(plan, "towns")
    assert plan.choice.follows_seed
    assert not any(outcome.hit_by or outcome.has_loss for outcome in plan.places)


@pytest.mark.parametrize("seed", range(2))
def test_avoiding_one_thing_harms_no_other(seed):
    lost = plan_hardmode(DEMO, avoid="desert", random_seed=seed).consequences
    assert (lost.homes_lost, lost.pylons_stopped, lost.evil_in_jungle) == ((), (), 0)


def test_a_miss_that_evicts_is_not_avoiding():
    nurse = next(npc for npc in DEMO.npcs if npc.kind == "Nurse")
    home = Box.around(nurse.home_x, nurse.home_y)
    missed = replace(plan_hardmode(DEMO, random_seed=1), areas={})
    assert nurse in missed.consequences.homes_lost
    assert replace(missed, avoided=(terravane.Area.of_box(home, "it"),)).conflicts == {"it": 0}


@pytest.mark.parametrize("game", ["1.4.3", "1.4.4"])
def test_the_least_harmful_v_sends_the_hallow_through_the_jungle(game):
    # The seed's V has its evil on the right. No stripe on that side can miss this jungle.
    jungle = set_tiles(SMALL, Box(2000, 400, 3400, 480), block=Block.JUNGLE_GRASS)
    plan = plan_hardmode(jungle, game=game, avoid="jungle", least_harmful=True, random_seed=1)
    assert [stripe.side for stripe in plan.stripes] == ["right", "left"]
    assert [*plan.conflicts] == ["jungle"]
    assert Block.JUNGLE_GRASS not in {old for old, _ in plan.changes.blocks}


@pytest.mark.parametrize("option", ["avoid", "spare"])
def test_an_area_that_the_world_lacks_is_named(option):
    plan = plan_hardmode(flat_world(40, 30), **{option: ["towns", "spawn"]})
    assert plan.lacking == ("towns",)
    assert any(n.level == "warning" and 'no "towns"' in n.text for n in plan.notices)


@pytest.mark.parametrize("only", ["hallow", "evil"])
@pytest.mark.parametrize(("side", "start"), [("left", 900), ("right", 2900)])
def test_a_lone_stripe_is_on_the_side_of_its_start(only, side, start):
    low = flat_world(4200, 10, ground=5, seed="1395236827")
    (stripe,) = plan_hardmode(low, only=only, **{f"{side}_start": start}).stripes
    assert (stripe.side, stripe.start_x) == (side, start)


def test_a_lone_stripe_cannot_be_on_both_sides():
    with pytest.raises(terravane.InputError, match="both start on the left"):
        plan_hardmode(SMALL, only="hallow", hallow="right", left_start=900)


def test_a_modded_worlds_v_can_be_looked_at_but_not_saved():
    modded = with_sidecar(flat_world(40, 30), sidecar(np.zeros((40, 30), int), mods=["A"]))
    without_its_twld = drawn("m", {"m": Tile(modded_wall_byte=1)}, flat_world(40, 30))
    for world in (modded, without_its_twld):
        after = plan_hardmode(world).after
        assert after.hardmode
        with pytest.raises(RefusedError, match="allow_modded=True"):
            terravane.encode(after)


def test_nothing_grows_on_the_wrong_ground_afterwards():
    after = start_hardmode(DEMO, left_start=1900, right_start=3500, random_seed=1).tiles
    for plant, grounds in (
        (Block.PLANTS, {2}),
        (Block.HALLOWED_PLANTS, {109}),
        (Block.JUNGLE_PLANTS, {60}),
    ):
        xs, ys = after.find(after.palette["block"] == plant)
        assert {*after.at_each(xs, ys + 1)["block"].tolist()} == grounds
