import json
from functools import cache

import prepare_accuracy
import pytest
from support import cli, flat_world, snapshot

import terravane
from terravane import Block, Box, InputError, RefusedError, plan_preparation, set_tiles
from terravane.answers.prepare import tell_prepare
from terravane.cli.text import answer_lines
from terravane.defence.preparing.plan import prepare_for

DEMO = terravane.demo_world()
# Out of any V's way, with evil that is about a week off.
PLAIN = flat_world(4200, 400, ground=100, world_surface=160.0, seed="1", spawn_x=300, spawn_y=99)
THREATENED = set_tiles(PLAIN, Box(420, 100, 440, 120), block=Block.EBONSTONE)


@cache
def demo_plan(game):
    return plan_preparation(DEMO, game=game)


def at_spawn(plan):
    return next(each for each in plan.chances if each.place.kind == "spawn")


@pytest.mark.parametrize(
    ("name", "plan"),
    [
        ("demo", lambda: demo_plan(None)),
        ("dice-roll", lambda: demo_plan("1.4.5")),
        ("dig-now", lambda: plan_preparation(THREATENED)),
        ("nothing", lambda: plan_preparation(PLAIN.with_header(remix=True))),
    ],
)
def test_the_words(name, plan):
    answer = tell_prepare(plan())
    snapshot(f"prepare-{name}", "\n".join(answer_lines(answer)) + "\n")
    assert json.loads(json.dumps(answer.to_json()))["answer"] == answer.headline
    assert answer.layer().marks


def test_a_base_is_named_as_the_players_own():
    plan = prepare_for(terravane.forecast(THREATENED, base=(410, 99)))
    assert "may reach your base (there already)" in tell_prepare(plan).headline


def test_a_base_gets_a_shaft_or_a_move_as_a_town_does():
    far_from_the_spawn = THREATENED.with_header(spawn_x=4000)
    assert not plan_preparation(far_from_the_spawn).shafts
    plan = plan_preparation(far_from_the_spawn, base=(280, 99))
    (step,) = plan.shafts
    assert (step.shaft.place.kind, step.savings[0].behind[-1], plan.moves) == ("base", 0, ())
    assert 310 < step.shaft.box.left < 420
    assert "Dig a shaft East of your base" in "".join(answer_lines(tell_prepare(plan)))

    plan = plan_preparation(far_from_the_spawn, base=(410, 99))
    (move,) = plan.moves
    assert move.to.chance < 0.05
    assert tell_prepare(plan).headline.startswith("Before the fight, move your base")


def test_evil_that_lies_in_the_jungle_calls_for_a_barrier_whatever_the_v():
    world = set_tiles(PLAIN, Box(100, 100, 500, 200), block=Block.JUNGLE_GRASS)
    assert not plan_preparation(world).jungle_needs_a_barrier
    answer = tell_prepare(
        plan_preparation(set_tiles(world, Box(400, 120, 410, 130), block="ebonstone"))
    )
    assert "a barrier for the jungle" in answer.headline
    assert any(r.task == "quarantine" for notice in answer.notices for r in notice.remedies)


def test_a_base_in_a_town_is_moved_once():
    (move,) = demo_plan(None).moves
    town = move.places[0]
    assert len(plan_preparation(DEMO, base=(town.x, town.y)).moves) == 1


def test_the_chances_and_the_gains_are_those_of_whole_worlds_played_out():
    """It takes some seconds, but nothing else checks the shortcut against the simulator."""
    world = flat_world(4200, 200, ground=100, world_surface=160.0, spawn_y=99)
    world = world.with_header(spawn_x=1500, dungeon_x=300)
    plan = plan_preparation(world, game="1.4.5")
    shares = prepare_accuracy.simulated(plan, world, 16)
    checks = prepare_accuracy.chance_checks(plan, shares).values()
    assert [check.said for check in checks] == pytest.approx([c.simulated for c in checks], abs=0.1)
    assert at_spawn(plan).evil[2] > at_spawn(plan).evil[0] + 0.15

    behind = prepare_accuracy.simulated(plan, prepare_accuracy.dug(plan), 16)
    gains = prepare_accuracy.gain_checks(plan, shares, behind).values()
    assert min(gain.said for gain in gains) > 0.1
    assert [gain.said for gain in gains] == pytest.approx([g.simulated for g in gains], abs=0.1)


def test_a_shaft_that_has_been_dug_holds_and_is_not_asked_for_again():
    plan = plan_preparation(THREATENED)
    (step,) = plan.shafts
    assert (at_spawn(plan).evil, step.can_wait) == (pytest.approx((0, 0, 1)), False)
    dug = prepare_accuracy.dug(plan)
    again = plan_preparation(dug)
    assert (at_spawn(again).evil, again.shafts) == ((0, 0, 0), ())
    for world, is_reached in ((THREATENED, True), (dug, False)):
        spread = terravane.simulate_spread(world.with_header(hardmode=True), 10, random_seed=1)
        assert bool(spread.timelines[0].evil.happened) == is_reached


@pytest.mark.parametrize(
    ("obstacle", "gap"), [({"wall": "Wood Wall"}, 1), ({"block": "air", "liquid": "shimmer"}, 12)]
)
def test_a_shaft_keeps_off_builds_and_shimmer(obstacle, gap):
    (usual,) = plan_preparation(THREATENED).shafts
    spot = usual.shaft.box._replace(top=110, bottom=112)
    (moved,) = plan_preparation(set_tiles(THREATENED, spot, **obstacle)).shafts
    assert not moved.shaft.box.grown(gap).overlaps(spot)


def test_with_the_spread_switched_off_only_the_v_counts():
    plan = plan_preparation(terravane.freeze(THREATENED))
    assert (at_spawn(plan).evil, plan.shafts) == ((0, 0, 0), ())


def test_no_chance_is_below_the_forecasts():
    plan = demo_plan("1.4.5")
    said = {each.place: each for each in plan.chances}
    for risk in (risk for risk in plan.forecast.places if risk.place in said):
        assert said[risk.place].evil[0] >= risk.evil - 0.02
        assert list(said[risk.place].evil) == sorted(said[risk.place].evil)


def test_the_ground_to_move_to_is_safe_in_the_seeds_v():
    (move,) = demo_plan(None).moves
    assert [place.name for place in move.places] == ["Nurse's town", "Desert Pylon"]
    spread = terravane.simulate_spread(DEMO, 10, hardmode=True, random_seed=1)
    evil = Block.EBONSTONE, Block.EBONSAND, Block.CORRUPT_GRASS
    assert any(block in spread.blocks(move.places[0].box.grown(20)) for block in evil)
    assert not any(block in spread.blocks(move.to.box.grown(20)) for block in evil)


def test_it_is_the_same_every_time_and_tells_its_progress():
    ticks = []
    plan = plan_preparation(THREATENED, progress=lambda: ticks.append(1))
    assert plan.to_json() == plan_preparation(THREATENED).to_json()
    assert len(ticks) == 3


def test_it_needs_a_world_that_has_the_fight_to_come():
    with pytest.raises(RefusedError, match="already in Hardmode"):
        plan_preparation(PLAIN.with_header(hardmode=True))
    with pytest.raises(InputError, match="world's file"):
        plan_preparation(terravane.sketch_world("1.1.1.5"))
    terravane.save(THREATENED, "Home.wld")
    assert "dig 1 shaft" in cli("prepare", "Home.wld").output
