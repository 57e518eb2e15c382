"""Searching for seeds."""

from collections import deque
from itertools import islice
from random import Random

import numpy as np
import pytest
from support import cli, cli_json, snapshot

import terravane
from terravane import TerravaneError, answer_seeds, forecast, search_seeds, sketch_world
from terravane.cli import seed_search
from terravane.game.random_kernel import GameRandom
from terravane.seeds import linear_kernel
from terravane.seeds.search import run
from terravane.seeds.search.candidate import judge
from terravane.seeds.search.sieve import BLOCK, BLOCKS
from terravane.seeds.search.wish import read_wish

OLD = {"size": "small", "game": "1.4.4"}
NEW = {"size": "small", "game": "1.4.5"}
USUAL = OLD | {"evil_misses": "jungle", "aether_above": "300 deep"}


def searched(count=3, **conditions):
    return deque(search_seeds(count=count, random_seed=1, **conditions), maxlen=1).pop()


def sketches(**conditions):
    """As a player would paste them."""
    found = searched(**conditions).found
    assert found
    return [(sketch_world(str(each.seed), made_in=conditions["game"]), each) for each in found]


def test_the_linear_form_is_the_generator_in_every_class():
    dice, quick = Random(0), GameRandom(0)
    edges = 0, 1, 161803398, 161803399, 2**31 - 2, 2**31 - 1
    seeds = [*edges, *(dice.randrange(2**31) for _ in range(400))]
    for seed in seeds:
        linear_kernel.restart(quick, seed)
        ordinary = GameRandom(seed)
        assert [quick.raw() for _ in range(120)] == [ordinary.raw() for _ in range(120)]
    assert np.bincount(list(map(linear_kernel.class_of, seeds)), minlength=4).min() > 10


@pytest.mark.parametrize("first", [0, 600_000_000, 2_000_000_000, 2**31 - 3000])
def test_the_first_three_draws_are_sifted_exactly(first):
    wanted = np.random.default_rng(0).integers(0, 2, (100, 100, 2), np.uint8)
    seeds = np.empty(3000, np.int32)
    kept = seeds[: linear_kernel.sift_openings(first, wanted, seeds)].tolist()

    def is_wanted(random):
        return wanted[random.below(100), random.below(100), random.below(2)]

    assert kept == [seed for seed in range(first, first + 3000) if is_wanted(GameRandom(seed))]


@pytest.mark.parametrize(
    ("keyword", "biome"),
    [
        ("evil_misses", "jungle"),
        ("evil_hits", "jungle"),
        ("hallow_misses", "snow"),
        ("hallow_hits", "desert"),
    ],
)
def test_the_forecast_bears_out_a_crossing(keyword, biome):
    stripe, verb = keyword.split("_")
    for sketch, found in sketches(**OLD, **{keyword: biome}):
        (risk,) = (risk for risk in forecast(sketch).regions if risk.name == biome)
        struck = getattr(risk, f"chance_of_{stripe}")
        sure = struck if verb == "hits" else 1 - struck
        assert sure == found.reasons[0].chance > (0.7999 if verb == "hits" else 0.8999)


@pytest.mark.parametrize("game", ["1.4.4", "1.4.3", "1.3.5"])
def test_the_forecast_bears_out_the_side_and_the_distance(game):
    found = searched(2, size="small", game=game, hallow="east", from_spawn="600 ft").found
    assert len(found) == 2
    for each in found:
        outlook = forecast(sketch_world(str(each.seed), "small"), game=game)
        assert outlook.scenarios[0].hallow.side == "right"
        near = np.arange(2100 - 300, 2100 + 300)
        assert sum(outlook.chances(near, outlook.ground[near])).max() < 0.1


def test_the_forecast_and_the_aether_bear_out_the_rest():
    wishes = {
        "aether": "west",
        "aether_above": 500,
        "aether_below": "400 deep",
        "jungle_risk": "10%",
    }
    for sketch, found in sketches(**NEW, **wishes, evil="crimson", ores="tin, gold"):
        x, y = terravane.predict_aether(str(found.seed)).center
        assert x < 2100
        assert 400 <= sketch.layout.feet_deep(y) <= 500
        assert (sketch.evil, sketch.land.evil_by_chance) == ("crimson", "crimson")
        assert {"tin", "gold"} < set(sketch.land.ores)
        assert forecast(sketch).regions[0].chance_of_evil <= 0.1


@pytest.mark.parametrize(
    "conditions",
    [
        USUAL,
        OLD | {"hallow": "west", "from_spawn": 500},
        OLD | {"hallow_hits": "snow", "dungeon": "east", "restarted": True},
        NEW | {"jungle_risk": 15, "aether_below": 500},
    ],
)
def test_the_sieve_throws_out_no_seed_that_fits(conditions):
    wish, first = read_wish(**conditions), 40_000 * BLOCK
    fitting = [number for number in range(first, first + 120) if judge(wish, number)]
    sifted = (int(each.found.seed.text) for each in run.scan(wish, [40_000]) if each.found)
    assert fitting
    assert list(islice(sifted, len(fitting))) == fitting


def test_a_number_that_is_a_secret_seed_is_never_offered():
    wish = read_wish(**OLD, from_spawn=2)
    assert [bool(judge(wish, number)) for number in (5162019, 5162020)] == [True, False]


@pytest.mark.parametrize(
    ("conditions", "complaint"),
    [
        ({}, "Say what you want"),
        ({"hallow": "west"}, "dice roll"),
        (NEW | {"evil_misses": "jungle"}, "dice roll"),
        ({"game": "1.4.3", "aether": "west"}, "has no Aether"),
        ({"game": "1.4.3", "ores": "tin"}, "unknown way"),
        ({"game": "1.2.4", "hallow": "west"}, "has no seeds"),
        (OLD | {"evil_misses": "snow", "evil_hits": "snow"}, "both hit and miss"),
        (OLD | {"evil_hits": "snow", "hallow_hits": "snow", "dungeon": "west"}, "at once"),
        (OLD | {"from_spawn": 3000}, "no seed where it is 90% sure"),
        (OLD | {"hallow": "west", "sure": 99}, "no seed where it is 99% sure"),
        (OLD | {"evil_misses": "ocean"}, "jungle, snow or desert"),
        ({"ores": ["tin", "copper"]}, "never both"),
        ({"aether": "west", "dungeon": "left"}, "other side"),
        ({"aether_above": 50}, "never above"),
        ({"aether_below": 5000}, "nor below"),
        ({"aether_above": 300, "aether_below": 400}, "both above"),
        ({"aether_above": "300 west"}, "not a depth"),
        ({"jungle_risk": 0.2}, "percentage"),
        ({"evil": "crimson", "count": 0}, "from 1 to"),
    ],
)
def test_what_cannot_be_had_is_refused_before_any_search(conditions, complaint):
    with pytest.raises(TerravaneError, match=complaint):
        search_seeds(**conditions)


def test_a_search_that_finds_nothing_gives_up_unless_told_not_to(monkeypatch):
    monkeypatch.setattr(run, "_PATIENCE", 50_000)
    hopeless = NEW | {"aether_above": 142}
    answer = answer_seeds(**hopeless, random_seed=1)
    assert (answer.facts["ending"], answer.problem_found) == ("gave up", True)
    steps = list(islice(search_seeds(**hopeless, random_seed=1, keep_going=True), 6))
    assert not any(step.ending for step in steps)
    assert steps[-1].tested > answer.facts["tested"]


def test_a_search_goes_round_all_seeds_once():
    asked = []

    def scanner(wish, blocks):
        asked.extend(block % BLOCKS for block in blocks)
        yield from run.scan(wish, [BLOCKS - 1, BLOCKS])

    search = searched(1000, **OLD, aether_above=160, ores="tin lead", scanner=scanner)
    assert sorted(asked) == list(range(2**31 // BLOCK))
    assert (search.ending, search.tested) == ("all tested", 2**31)
    assert all(not BLOCK <= int(each.seed.text) < 2**31 - BLOCK for each in search.found)


def test_finds_stream_and_can_be_told_at_any_step():
    steps = list(search_seeds(**USUAL, count=3, random_seed=1))
    assert sorted({len(step.found) for step in steps}) == [0, 1, 2, 3]
    assert [step.progress for step in steps] == sorted(step.progress for step in steps)
    assert terravane.tell_seeds(steps[-2]).headline.startswith("Stopped with 2 seeds")
    pins = terravane.seed_map(steps[-1].found[0]).marks
    assert {"Aether", "Jungle", "Snow"} <= {getattr(pin, "name", "") for pin in pins}


def test_all_cores_find_the_same_seeds_as_one(monkeypatch):
    monkeypatch.setattr(seed_search, "WORK_OF_A_TASK", 1)
    monkeypatch.setattr("os.cpu_count", lambda: 3)
    rare = {"aether_above": "200 deep", "ores": "tin,lead,tungsten,platinum", "evil": "crimson"}
    flags = [f"--{key.replace('_', '-')}={value}" for key, value in (OLD | rare).items()]
    on_one = answer_seeds(**OLD, **rare, count=30, random_seed=7).facts
    on_all = cli_json("seeds", *flags, "--count", 30, "--random-seed", 7)
    assert (on_all["seeds"], on_all["tested"]) == (on_one["seeds"], on_one["tested"])
    assert on_one["tested"] > 2 * BLOCK


def test_each_search_starts_somewhere_else():
    firsts = {str(answer_seeds(**OLD, dungeon="west", count=1).facts["seeds"]) for _ in range(4)}
    assert len(firsts) > 1


def test_the_words():
    usual = "--game", "1.4.4", "--evil-misses", "jungle", "--aether-above", "400 deep"
    newest = "--jungle-risk", "10", "--ores", "lead", "--difficulty", "master"
    runs = [cli("seeds", *each, "--count", 2, "--random-seed", 1) for each in (usual, newest)]
    refused = cli("seeds", "--evil-misses", "jungle", status=1)
    snapshot("seeds", "\n".join(run.output for run in (*runs, refused)))
