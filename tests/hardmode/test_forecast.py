from random import Random
from statistics import median

import numpy as np
import pytest
from hardmode_accuracy import calibrate, pairs, scores
from support import (
    CASES,
    EXPECTED,
    REAL_WORLDS,
    case,
    cli,
    cli_json,
    flat_world,
    needs_real_worlds,
    real_names,
    real_world,
)

import terravane
from terravane import Biome, Block, Box, Stripe, forecast, plan_hardmode, set_tiles, start_hardmode

SMALL = flat_world(4200, 1200, ground=300, seed="1395236827", dungeon_x=3600, dungeon_y=300)


@pytest.mark.parametrize(
    ("header", "options", "expected"),
    [
        ({"dungeon_x": 500}, {}, [0.9, 0.05, 0.05]),
        ({}, {}, [0.9 * 2 / 3, 0.9 / 3, 0.1 / 3, 0.1 / 3, 0.1 / 6, 0.1 / 6]),
        ({}, {"restarted": True}, [0.9, 0.05, 0.05]),
        ({}, {"layout": "right"}, [0.9, 0.05, 0.05]),
        ({}, {"game": "1.4.5"}, [0.5, 0.5]),
        ({"seed": "words", "dungeon_x": 500}, {"game": "1.3.5"}, [0.5, 0.5]),
        ({"dungeon_x": 500}, {"game": "1.3.3"}, [0.5, 0.5]),
    ],
)
def test_scenarios_and_their_weights(header, options, expected):
    outlook = forecast(SMALL.with_header(**header), **options)
    assert [scenario.probability for scenario in outlook.scenarios] == pytest.approx(expected)


def test_the_left_layout_is_the_likelier_and_1_4_5_reads_the_real_side():
    assert [scenario.layout for scenario in forecast(SMALL).scenarios[:2]] == ["left", "right"]
    assert {scenario.layout for scenario in forecast(SMALL, game="1.4.5").scenarios} == {"right"}


@pytest.mark.parametrize(("game", "widths"), [("1.4.3", (200, 249)), ("1.4.4", (304, 379))])
def test_medium_stripes_were_narrow_before_1_4_4(game, widths):
    evil = forecast(flat_world(6400, 4, ground=1, seed="1"), game=game).scenarios[0].evil
    assert (evil.widths[0], evil.widths[-1]) == widths


def test_the_same_input_gives_the_same_chances_however_they_are_asked_for():
    outlook = forecast(SMALL, at=[(1290, 400)])
    assert np.array_equal(outlook.hallow, forecast(SMALL).hallow)
    assert outlook.hallow.shape == outlook.evil.shape == (4200, 1200)
    assert 0 <= outlook.evil.min() <= (outlook.hallow + outlook.evil).max() <= 1.000001
    assert 0.1 < outlook.places[0].hallow < 0.6
    assert outlook.places[0].hallow == pytest.approx(outlook.hallow[1290, 400], abs=1e-5)
    assert outlook.hallow[:, -5:].max() == 0


def test_places_given_a_chance_are_hit_that_often():
    xs, ys = (axis.ravel().astype(np.int32) for axis in np.mgrid[800:3400:13, 151:400:81])
    chances, rates = calibrate(forecast(SMALL), xs, ys, conversions=1000)
    errors = np.sqrt(np.maximum(chances * (1 - chances), 0.004) / 1000)
    assert ((chances > 0.1) & (chances < 0.9)).sum() > 100
    assert (abs(rates - chances) < 4.5 * errors).all()
    assert (abs(rates - chances) < 2 * errors).mean() > 0.9


def test_town_risks_are_as_often_as_conversions_do_the_harm():
    demo = terravane.demo_world()
    risks = forecast(demo, game="1.4.5").places
    plans = [plan_hardmode(demo, game="1.4.5", random_seed=seed).places for seed in range(80)]
    assert sum(0.1 < (risk.homes_lost or risk.pylon_stops or 0) < 0.9 for risk in risks) >= 2
    for risk, *outcomes in zip(risks, *plans, strict=True):
        chance = risk.homes_lost or risk.pylon_stops or 0
        rate = np.mean([bool(outcome.evicted or outcome.pylon_stopped) for outcome in outcomes])
        assert abs(rate - chance) <= 3 * np.sqrt(chance * (1 - chance) / 80) + 0.01


def test_being_hit_is_hallow_or_evil():
    (spot, *_) = forecast(SMALL, game="1.4.5", at=(1640, 300)).places
    assert spot.hallow == pytest.approx(spot.evil) == pytest.approx(spot.either / 2)
    assert spot.either > 0.3


def test_a_biome_is_struck_as_often_as_its_chance_says():
    jungle = Box(2816, 320, 3200, 448)
    outlook = forecast(set_tiles(SMALL, jungle, block=Block.JUNGLE_GRASS), game="1.4.5")
    dice, struck = Random(1), []
    for _ in range(300):
        allowed = dice.choice(outlook.scenarios).evil
        drawn = dice.choice(allowed.starts), dice.choice(allowed.widths), dice.getrandbits(31)
        area = Stripe(Biome.CORRUPTION, allowed.side, *drawn).area(Box(0, 0, 4200, jungle.bottom))
        struck.append(area.within(jungle).size >= 0.01 * jungle.width * jungle.height)
    (risk,) = outlook.regions
    assert risk.chance_of_evil == pytest.approx(np.mean(struck), abs=0.07)
    assert risk.chance_of_evil > 2 * risk.evil > 0.1


def test_the_scenarios_add_up_to_the_whole():
    outlook = forecast(SMALL, at=(1400, 300))
    parts = [s.probability * outlook.given(s).places[0].either for s in outlook.scenarios]
    assert sum(parts) == pytest.approx(outlook.places[0].either)
    assert outlook.given(outlook.scenarios[1]).places[0].either < 0.2 < outlook.places[0].either


def test_a_v_with_given_starts():
    outlook = forecast(SMALL, game="1.4.5", at=[(1480, 300), (2820, 300), (1800, 300)])
    mine = outlook.with_starts(left_start=1300, right_start=3000, hallow="right")
    assert [(r.hallow, r.evil) for r in mine.places[:3]] == [(0, 1), (1, 0), (0, 0)]
    assert mine.start_ranges == {"left": (1260, 1675), "right": (2944, 3360)}
    assert outlook.with_starts(left_start=1300).is_toss_up
    with pytest.raises(terravane.RefusedError, match="no V still to come"):
        forecast(SMALL.with_header(hardmode=True)).with_starts(left_start=900)


def test_a_found_v_meets_the_ground_where_it_was_put_despite_old_evil_beside_it():
    world = set_tiles(SMALL.with_header(world_surface=420.0), Box(2700, 300, 3000, 480), block=25)
    plan = plan_hardmode(world, random_seed=3)
    landed = {stripe.biome: at.x for stripe, at in forecast(plan.after).landed.items()}
    assert landed == pytest.approx({b: s.middle for b, s in plan.on_the_ground.items()}, abs=25)


def test_the_ground_and_the_regions():
    world = set_tiles(SMALL, Box(2496, 320, 2624, 384), block="sand")
    outlook = forecast(world, restarted=True)
    hallow, evil = outlook.landings(outlook.scenarios[0])
    assert (hallow.x, hallow.y, evil.x) == pytest.approx((1176 + 180, 300, 2759 - 180), abs=4)
    assert len(outlook.safe_stretches) == 3
    for first, last in outlook.safe_stretches:
        assert (outlook.hallow + outlook.evil)[first : last + 1, 300].max() < 0.01
    (desert,) = outlook.regions
    assert desert.evil == pytest.approx(outlook.evil[2496:2624, 320:384].mean(), abs=0.01)
    assert desert.converted == pytest.approx(desert.evil + desert.hallow)


@pytest.mark.parametrize(
    ("options", "follows"),
    [
        ({}, True),
        ({"layout": "right"}, True),
        ({"hallow": "right"}, False),
        ({"left_start": 850}, False),
    ],
)
def test_a_v_is_found_after_the_fact(options, follows):
    plan = plan_hardmode(SMALL, random_seed=3, **options)
    aftermath = forecast(plan.world).aftermath
    assert aftermath.follows_seed is follows
    for found, real in zip(aftermath.stripes, plan.stripes, strict=True):
        assert (found.biome, found.side) == (real.biome, real.side)
        assert abs(found.start_x - real.start_x) < 110


@pytest.mark.parametrize(
    "box",
    [Box(0, 0, 0, 0), Box(0, 0, 4200, 1200), Box(0, 320, 900, 1200), Box(1200, 500, 1800, 650)],
)
def test_no_v_is_invented(box):
    world = set_tiles(SMALL, box, block=Block.PEARLSTONE).with_header(hardmode=True)
    assert forecast(world).aftermath.stripes == []


def test_a_place_that_has_been_cleansed_no_longer_lies_in_the_stripe():
    after = start_hardmode(SMALL, random_seed=3)
    cleansed = terravane.purify(after, area="1356,300 +100")
    assert [forecast(w, at=(1356, 300)).places[0].hallow for w in (after, cleansed)] == [1, 0]


def test_a_stripe_from_a_start_that_the_game_cannot_roll_is_no_v():
    world = start_hardmode(SMALL, random_seed=3, left_start=500, hallow="left", only="hallow")
    assert forecast(world).aftermath.stripes == []


@needs_real_worlds
def test_a_world_without_a_seed_or_a_v_is_given_neither():
    said = cli_json("forecast", CASES / "no-such-stripe-v270.wld")
    assert said["landed"] == {"hallow": None, "evil": None, "follows_seed": None, "layout": None}
    assert "seed" not in cli("forecast", CASES / "no-such-stripe-v270.wld").output.replace(
        "--random-seed", ""
    )


@needs_real_worlds
def test_a_v_that_missed_its_seed_is_found_where_it_is():
    result = forecast(case("v-off-seed-v230.wld"))
    assert abs(result.aftermath.hallow.start_x - 884) <= 75
    assert (result.scenarios[0].hallow.starts, result.aftermath.follows_seed) == ((2549,), False)


def test_a_purified_v_is_gone():
    terravane.save(terravane.purify(start_hardmode(SMALL)), "a.wld")
    said = cli_json("forecast", "a.wld")
    assert (said["scenarios"], said["landed"]["hallow"], said["landed"]["evil"]) == ([], None, None)


@needs_real_worlds
@pytest.mark.parametrize("name", real_names(lambda facts: "hallow_stripe" in facts))
def test_real_vs_are_found(name):
    found, expected = forecast(real_world(name)).aftermath.hallow, EXPECTED[name]["hallow_stripe"]
    assert found.side == expected["side"]
    assert abs(found.start_x - expected["fitted_start_x"]) <= 75


@needs_real_worlds
def test_scores_on_real_pairs():
    results = {pair.name: scores(pair) for pair in pairs(REAL_WORLDS)}
    assert [name for name, result in results.items() if not result[0]] == [
        "v194-medium-corruption-b"
    ]
    assert [name for name, result in results.items() if result[1] == "right"] == [
        "v279-small-corruption-c"
    ]
    followed = [result[2] for result in results.values() if result[0]]
    assert median(score.overlap for score in followed) >= 0.70
    assert median(score.brier for score in followed) <= 0.04


def test_a_seed_says_nothing_of_towns_that_it_cannot_see():
    assert "town" not in cli("forecast", "--seed", "1.1.1.1395236827").output


def test_the_json_keys_that_scripts_rely_on():
    said = cli_json("forecast", "demo")
    assert said["scenarios"][0]["probability"] == 0.9
    assert (
        said["scenarios"][0]["hallow"].items() >= {"side": "left", "start_x": [1176, 1176]}.items()
    )
    assert said["scenarios"][1]["evil"]["start_x"] == [2524, 2940]
    assert {place["kind"] for place in said["places"]} == {"spawn", "town", "pylon", "dungeon"}
    assert all(place.keys() >= {"name", "x", "y", "hallow", "evil"} for place in said["places"])
    assert max(place["evil"] for place in said["places"]) > 0.9


def test_a_seed_alone_gives_its_worlds_scenarios():
    from_seed = cli_json("forecast", "--seed", "1.1.1.1395236827", "--map", "seed.png")
    stripes = [
        [s[biome]["start_x"] for s in said["scenarios"] for biome in ("hallow", "evil")]
        for said in (from_seed, cli_json("forecast", "demo"))
    ]
    assert (stripes[0], from_seed["game"]) == (stripes[1], "1.4.4.9")
    bare = cli_json("forecast", "--seed", "1395236827", "--size", "small", "--game", "1.4.4")
    assert bare["scenarios"] == from_seed["scenarios"]
    assert not cli_json("forecast", "--seed", "1395236827", "--size", "small")["scenarios"][0][
        "seeded"
    ]
