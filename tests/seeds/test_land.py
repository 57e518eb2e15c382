"""A seed's map, and the forecast that is made from it."""

import csv
import io

import numpy as np
import pytest
import seed_accuracy
from support import cli, cli_json, flat_world, needs_real_worlds, real_world, snapshot

import terravane
from terravane import Biome, InputError, forecast, sketch_world
from terravane.answers.forecast import answer_forecast
from terravane.seeds import guesses
from terravane.seeds.first_evil import first_evil_patch

SEED = "1.1.1.1395236827"


def land_of(number, size="small", made_in="1.4.4"):
    return sketch_world(number, size, made_in).land


def shafts_of(land):
    return guesses.shaft_edges(land.first_mass_of_mud, land.replay.setup, land.replay.layout.width)


def patch_beside_the_shafts(land):
    snow = guesses.snow_columns(land.number, land.replay)
    is_crimson, desert = land.evil is Biome.CRIMSON, land.likeliest_desert.box
    box, chance = first_evil_patch(
        land.number, land.replay, is_crimson, shafts_of(land), snow, desert
    )
    return box.left, box.right, round(chance * guesses.GUESSES)


@pytest.mark.parametrize(
    ("seed", "setup", "levels", "snow", "mud", "desert", "evil", "island"),
    [
        (
            (1, "small", "1.4.4"),
            (False, 3535, 1050, 2706, 2953),
            (337, 403, 849),
            (2637, 3064, 2544, 3197),
            974,
            (1613, 357, 528, 175),
            (1281, 1592, 43),
            (1255, 93),
        ),
        (
            (466223038, "medium", "1.4.4"),
            (True, 824, 4544, 1937, 2244),
            (493, 631, 1279),
            (1706, 2155, 1146, 1972),
            4697,
            (3692, 462, 806, 94),
            (1045, 1367, 185),
            (4918, 105),
        ),
        (
            (573281968, "small", "1.4.5"),
            (True, 415, 3360, 1410, 1651),
            (337, 529, 849),
            (1214, 1580, 943, 1558),
            3504,
            (2458, 293, 570, 196),
            (588, 978, 194),
            (3704, 121),
        ),
        (
            (1525319986, "small", "1.4.5"),
            (True, 712, 3486, 1339, 1597),
            (337, 421, 805),
            (1085, 1534, 858, 1453),
            3532,
            (2372, 329, 592, 200),
            (1558, 1897, 200),
            (2608, 109),
        ),
    ],
)
def test_the_land_of_known_seeds(seed, setup, levels, snow, mud, desert, evil, island):
    land = land_of(*seed)
    replay, own = land.replay, land.replay.setup
    assert (own.dungeon_on_left, own.dungeon_x, own.jungle_x, own.snow_west, own.snow_east) == setup
    assert (replay.layout.surface, replay.layout.rock, replay.lava) == levels
    assert tuple(guesses.snow_columns(land.number, replay)[[300, -1]].ravel()) == snow
    assert (land.first_mass_of_mud, land.island, land.evil) == (mud, island, Biome.CORRUPTION)
    box = land.likeliest_desert.box
    allowed = guesses.deserts_beside(shafts_of(land), land.number, replay).count(box)
    assert (box.left, box.top, box.height, allowed) == desert
    assert patch_beside_the_shafts(land) == evil


def test_crimson_by_chance():
    land = land_of(155531644)
    assert (land.evil, patch_beside_the_shafts(land)) == (Biome.CRIMSON, (3248, 3620, 123))
    chosen = sketch_world("1.1.1.155531644").land
    assert (chosen.evil, chosen.evil_by_chance) == (Biome.CORRUPTION, Biome.CRIMSON)


@pytest.mark.parametrize(("jungle", "west"), [((1700, 1800), 1188), ((3000, 3500), 1613)])
def test_the_desert_gives_way_to_the_jungle(jungle, west):
    (desert,) = guesses.deserts_beside(np.array(jungle)[:, None], 1, land_of(1).replay)
    assert desert.left == west


def test_the_jungles_guesses_are_wider_than_its_shaft():
    land = land_of(1525319986)
    low, high = np.quantile(np.mean(shafts_of(land), axis=0), [0.1, 0.9])
    assert land.jungle_middles[0] < low < high < land.jungle_middles[1]


@needs_real_worlds
@pytest.mark.parametrize("name", ["v279-small-corruption-d.wld", "v315-small-corruption-a.wld"])
def test_a_seed_forecasts_as_its_file_does(name):
    world = real_world(name)
    sketch = seed_accuracy.sketch_of(world)
    marks = seed_accuracy.landmarks(world, sketch)
    assert all(marks[each] for each in ("ores", "island", "desert", "by_chance"))
    edges = seed_accuracy.surface_jungle(world)
    from_seed = forecast(sketch, game=world.played_in(), jungle=edges).regions
    for ours, real in zip(from_seed, forecast(world).regions, strict=True):
        assert ours[:3] == pytest.approx(real[:3], abs=0.08)


def test_guessed_biomes_have_the_odds_of_real_ones():
    """The small sample that a seed uses, against the large one, over the very same snow."""
    outlook = forecast(sketch_world("1.1.1.0.12345"))
    snow = outlook.world.land.snow.area
    hallow, evil = (float(chances.mean()) for chances in outlook.chances(*snow.cells))
    ours = outlook.regions[1]
    assert (ours.name, ours.hallow, ours.evil) == pytest.approx(("snow", hallow, evil), abs=0.01)
    assert evil > 0.05


def test_the_jungles_edges_settle_its_chance():
    def chance(jungle):
        return forecast(sketch_world(SEED), jungle=jungle).regions[0].chance_of_evil

    assert chance("1900 east to 3300 east") < 0.02 < chance(None) < 0.8
    assert chance("2,300' East to 900' East") > 0.9


@pytest.mark.parametrize(
    ("jungle", "complaint"),
    [
        ("1200 west to 2700 west", "other side"),
        ("1200 east to 1250 east", "cannot run"),
        ("1200 east", "not two edges"),
        ("1200 east to 9000 east", "outside this world"),
    ],
)
def test_edges_that_cannot_be(jungle, complaint):
    with pytest.raises(InputError, match=complaint):
        forecast(sketch_world(SEED), jungle=jungle)


def test_a_file_needs_no_edges():
    with pytest.raises(InputError, match="shows its jungle"):
        forecast(flat_world(), jungle="1 to 2")


@pytest.mark.parametrize(("seed", "made_in"), [("1.1.1.2.12345", None), (SEED, "1.4.3")])
def test_unknown_land_is_left_out(seed, made_in):
    sketch = sketch_world(seed, made_in=made_in)
    answer = answer_forecast(sketch)
    assert (answer.facts["land"], answer.facts["regions"]) == (None, [])
    assert any("leaves out the snow" in notice.text for notice in answer.notices)
    assert not any("jungle" in mark.legend for mark in answer.layer().marks)
    assert [risk.name for risk in forecast(sketch, jungle=(600, 1300)).regions] == ["jungle"]


def test_a_biome_of_a_seed_is_a_place():
    sketch = sketch_world(SEED)
    assert sketch.land.snow.box.holds(*terravane.parse_position(sketch, "snow"))


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("base_and_jungle", [SEED, "--base", "900 east", "--jungle", "1500 east to 3000 east"]),
        ("bare", ["155531644", "--size", "small"]),
        ("secret", ["1.1.1.2.12345"]),
        ("list", [SEED, "--seed", "2.1.1.0.5", "--seed", "1.1.1.32.5"]),
    ],
)
def test_the_words(name, arguments):
    snapshot(f"seed_forecast_{name}", cli("forecast", "--seed", *arguments).output)


def test_a_list_gives_the_figures_of_single_forecasts():
    listed = cli("forecast", "--seed", "-", "--csv", stdin=f"{SEED}\n12345\n", status=1).stdout
    good, bad = csv.DictReader(io.StringIO(listed))
    for region in cli_json("forecast", "--seed", SEED)["regions"]:
        for figure in ("evil", "hallow", "chance_of_evil", "chance_of_hallow"):
            assert float(good[f"{region['name']}_{figure}"]) == round(region[figure], 4)
    assert (good["hallow_side"], "small, medium or large" in bad["error"]) == ("west", True)


def test_a_list_leaves_out_worlds_that_the_game_cannot_open():
    rows = cli_json("forecast", "--seed", "5", "--seed", "6", "--size", "small", "--game", "1.4.4")
    assert [row["made_in"] for row in rows] == ["1.4.4"] * 2
    assert (
        "for one seed" in cli("forecast", "--seed", SEED, "--csv", "--base", "1,2", status=2).output
    )
