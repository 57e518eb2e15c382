"""What a player is told about the Aether."""

import re

import pytest
from support import CASES, case, cli, cli_json, flat_world, needs_real_worlds, real_world, snapshot

import terravane
from terravane import Box, add_aether, find_aether, set_tiles, sketch_world
from terravane.answers.aether.add import answer_aether_add
from terravane.answers.aether.find import answer_aether_find
from terravane.answers.aether.zones import answer_aether_zones
from terravane.cli.text import answer_lines
from terravane.notices import Level

CENTER = 3850, 560
ROCK = flat_world(4200, 1200, ground=300, seed="7", dungeon_x=600, format=319)


def words(answer):
    return "\n".join(answer_lines(answer)) + "\n"


@pytest.fixture(scope="module")
def drained():
    return set_tiles(add_aether(ROCK, at=CENTER), liquid="none")


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("find_demo", ["find", "demo"]),
        ("find_hint", ["find", "demo", "--hint", 2]),
        ("find_seed", ["find", "--seed", "1.1.2.436095035"]),
        ("find_two_versions", ["find", "--seed", "1.1.1.0.5"]),
        ("find_phrase", ["find", "--seed", "1.1.1.4.mole people|5", "--hint", 1]),
        ("find_rolled", ["find", "--seed", "1.1.1.for the worthy"]),
        ("find_skyblock", ["find", "--seed", "1.1.1.256.5"]),
        ("list", ["find", "--seed", "1.1.1.0.5", "1.1.1.4.5", "1.1.1.hi", "1.1.1.256.5"]),
        ("zones_demo", ["zones", "demo"]),
        ("add_demo", ["add", "demo", "--another", "--dry-run"]),
    ],
)
def test_the_commands_words(name, arguments):
    snapshot(f"aether_{name}", cli("aether", *arguments).output)


def test_the_words_for_a_drained_aether_and_for_none(drained):
    walled = set_tiles(drained, Box(3000, 400, 4200, 410), block="Ebonstone")
    old = ROCK.with_header(generator_version=0)
    snapshot("aether_find_drained", words(answer_aether_find(walled)))
    snapshot("aether_refill", words(answer_aether_add(drained, refill=True)))
    snapshot("aether_none", words(answer_aether_find(old)) + words(answer_aether_zones(old)))


def test_a_refusal_offers_remedies_that_work(drained):
    with pytest.raises(terravane.RefusedError) as refusal:
        add_aether(drained)
    notice = refusal.value.notice
    refilled, second = (terravane.plan_aether(drained, **dict(r.options)) for r in notice.remedies)
    assert notice.at == refilled.center == CENTER != second.center
    assert find_aether(refilled.after).counts_as_biome


@pytest.mark.parametrize("seed", ["1.1.1.256.5", "1.1.1.0.double daring dangers|5", "skyblock"])
@pytest.mark.parametrize("answer_of", [answer_aether_find, answer_aether_zones])
def test_no_way_is_given_to_an_aether_that_does_not_exist(seed, answer_of):
    answer = answer_of(sketch_world(seed, "small"))
    assert answer.headline == "This seed's world has no Aether."
    assert (answer.facts["x"], answer.layer) == (None, None)
    assert not re.search(r"\d' ", words(answer))


@pytest.mark.parametrize("task", ["find", "zones"])
@pytest.mark.parametrize(
    ("seed", "times"), [("1.1.1.0.5", 1), ("1.1.1.1.5", 1), ("1.1.1.5", 0), ("1.1.1.0.5 1.4.5", 0)]
)
def test_assumed_rules_are_named_once(task, seed, times):
    seed, *made_in = seed.split()
    said = cli("aether", task, "--seed", seed, *(f"--made-in={v}" for v in made_in)).output
    assert said.count("assumed") == times


def test_a_phrase_of_1_4_6_is_not_put_down_to_1_4_5():
    rows = cli_json("aether", "find", "--seed", "1.1.1.0.creepy crawlies|5", "1.1.1.4.5")
    assert [row["made_in_words"] for row in rows] == ["1.4.6", "1.4.5 or later"]


@pytest.mark.parametrize("true_to_its_seed", [True, False])
def test_a_file_from_1_4_6_checks_the_rules(true_to_its_seed):
    land = sketch_world("1.1.1.0.12345").backdrop
    world = add_aether(land if true_to_its_seed else land.with_header(world_id=1))
    for answer in (answer_aether_find(world), answer_aether_zones(world)):
        (notice,) = (each for each in answer.notices if "1.4.6" in each.text)
        assert answer.facts["rules_confirmed"] is true_to_its_seed
        assert ("confirms" in notice.text) == (notice.level is Level.NOTE) == true_to_its_seed
        assert (answer.facts["x"], answer.facts["y"]) == (218, 449)
    assert answer.facts["exact"] is true_to_its_seed


@needs_real_worlds
@pytest.mark.parametrize("name", ["laid-out-as-326.wld", "laid-out-as-329.wld"])
def test_the_newest_formats_answer_as_their_original(name):
    original = answer_aether_find(real_world("v318-small-corruption-a.wld"))
    assert cli("aether", "find", CASES / name).output == words(original)
    assert (original.facts["x"], original.facts["y"]) == (3866, 631)


@needs_real_worlds
def test_an_aether_at_the_seeds_third_try():
    facts = answer_aether_find(case("third-candidate-v279.wld")).facts
    assert (facts["x"], facts["y"], facts["candidate"]) == (266, 660, 3)


def test_one_is_added_to_an_odd_world():
    """Narrow, upside down in its layers, with no seed, and a spawn and dungeon out of the world."""
    header = {"world_surface": 90.5, "rock_layer": 20.5, "spawn_x": -5, "dungeon_x": 2**31 - 1}
    world = flat_world(2001, 777, ground=3, block=terravane.Block.SAND, seed="", **header)
    terravane.save(world.with_header(generator_version=0, tenth_anniversary=True), "odd.wld")
    added = cli_json("aether", "add", "odd.wld", "--at", "700,300", "--map", "a.png")
    found = cli_json("aether", "find", added["output"])
    assert (found["x"], found["y"], found["counts_as_biome"]) == (700, 300, True)


def test_refilling_gives_the_place_away(drained):
    assert answer_aether_add(drained, refill=True).spoils == "aether"
