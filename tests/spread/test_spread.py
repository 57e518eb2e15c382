"""The simulation: against a plain transcription of the game, rule by rule, and as a command."""

import weakref
from dataclasses import replace

import numpy as np
import pytest
from support import cli, cli_json, drawn, flat_world
from tick_by_tick import Game

import terravane
from terravane import MODDED, Block, Box, Tile, Wall, cores, set_tiles, simulate_spread
from terravane.spread.rules import Rules
from terravane.spread.run import Run
from terravane.world.records import TownNpc
from terravane.world.tile import TileFlag

KEY = {
    "#": Block.STONE, "d": Block.DIRT, "m": Block.MUD, "g": Block.GRASS, "j": Block.JUNGLE_GRASS,
    "E": Block.EBONSTONE, "R": Block.CRIMSTONE, "P": Block.PEARLSTONE, "C": Block.CORRUPT_GRASS,
    "K": Block.CRIMSON_GRASS, "H": Block.HALLOWED_GRASS, "J": Block.CORRUPT_JUNGLE_GRASS,
    "s": Block.SAND, "i": Block.ICE_BLOCK, "o": Block.CHLOROPHYTE, "b": Block.GRAY_BRICK,
    "|": Block.JUNGLE_VINES, "f": Block.SUNFLOWER, ",": Block.PLANTS,
    "w": Tile(wall=Wall.GRASS_UNSAFE), "W": Tile(Block.DIRT, Wall.GRASS_UNSAFE),
    "S": Tile(Block.SANDSTONE, Wall.SANDSTONE), "a": Tile(wall=Wall.HARDENED_SAND),
    "c": Tile(wall=Wall.DIRT_UNSAFE), "l": Block.GOLF_GRASS, "t": Block.SILT, "Y": Block.CACTUS,
    "r": Block.ROPE,
}  # fmt: skip

FRONTS = """
    ......ff............
    ......ff............
    E####sssii########iP
    #####sssii##########
    ####################
    ##########d#########
    R###################
    ########..##########
    ####################
    ####################
    ##################o#
"""
MEADOW = """
    ..,,.......ff.......,..
    Cgggggdddgggggggg.ggggH
    ddddddddddddddddddddddd
    ddd......dddddd......dd
    ddd......dddddd......dd
    ddd......dddddd......dd
    dddddddddddddddddddddKd
"""
JUNGLE = """
    Jjjjjmmmjjjjjjjmmmjjjjj
    ..|..|....|.....|....|.
    ..|.......|............
    .......................
    .......................
    ccccccccccc............
    Jjjjjjmmmjjjjjjjjjjjjjj
    mmmmmmmmmmmmmmmmmmmmmmm
"""
VEINS = """
    EEEEEEEddddmmmmmjjjj
    EEEEEEEddddmmmmm....
    EEEEEEEddodmmommjjjj
    EEEEEEEddddmmmmmmmmm
    ##################EE
"""
WALLS = """
    wwwwwwwwwwaaaaaaaaaa
    wwwwwwwwwwaaaaaaaaaa
    CWWWWWWWWESSSSSSSSSS
    WWWWWWWWWWSSSSSSSSSS
    WWWWWWWWWWSSSSSSSSSS
"""
DUNES = """
    EEEEEEEEEEEEEEbbbbbbbbbb
    sssssEEEsEEEEEbbbbbbbbbb
    sssss.Y.s.s.sbbbbbbbbbbb
    sssss.s.t.s.sbbbbbbbbbbb
    ..........r.b..........b
    .......................b
    .......................b
    .......................b
    .......................b
    .......................b
    ..........r............b
    ########################
    ########################
    ########################
"""
LAWN = """
    .....ff.........ff......
    HllllllllllllllllglllllC
    bbbbbbbbbbbbbbbbbbbbbbbb
"""


def scene(picture, row=18, **header):
    """A world whose upper zone is rows 10 to 28, and whose lower one is rows 29 to 49."""
    header = {"hardmode": True, "world_surface": 30.0, "rock_layer": 32.0, **header}
    return drawn(picture, KEY, flat_world(44, 70, ground=70, **header), (10, row))


def tallies(blocks, walls):
    # A run does not tell apart the solid blocks that take no part.
    blocks = np.where(np.equal(blocks, Block.GRAY_BRICK), MODDED, blocks)
    ids = np.concatenate([np.ravel(blocks) + 2, np.ravel(walls) + 1000])
    return np.bincount(ids, minlength=1400)


@pytest.mark.parametrize(
    ("world", "ticks"),
    [
        pytest.param(lambda: scene(FRONTS, 23), 2500, id="three fronts over both zones"),
        pytest.param(lambda: scene(FRONTS, 23, downed_plantera=True), 7000, id="Plantera"),
        pytest.param(lambda: scene(MEADOW), 2000, id="grass"),
        pytest.param(lambda: scene(MEADOW, hardmode=False), 14000, id="before Hardmode"),
        pytest.param(lambda: terravane.freeze(scene(MEADOW)), 5000, id="frozen"),
        pytest.param(lambda: scene(JUNGLE, 34, rock_layer=90.0), 6000, id="jungle"),
        pytest.param(lambda: scene(VEINS, 38), 3000, id="Chlorophyte"),
        pytest.param(lambda: scene(WALLS), 3500, id="walls"),
        pytest.param(lambda: scene(DUNES, 12), 4000, id="falling sand"),
        pytest.param(lambda: scene(LAWN, hardmode=False), 7000, id="mowed grass"),
    ],
)
def test_every_block_and_wall_is_as_common_as_tick_by_tick(world, ticks):
    world, runs = world(), 200_000 // ticks
    games = (Game(world, seed).play(ticks) for seed in range(runs))
    plain = np.array([tallies(game.blocks, game.walls) for game in games])
    rules, fast = Rules(world, world.played_in()), []
    for seed in range(runs):
        run = Run(world, rules, seed)
        run.advance(ticks / 86400)
        ended = run.result().tiles if world.tiles.wall.any() else world.tiles
        fast.append(tallies(run.blocks(world.tiles.box), ended.wall))
    fast = np.array(fast)

    assert np.abs(plain.mean(axis=0) - tallies(world.tiles.block, world.tiles.wall)).sum() > 20
    error = np.sqrt(plain.var(axis=0) / len(plain) + fast.var(axis=0) / len(fast))
    apart = np.abs(plain.mean(axis=0) - fast.mean(axis=0)) > 3.5 * error + 0.05
    assert not {i - 2: (plain[:, i].mean(), fast[:, i].mean()) for i in np.flatnonzero(apart)}


def test_a_small_world_has_the_known_rates():
    world = flat_world(4200, 1200, world_surface=337.0)
    rates = Rules(world, world.played_in()).rates()
    assert rates[:, [9, 10, 335, 336, 1179, 1180]].round(2).tolist() == [
        [0, 9.64, 9.64, 0, 0, 0],
        [0, 0, 0, 1.86, 1.86, 0],
    ]


def test_secret_seeds_and_rain_change_the_rates():
    def rates(game="1.4.5", raining=False, **header):
        world = flat_world(4200, 1200, world_surface=337.0, rock_layer=450.0, **header)
        return Rules(world, world.played_in(game)).rates(raining=raining)[:, [100, 400]]

    assert rates(raining=True)[0, 0] / rates()[0, 0] == pytest.approx(1.5, abs=0.01)
    assert (rates("1.4.4", raining=True) == rates()).all()
    assert rates(remix=True)[:, 1].round(1).tolist() == [3.1, 3.1]
    assert rates(not_the_bees=True)[:, 1].round(1).tolist() == [14.3, 1.9]
    assert rates("1.4.4", not_the_bees=True)[0, 1] == 0


def test_in_1_4_5_a_surface_at_row_50_has_no_upper_zone():
    def upper_rate(surface, game):
        world = flat_world(4200, 1200, world_surface=surface)
        return Rules(world, world.played_in(game)).rates()[0].max()

    assert upper_rate(25.0, "1.4.5") == upper_rate(50.0, "1.4.5") == 0
    assert min(upper_rate(51.0, "1.4.5"), upper_rate(25.0, "1.4.4")) > 0


def test_endless_rain_outlasts_its_sixty_days():
    def taken_after_the_rain_time(rain_time):
        world = flat_world(
            1500, 400, ground=400, format=319, hardmode=True, world_surface=390.0,
            raining=True, rain_time=rain_time,
        )  # fmt: skip
        for row in range(20, 380, 10):  # Thin seams, along which it takes months.
            world = set_tiles(world, Box(10, row, 1490, row + 1), block="Stone")
            world = set_tiles(world, Box(10, row, 13, row + 1), block="Ebonstone")
        return (simulate_spread(world, 160, random_seed=1).arrival > 60).sum()

    ratio = taken_after_the_rain_time(5_184_000) / taken_after_the_rain_time(5_183_999)
    assert ratio == pytest.approx(1.5, abs=0.1)


def after(world, **options):
    return simulate_spread(world, 3, random_seed=1, **options).world


@pytest.mark.parametrize(
    ("target", "game", "becomes"),
    [
        (Block.GOLF_GRASS, "1.4.4", Block.GOLF_GRASS),
        (Block.GOLF_GRASS, "1.4.5", Block.CORRUPT_GRASS),
        (Block.JUNGLE_GRASS, "1.4.4", Block.CORRUPT_JUNGLE_GRASS),
        (Block.JUNGLE_GRASS, "1.4.3", Block.CORRUPT_GRASS),
        (Block.MUD, "1.4.4", Block.MUD),
        (Block.MUD, "1.4.3", Block.DIRT),
        (Block.GREEN_MOSS, "1.4.4", Block.EBONSTONE),
        (Block.PEARLSTONE, "1.4.4", Block.PEARLSTONE),
        (Block.SNOW_BLOCK, "1.4.4", Block.SNOW_BLOCK),
    ],
)
def test_what_the_corruption_makes_of_a_buried_block(target, game, becomes):
    world = drawn("Ebbx", KEY | {"x": target}, scene("b" * 9 + " bbbbbbbbb" * 4, 33), (12, 35))
    assert after(world, game=game).tiles.at(15, 35).block == becomes


def test_an_actuated_or_soaked_source_is_idle():
    idle = [
        Tile(Block.EBONSTONE, flags=TileFlag.ACTUATED),
        Tile(Block.EBONSTONE, liquid=1, liquid_amount=33),
    ]
    for source in idle:
        assert (
            after(drawn("x#", KEY | {"x": source}, scene("."), (15, 20))).tiles.at(16, 20).block
            == Block.STONE
        )


def test_lava_keeps_grass_off_unless_there_is_air_to_its_right():
    key = KEY | {"l": Tile(liquid=2, liquid_amount=255)}
    for top, becomes in (("b.bl", Block.DIRT), ("blb.", Block.CORRUPT_GRASS)):
        world = drawn(f"{top} bCdb bbbb", key, scene("."), (15, 35))
        assert after(world).tiles.at(17, 36).block == becomes


def test_sand_falls_in_the_world_that_is_written():
    key = KEY | {
        "s": Tile(Block.SAND, block_paint=3),
        "v": Tile(Block.STALACTITE, frame_x=378, frame_y=72),
        "~": Tile(liquid=1, liquid_amount=255),
    }
    picture = "EEEEE sbsbs v.b.. ..... ..... ..... ..... ~bbb, bbbbb"
    spread = simulate_spread(drawn(picture, key, scene("."), (15, 14)), 5, random_seed=1)
    tiles = spread.world.tiles
    assert tiles.at(15, 15) == tiles.at(15, 16) == tiles.at(19, 15) == Tile()
    assert tiles.at(15, 21) == tiles.at(19, 21) == Tile(Block.EBONSAND)
    assert tiles.at(17, 15).block == Block.EBONSAND
    assert spread.dryad[-1] == terravane.dryad(spread.world)


def test_only_the_hanging_sand_that_the_v_strikes_falls():
    world = flat_world(4200, 1200, ground=1200, world_surface=300.0)
    world = set_tiles(world, Box(0, 600, 4200, 601), block="Sand")
    world = set_tiles(world, Box(0, 620, 4200, 621), block="Gray Brick")
    world = set_tiles(world, Box(20, 600, 21, 601), block="Ebonsand")
    world = set_tiles(world, Box(21, 600, 30, 601), block="air")
    world = set_tiles(world, Box(0, 600, 20, 601), block="air")
    spread = simulate_spread(world, 1, hardmode=True, random_seed=1)
    struck = spread.start.tiles.block[:, 600] != world.tiles.block[:, 600]
    assert struck.sum() > 300
    assert (spread.world.tiles.block[struck, 619] == spread.start.tiles.block[struck, 600]).all()
    assert spread.world.tiles.at(20, 600).block == Block.EBONSAND


def test_a_planned_v_spreads_as_one_that_is_rolled_on_the_way():
    world = flat_world(4200, 400, ground=300)
    plan = terravane.plan_hardmode(world, random_seed=4)
    given, rolled = (simulate_spread(world, 2, hardmode=v, random_seed=4) for v in (plan, True))
    assert given.start is plan.after
    assert (given.arrival > 0).any()
    assert np.array_equal(given.arrival, rolled.arrival)
    with pytest.raises(terravane.InputError, match="another world"):
        simulate_spread(flat_world(), 2, hardmode=plan)


def test_grass_hands_on_its_paint():
    key = KEY | {"C": Tile(Block.CORRUPT_GRASS, block_paint=7)}
    world = after(drawn("Cdddd", key, scene(".", hardmode=False), (15, 20)))
    assert world.tiles.block_paint[15:20, 20].tolist() == [7] * 5


def test_in_a_remix_world_chlorophyte_cleanses_what_it_guards():
    picture = "EEEEEEEEEEEEEE " * 3
    actuated = KEY | {"o": Tile(Block.CHLOROPHYTE, flags=TileFlag.ACTUATED)}
    for remix in (False, True):
        world = drawn("ooo", actuated, scene(picture, remix=remix), (10, 21))
        assert (after(world).tiles.block == Block.STONE).any() == remix


@pytest.mark.parametrize(("way", "becomes"), [("#", Block.PEARLSTONE), ("b", Block.STONE)])
def test_the_hallow_comes_late_to_what_chlorophyte_has_kept_from_the_evil(way, becomes):
    key = KEY | {"o": Tile(Block.CHLOROPHYTE, flags=TileFlag.ACTUATED)}
    world = drawn(f"E#{way * 20}P ooo{'b' * 20}", key, scene("."), (10, 20))
    assert after(world).tiles.at(11, 20).block == becomes


@pytest.mark.parametrize(("way", "spreads"), [("#", True), ("b", False)])
def test_an_infected_wall_spreads_once_a_block_comes_to_support_it(way, spreads):
    key = KEY | {"x": Tile(wall=Wall.CORRUPT_GRASS_UNSAFE)}
    # The wall to be taken is in the margin, where no tile is updated.
    world = drawn(f"wx{way * 20}E", key, scene("."), (9, 20))
    assert (after(world).tiles.at(9, 20).wall == Wall.CORRUPT_GRASS_UNSAFE) == spreads


@pytest.mark.parametrize(("ground", "grows"), [("C", True), ("b", False)])
def test_a_stray_thorn_grows_on_once_there_is_a_root_near(ground, grows):
    key = KEY | {"x": Block.CORRUPT_THORNS}
    world = drawn(f"bbbbbbbb bcbb.xbb b{ground}bbbbbb bbbbbbbb", key, scene("."), (15, 18))
    tiles = simulate_spread(world, 10, random_seed=1).world.tiles
    assert (tiles.at(19, 19).block == Block.CORRUPT_THORNS) == grows


def test_a_file_too_old_for_the_game_is_not_written():
    world = drawn("Ej", KEY, flat_world(44, 70, ground=70, format=194, hardmode=True), (15, 20))
    with pytest.raises(terravane.RefusedError, match="too old"):
        after(world, game="1.4.4")


@pytest.fixture(scope="module")
def village():
    """Stone with Ebonstone in the west, and the Guide's home far to the east of that."""
    world = flat_world(900, 700, ground=300, hardmode=True, world_surface=400.0, rock_layer=450.0)
    world = set_tiles(world, Box(280, 300, 290, 330), block="Ebonstone")
    return replace(world, npcs=(TownNpc(22, "Andrew", 0, 0, False, 400, 300),))


def test_the_account_agrees_with_the_world_that_results(village):
    spread = simulate_spread(village, 20, random_seed=3)
    infected = spread.world.tiles.block == Block.EBONSTONE
    assert ((spread.arrival >= 0) == infected).all()
    assert ((spread.arrival == 0) == (village.tiles.block == Block.EBONSTONE)).all()
    assert (spread.days_reached() == np.maximum(spread.arrival, 0)).all()
    assert spread.dryad[0] == terravane.dryad(village)
    assert spread.dryad[-1] == terravane.dryad(spread.world)

    town = next(fate for fate in spread.timelines if fate.place.kind == "town")
    near = spread.arrival[380:421, 280:321]
    assert town.evil.by_run == (near[near >= 0].min(),)
    counted = np.sort(spread.arrival[355:446, 257:345], axis=None)
    assert town.lost.by_run == (counted[counted >= 0][49],)
    assert town.hallow.by_run == (None,)


def test_a_run_that_has_ended_keeps_its_blocks_but_not_its_cells(village):
    run = Run(village, Rules(village, village.played_in()), 1)
    run.advance(3)
    blocks, cells = run.blocks(village.tiles.box), weakref.ref(run._cells)
    ended = run.result()
    assert cells() is None
    assert (ended.tiles.block != village.tiles.block).any()
    assert (run.blocks(village.tiles.box) == blocks).all()
    assert (run.result().tiles.block == ended.tiles.block).all()


def test_the_border_between_two_plots_hardly_holds_a_front_up():
    world = flat_world(700, 200, ground=200, hardmode=True, world_surface=30.0, rock_layer=32.0)
    world = set_tiles(world, Box(10, 60, 690, 170), block="Stone")
    # The first two sources spread over a border, at columns 256 and 512. The third does not.
    for x in (248, 519, 384):
        world = set_tiles(world, Box(x, 60, x + 1, 170), block="Ebonstone")
    rules, taken = Rules(world, world.played_in()), np.zeros(700)
    for seed in range(10):
        run = Run(world, rules, seed, walls=False)
        run.advance(8 / rules.rates()[:, 100].sum())
        taken += (run.blocks(world.tiles.box) == Block.EBONSTONE).sum(axis=1)
    share = taken / taken[384]
    within = share[384:444].sum()  # How many columns the front has come.
    assert 15 < within < 30
    assert share[248:308].sum() == pytest.approx(within, abs=1.5)
    assert share[460:520].sum() == pytest.approx(within, abs=1.5)


def test_a_seed_repeats_and_runs_differ(village):
    one = simulate_spread(village, 3, random_seed=5, runs=3)
    other = simulate_spread(village, 3, random_seed=5, walls=True)
    assert (one.arrival == other.arrival).all()
    assert terravane.encode(one.world) == terravane.encode(other.world)
    assert len({run[-1].sums[terravane.Biome.CORRUPTION] for run in one.dryad_by_run}) == 3


def test_a_run_is_the_same_however_its_days_are_grouped(village):
    rainy = village.with_header(raining=True, rain_time=130_000)
    rules = Rules(rainy, rainy.played_in("1.4.5"))
    at_once, run = Run(rainy, rules, 1).advance_in_steps(1, 4), Run(rainy, rules, 1)
    for day in range(4):
        changes, events = at_once[at_once["step"] == day], run.advance(1)
        assert len(changes) > 100
        assert np.array_equal([changes[name] for name in ("x", "y", "old", "kind")], events)


def test_one_core_gives_the_same_as_two(monkeypatch):
    world = terravane.start_hardmode(terravane.demo_world(), random_seed=1)

    def outcome():
        days = []
        spread = simulate_spread(
            world, 12, walls=True, random_seed=1, progress=lambda: days.append(1)
        )
        assert len(days) == 12
        return spread.to_json(), terravane.encode(spread.world)

    on_two = outcome()
    monkeypatch.setattr(cores, "HAS_THREADS", False)
    assert outcome() == on_two


@pytest.mark.parametrize("options", [{"days": 0}, {"days": 10**6}, {"days": 1, "runs": 0}])
def test_impossible_numbers_are_refused(village, options):
    with pytest.raises(terravane.InputError, match="whole number"):
        simulate_spread(village, **options)


@pytest.mark.parametrize(
    "world",
    [
        flat_world(8, 8, ground=4, block=Block.EBONSTONE, hardmode=True),
        flat_world(60, 45, ground=5, block=Block.EBONSTONE, hardmode=True, world_surface=900.0),
        flat_world(61, 47, ground=0, block=Block.EBONSTONE, hardmode=True, world_surface=0.0),
    ],
)
def test_odd_worlds_have_an_answer(world):
    assert (after(world).tiles.block == world.tiles.block).all()


def test_the_command_writes_only_when_asked(village, tmp_path):
    terravane.save(village, "v.wld")
    data = cli_json("spread", "v.wld", "--days", 20, "--runs", 2, "--map", "v.png")
    assert data["output"] is None
    assert (tmp_path / "v.png").exists()
    assert len(data["dryad_by_day"]) == 21
    guide = next(place for place in data["places"] if place["name"] == "Guide's town")
    assert 0 < guide["lost"]["earliest"] <= guide["evil"]["latest"]

    words = cli("spread", "v.wld", "--days", 5, "--random-seed", 1, "-o", "out.wld").output
    assert words.startswith("After 5 days (2 hours of play)")
    assert "random seed 1)" in words
    expected = simulate_spread(village, 5, random_seed=1).world
    assert (terravane.load("out.wld").tiles.block == expected.tiles.block).all()


def test_hardmode_starts_with_a_v():
    assert cli_json("spread", "demo", "--days", 1)["dryad"]["hallow"] == 0
    assert cli_json("spread", "demo", "--days", 1, "--hardmode")["dryad"]["hallow"] > 0
