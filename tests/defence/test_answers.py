"""What a player is told of leaks and barriers, and the guards on building one."""

from dataclasses import replace
from pathlib import Path

import pytest
from digger import dug_by_the_words
from specimens import specimen
from support import cli, cli_json, flat_world, needs_real_worlds, real_world, snapshot

import terravane
from terravane import Block, Box, RefusedError, find_leaks, plan_quarantine, set_tiles
from terravane.answers.leaks import answer_leaks
from terravane.answers.quarantine import answer_quarantine, tell_quarantine
from terravane.cli.text import answer_lines
from terravane.words import percent
from terravane.world.records import EntityKind, Mods, TileEntity, TownNpc

HOME = "170, 80 to 229, 159"
GUIDE = TownNpc(22, "Andrew", 0, 0, False, 200, 100)

LAND = set_tiles(flat_world(400, 320, hardmode=True), Box(80, 100, 90, 200), block="Ebonstone")
DEEP = set_tiles(flat_world(400, 320, hardmode=True), Box(100, 180, 110, 200), block="Ebonstone")
SPECKED = set_tiles(LAND, Box(200, 140, 203, 141), block="Pearlstone")
WALLED = terravane.quarantine(LAND, HOME)
BRIDGED = set_tiles(WALLED, Box(160, 130, 170, 131), block="Stone")
BLIND = replace(LAND, mods=Mods((), False, b""))


def words(answer):
    return "\n".join(answer_lines(answer)) + "\n"


def with_pylon(world, style, x=200, y=96):
    fields = {"block": Block.TELEPORTATION_PYLON, "frame_x": 54 * style, "frame_y": 0}
    world = set_tiles(world, Box.around(x, y), **fields)
    npcs = tuple(TownNpc(id_, "", 0, 0, False, x + step, 100) for id_, step in ((22, 0), (18, 5)))
    return replace(world, entities=(TileEntity(EntityKind.PYLON, 0, x, y),), npcs=npcs)


@pytest.fixture(scope="module")
def demo_plan():
    return plan_quarantine(terravane.demo_world(), "towns")


@pytest.mark.parametrize(
    ("name", "world", "sealed"),
    [
        ("open", LAND, False),
        ("inside", SPECKED, False),
        ("bridged", BRIDGED, False),
        ("sealed", WALLED, True),
        ("too-near", replace(WALLED, npcs=(GUIDE,)), True),
    ],
)
def test_the_words_of_leaks(name, world, sealed):
    answer = answer_leaks(world, HOME)
    assert answer.facts["sealed"] == sealed != answer.problem_found
    assert answer.headline.startswith("Not sealed") != sealed
    assert answer.headline.startswith("Sealed") == (name == "sealed")
    snapshot(f"leaks-{name}", words(answer))


@pytest.mark.parametrize(
    ("name", "world", "options"),
    [
        ("plain", LAND, {"protect": HOME}),
        ("inside", SPECKED, {"protect": HOME}),
        ("purified", SPECKED, {"protect": HOME, "purify": True, "build": True}),
        ("needless", WALLED, {"protect": HOME}),
        ("contain", DEEP, {"contain": True}),
        ("bombs", LAND, {"protect": HOME, "bombs": True}),
        ("both", DEEP, {"protect": HOME, "contain": True}),
        ("blind", BLIND, {"protect": HOME}),
    ],
)
def test_the_words_of_quarantine(name, world, options):
    snapshot(f"quarantine-{name}", words(answer_quarantine(world, **options)))


def test_the_words_on_the_demo(demo_plan):
    snapshot("leaks-demo", words(answer_leaks(demo_plan.before, "towns")))
    snapshot("quarantine-demo", words(tell_quarantine(demo_plan)))


def test_a_barrier_that_only_the_v_can_spoil_is_called_just_that(demo_plan):
    unless = f"unless the V lands inside ({percent(demo_plan.chance_of_the_v)} chance)."
    assert answer_leaks(demo_plan.after, "towns").headline == f"Nothing can spread in {unless}"
    assert f"will keep the infection out {unless}" in tell_quarantine(demo_plan).headline
    # The V cannot land on this spot, but it can between the spot and its barrier.
    spot = Box(2126, 285, 2130, 294)
    report = find_leaks(demo_plan.after, spot)
    assert report.holds_but_for_the_v
    assert not any(leak.tiles.within(spot).size for leak in report.leaks)
    assert not report.sealed


def test_a_v_that_can_only_come_near_is_not_blamed_on_the_barrier(demo_plan):
    answer = answer_leaks(demo_plan.after, "Guide")
    assert answer.facts["sealed"]
    assert "but the V may land so near that the Guide" in answer.headline
    assert not any(notice.remedies for notice in answer.notices)


@pytest.mark.parametrize(("world", "why"), [(SPECKED, "shuts in 3"), (BLIND, "twld")])
def test_no_route_saves_what_a_guard_refuses(world, why):
    plan = plan_quarantine(world, HOME)
    assert plan.legs
    assert any(why in notice.text for notice in tell_quarantine(plan).notices)
    for route in (
        lambda: terravane.quarantine(world, HOME),
        lambda: terravane.save(plan.world, "a.wld"),
        lambda: terravane.save_plan(plan, Path("a.wld")),
        lambda: terravane.encode(terravane.freeze(plan.world)),
        lambda: answer_quarantine(world, HOME, build=True),
    ):
        with pytest.raises(RefusedError, match=why):
            route()
    assert not Path("a.wld").exists()


def test_the_command_builds_nothing_around_infection():
    terravane.save(SPECKED, "w.wld")
    assert cli_json("quarantine", "w.wld", "--protect", HOME)["output"] is None
    assert "--purify" in cli("quarantine", "w.wld", "--protect", HOME, "--build", status=1).stderr
    assert [path.name for path in Path().glob("*.wld")] == ["w.wld"]
    assert cli_json("quarantine", "w.wld", "--protect", HOME, "--build", "--purify")["output"]


def test_a_home_that_evil_is_near_gets_its_ground_back():
    world = replace(set_tiles(LAND, Box(160, 105, 165, 110), block="Ebonstone"), npcs=(GUIDE,))
    assert plan_quarantine(world, "towns").infected_inside == 25
    after = terravane.quarantine(world, "towns", purify=True)
    assert answer_leaks(after, "towns").headline.startswith("Sealed")
    spread = terravane.simulate_spread(after, 300, random_seed=1)
    assert [each.lost.by_run for each in spread.timelines if each.lost] == [(None,)]


def test_a_barrier_too_near_a_home_gets_another_around_it():
    plan = plan_quarantine(replace(WALLED, npcs=(GUIDE,)), HOME)
    assert plan.legs
    assert not plan.check.at_risk


def test_a_home_that_cannot_be_kept_is_in_the_first_sentence():
    # All is built over but a clearing, which is smaller than the ground that the home counts.
    world = set_tiles(set_tiles(LAND, wall="Wood"), Box(170, 70, 231, 131), wall=0)
    world = replace(world, npcs=(GUIDE,))
    plan = plan_quarantine(world, "towns")
    assert plan.check.sealed
    for answer in (tell_quarantine(plan), answer_leaks(plan.after, "towns")):
        assert "the Guide loses a home" in answer.headline.split(". ")[0]


def test_a_pylon_can_be_stopped_from_outside():
    # Far enough for the homes, but within what a Forest Pylon counts.
    world = set_tiles(flat_world(900, 320, hardmode=True), Box(80, 100, 90, 200), block="Crimstone")
    walled = terravane.quarantine(world, "400, 40 to 510, 150")
    report = find_leaks(with_pylon(walled, 0, 450), "towns")
    assert (report.sealed, report.at_risk.npcs) == (True, ())
    assert "the Forest Pylon stops working" in report.at_risk.in_words
    assert not plan_quarantine(with_pylon(world, 0, 450), "towns").check.at_risk


def test_purifying_states_its_consequences():
    world = set_tiles(LAND, Box(180, 101, 220, 110), block="Pearlstone")
    answer = answer_quarantine(with_pylon(world, 2), "towns", purify=True)
    assert "The Hallow Pylon stops working" in answer.headline
    assert answer.facts["consequences"]["pylons_stopped"] == ["Hallow Pylon"]


def test_containing_finishes_in_an_odd_world():
    """Every kind of tile at random, in the corner of a thin world whose layers make no sense."""
    world = specimen(279, 700, 60, 1).with_header(hardmode=True, world_surface=900.5)
    world = set_tiles(replace(world, chests=()), Box(60, 0, 700, 60), block="Air")
    world = set_tiles(world, Box(0, 0, 700, 60), wall=0, block_paint=0, wall_paint=0, flags=0)
    world = set_tiles(world, Box(200, 25, 700, 60), block="Stone")
    terravane.save(set_tiles(world, Box(500, 30, 510, 60), block="Crimstone"), "odd.wld")
    plan = cli_json("quarantine", "odd.wld", "--contain", "--build", "--map", "odd.png")
    assert plan["sealed"]
    assert plan["dig"] > 0
    assert cli_json("leaks", plan["output"], "--protect", "200, 0 to 230, 59")["sealed"]


def test_the_rows_alone_make_a_tight_barrier():
    assert find_leaks(dug_by_the_words(LAND, answer_quarantine(LAND, HOME)), HOME).sealed


@needs_real_worlds
def test_so_they_do_in_a_played_world():
    world = real_world("v194-small-corruption-a.post.wld")
    answer = answer_quarantine(world, "towns")
    assert len(answer.sections[0].rows) == answer.facts["steps"]
    assert not find_leaks(world, "towns").sealed
    assert find_leaks(dug_by_the_words(world, answer), "towns").sealed


@needs_real_worlds
def test_a_pirate_who_lives_in_the_dungeon_keeps_his_home():
    world = real_world("v094-small-corruption-hm-a.wld")
    assert "Pirate" in find_leaks(world, "towns").to_json()["homes_at_risk"]
    after = terravane.quarantine(world, "towns", purify=True)
    assert answer_leaks(after, "towns").headline.startswith("Sealed")
    spread = terravane.simulate_spread(after, 300, random_seed=1)
    assert {each.lost.by_run for each in spread.timelines if each.place.npcs} == {(None,)}
