"""A barrier that a person would dig: where it runs, what it tells of, and that its words hold."""

from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from digger import breaches, dug_by_the_words
from support import cli_json, flat_world, needs_real_worlds, real_world

import terravane
from terravane import AIR, Area, Block, Box, Liquid, Wall, cores, find_leaks, plan_quarantine
from terravane.answers.leaks import answer_leaks
from terravane.answers.quarantine import answer_quarantine, tell_quarantine
from terravane.defence.leaks.crossings import LeakReason
from terravane.world.records import TownNpc

WIDTH, HEIGHT, GROUND, ASH = 900, 500, 100, 300
JUNGLE = Box(128, GROUND, 448, ASH)
HOME = Box(600, 80, 660, 160)
EVIL_IN_THE_EAST = (800, GROUND, 830, ASH), {"block": Block.EBONSTONE}


def land(*strokes, **header):
    """Stone over ash, with a jungle of mud, caves and grass in the west."""
    world = flat_world(WIDTH, HEIGHT, **{"hardmode": True, **header})
    draft = world.tiles.draft()
    draft.set(Box(0, ASH, WIDTH, HEIGHT), block=Block.id("Ash"))
    draft.set(JUNGLE, block=Block.MUD)
    for y in range(GROUND + 2, ASH - 6, 6):
        draft.set(JUNGLE._replace(top=y, bottom=y + 4), block=Block.JUNGLE_GRASS)
        draft.set(JUNGLE._replace(top=y + 1, bottom=y + 3), block=AIR)
    for box, fields in strokes:
        draft.set(Box(*box), **fields)
    return world.with_tiles(draft.finish())


def grass_lost(world, days):
    """Of the grass that `leaks` calls safe."""
    tiles = world.tiles
    safe = ~find_leaks(world, "jungle").exposed(tiles.box).mask
    taken = terravane.simulate_spread(world, days, random_seed=1).arrival >= 0
    return np.count_nonzero(
        taken & safe & tiles.look_up(tiles.palette["block"] == Block.JUNGLE_GRASS)
    )


def assert_joined_up(plan):
    digging = [step for step in plan.steps if step.work == "dig"]
    for before, after in pairwise(digging):
        assert before.stretch != after.stretch or before.box.overlaps(after.box)


@cache
def one_sided():
    return plan_quarantine(land(EVIL_IN_THE_EAST), "jungle")


def test_only_the_threatened_side_is_dug():
    plan = one_sided()
    (shaft,) = (step for step in plan.steps if step.work == "dig")
    assert (shaft.kind, shaft.box.top, shaft.box.bottom) == ("shaft", GROUND, ASH)
    assert JUNGLE.right <= shaft.box.right
    assert (plan.check.sealed, plan.check.jungle_kept) == (True, 1)
    assert not plan_quarantine(plan.after, "jungle").legs


def test_the_first_sentence_tells_of_more_than_the_jungle_where_more_is_protected():
    world = land(EVIL_IN_THE_EAST)
    alone, both = (answer_quarantine(world, areas) for areas in ("jungle", ["jungle", "spawn"]))
    assert ["the rest that you protect" in each.headline for each in (alone, both)] == [False, True]


def test_a_jungle_needs_no_barrier_against_the_hallow():
    world = land(((500, GROUND, 530, ASH), {"block": Block.PEARLSTONE}))
    assert find_leaks(world, "jungle").sealed
    assert not plan_quarantine(world, "jungle").legs
    assert not find_leaks(world, JUNGLE.grown(9)).sealed


def test_it_says_when_the_hallow_is_all_that_stops_the_evil():
    world = land(EVIL_IN_THE_EAST, ((500, GROUND, 530, ASH), {"block": Block.PEARLSTONE}))
    assert "relies on the Hallow" in answer_leaks(world, "jungle").notices[0].text


def test_a_stripe_through_the_jungle_is_left_outside():
    stripe = [
        ((330 + y // 2, y, 370 + y // 2, y + 1), {"block": Block.EBONSTONE})
        for y in range(GROUND, ASH)
    ]
    world = land(*(((a - 100, b, c - 100, d), fields) for (a, b, c, d), fields in stripe))
    assert not find_leaks(world, "jungle").sealed
    plan = plan_quarantine(world, "jungle")
    assert plan.infected_inside == 0
    assert 0.4 < plan.check.jungle_kept < 0.9
    assert_joined_up(plan)
    late = terravane.simulate_spread(world, 2, random_seed=7).world
    dug = dug_by_the_words(late, tell_quarantine(plan))
    assert answer_leaks(dug, "jungle").headline.startswith("Sealed: evil can never get into")
    assert grass_lost(dug, 300) == 0


def test_a_speck_of_evil_inside_is_listed_with_what_it_will_become():
    world = land(EVIL_IN_THE_EAST, ((300, 198, 302, 199), {"block": Block.EBONSTONE}))
    plan = plan_quarantine(world, "jungle")
    answer = tell_quarantine(plan)
    assert answer.facts["to_purify"] == [[300, 198], [301, 198]]
    assert [leak.reason for leak in plan.check.leaks] == [LeakReason.INSIDE]
    (place,) = answer.sections[0].rows
    assert place.box.holds(300, 198)
    assert max(place.box.shape) < 80
    for seed in range(3):
        late = terravane.simulate_spread(world, 2, random_seed=seed).world
        assert terravane.infected_mask(late)[JUNGLE.slices].sum() > 2
        assert find_leaks(dug_by_the_words(late, answer), "jungle").sealed


def test_where_infection_gets_in_before_the_barrier_is_closed_is_purified_last():
    world = land(((HOME.right + 3, GROUND, HOME.right + 60, ASH), {"block": Block.EBONSTONE}))
    answer = tell_quarantine(plan_quarantine(world, HOME))
    assert answer.sections[-1].title == "Purify last, if need be"
    late = terravane.simulate_spread(world, 2, random_seed=7).world
    assert terravane.infected_mask(late)[HOME.slices].any()
    assert find_leaks(dug_by_the_words(late, answer), HOME).sealed


CELLAR = Box(600, 170, 660, 200)


def test_the_way_down_to_a_buried_ring_is_a_step_and_is_counted():
    world = land(EVIL_IN_THE_EAST)
    plan = plan_quarantine(world, CELLAR)
    way, first, *rest = plan.steps
    assert [step.is_way_down for step in plan.steps] == [True, False, False, False, False]
    assert (way.box.top, way.box.bottom) == (GROUND, first.box.top)
    assert plan.dug.total() == 3 * way.box.height + sum(step.blocks for step in (first, *rest))
    assert find_leaks(dug_by_the_words(world, tell_quarantine(plan)), CELLAR).sealed


def test_the_way_down_goes_round_a_house_and_takes_a_shaft_that_is_there():
    house = (520, GROUND - 10, 740, GROUND + 5), {"wall": Wall.WOOD}
    shaft = (500, GROUND, 503, 280), {"block": AIR}
    plan = plan_quarantine(land(EVIL_IN_THE_EAST, house, shaft), CELLAR)
    (way,) = (step for step in plan.steps if step.is_way_down)
    assert (way.heading, way.box.left, way.box.right) == ("east", 500, plan.steps[1].box.left)


def test_whoever_lives_underground_needs_no_way_down():
    guide = TownNpc(22, "", 0, 0, False, 630, 230)
    world = land(EVIL_IN_THE_EAST, ((450, ASH, WIDTH, HEIGHT), {"block": Block.STONE}))
    plan = plan_quarantine(replace(world, npcs=(guide,)), "towns")
    assert not any(step.is_way_down for step in plan.steps)
    assert "under the ground" in tell_quarantine(plan).sections[0].rows[0].details[0]


def test_the_way_down_keeps_away_from_what_is_sealed_already():
    vault = Box(590, 110, 670, 140)
    walls = (vault.grown(3), {"block": Block.GRAY_BRICK}), (vault, {"block": Block.STONE})
    plan = plan_quarantine(land(EVIL_IN_THE_EAST, *walls), [CELLAR, vault])
    assert plan.check.sealed
    assert plan.steps[0].is_way_down
    assert not plan.steps[0].box.overlaps(vault.grown(16))


def test_a_ring_in_the_jungle_holds_with_its_way_down_and_without():
    world, cellar = land(((20, GROUND, 40, ASH), {"block": Block.EBONSTONE})), CELLAR.moved(-350, 0)
    answer = tell_quarantine(plan := plan_quarantine(world, cellar))
    dug = dug_by_the_words(world, answer)
    assert find_leaks(dug, cellar).sealed
    draft = dug.tiles.draft()
    way = Area.union(Area.of_box(step.box) for step in plan.steps if step.is_way_down)
    xs, ys = way.without(plan.band).cells
    assert len(xs) > 100
    draft.put(xs, ys, world.tiles.at_each(xs, ys))
    assert find_leaks(dug.with_tiles(draft.finish()), cellar).sealed


def test_a_lining_round_corners_is_one_step():
    world = land(((20, GROUND, 40, ASH), {"block": Block.EBONSTONE}))
    plan = plan_quarantine(world, Box(250, 80, 320, 160))
    assert [step.along for step in plan.steps] == [None, None, None, (1, 3)]
    assert plan.steps[-1].blocks == plan.placed


@pytest.mark.parametrize("bombs", [False, True])
def test_it_keeps_clear_of_shimmer(bombs):
    pools = [Box(x, 150, x + 4, 152) for x in (HOME.left - 5, HOME.right + 3)]
    shimmer = {"block": AIR, "liquid": Liquid.SHIMMER, "liquid_amount": 255}
    plan = plan_quarantine(
        land(EVIL_IN_THE_EAST, *((p, shimmer) for p in pools)), HOME, bombs=bombs
    )
    assert plan.check.sealed
    assert not any(step.box.grown(12 + 3 * bombs).overlaps(p) for step in plan.steps for p in pools)


@pytest.mark.parametrize(
    ("fields", "told"),
    [
        ({"block": AIR, "liquid": Liquid.LAVA, "liquid_amount": 255}, "Lava: "),
        ({"block": AIR, "liquid": Liquid.WATER, "liquid_amount": 255}, "Water: "),
        ({"block": Block.SAND}, "Sand or silt: "),
        ({"block": Block.id("Hive")}, "A hive: "),
        ({"block": Block.GRAY_BRICK}, "Wood or brick: "),
        ({"block": Block.id("Obsidian")}, "Obsidian Block: needs a Gold Pickaxe"),
    ],
)
def test_it_names_what_is_on_its_way(fields, told):
    world = land(EVIL_IN_THE_EAST, ((0, 130, WIDTH, 132), fields))
    (steps,) = tell_quarantine(plan_quarantine(world, HOME)).sections
    (detail,) = (line for line in steps.rows[0].details if line.startswith(told))
    assert "Pickaxe" in told or world.layout.depth(130) in detail


def test_hazards_are_told_in_the_order_in_which_they_are_met():
    water = {"block": AIR, "liquid": Liquid.WATER, "liquid_amount": 255}
    lakes = (((0, y, WIDTH, y + 2), water) for y in (120, 170))
    plan = plan_quarantine(land(EVIL_IN_THE_EAST, *lakes), HOME._replace(bottom=200))
    (steps,) = tell_quarantine(plan).sections
    told = {row.cells[0]: row.details for row in steps.rows}
    depths = [plan.before.layout.depth(y) for y in (120, 121, 170, 171)]
    assert "Water: {} to {}; {} to {}.".format(*depths) in told["Dig a shaft down"]
    assert "Water: {} to {}; {} to {}.".format(*depths[::-1]) in told["Dig a shaft up"]


@needs_real_worlds
def test_a_wall_in_the_open_is_not_taken_for_a_shaft_to_find():
    steps = tell_quarantine(real_plan("v155-small-corruption-hm-a", "towns")).sections[0]
    says_so = [
        "There is no shaft to dig here: just place the blocks." in row.details for row in steps.rows
    ]
    assert says_so == [False, False, False, True]


def test_it_names_an_orb_beside_it():
    orbs = [((x, 130, x + 2, 132), {"block": Block.id("ShadowOrbs")}) for x in range(2, WIDTH, 14)]
    plan = plan_quarantine(land(EVIL_IN_THE_EAST, *orbs), HOME)
    assert "orb" in {hazard.kind for hazard in plan.steps[0].hazards}
    assert (Block.id("ShadowOrbs"), AIR) not in plan.changes.blocks


def test_the_stretch_nearest_to_the_infection_comes_first():
    plan = plan_quarantine(land(EVIL_IN_THE_EAST), [HOME, HOME.moved(-540, 0)])
    assert plan.steps[0].box.left >= HOME.right
    assert [step.stretch for step in plan.steps if step.work == "dig"] == [1, 1, 1, 2, 2, 2][
        : len(plan.legs)
    ]
    assert_joined_up(plan)


def test_it_counts_on_no_sunflower_and_says_when_a_barrier_does():
    gap = ((500, 0, 503, ASH), {"block": AIR}), ((500, 200, 503, 201), {"block": Block.STONE})
    flowers = [((x, 198, x + 1, 200), {"block": Block.SUNFLOWER}) for x in (500, 502)]
    report = find_leaks(land(EVIL_IN_THE_EAST, *gap, *flowers), Box(460, 120, 480, 140))
    assert (report.sealed, report.relies_on) == (True, ("sunflowers",))

    meadow = [
        ((x, GROUND - 4, x + 2, GROUND), {"block": Block.SUNFLOWER}) for x in range(460, 790, 12)
    ]
    plan = plan_quarantine(land(EVIL_IN_THE_EAST, *meadow), HOME)
    assert (plan.check.sealed, plan.check.relies_on) == (True, ())


def test_a_plan_for_bombs_holds_when_it_is_blasted():
    world = land(((20, GROUND, 40, ASH), {"block": Block.EBONSTONE}))
    area = Box(250, 80, 320, 160)
    plan = plan_quarantine(world, area, bombs=True)
    assert plan.effort.bombs > 0
    for seed in range(3):
        assert find_leaks(dug_by_the_words(world, tell_quarantine(plan), seed), area).sealed


def test_containing_says_what_it_gives_up_and_can_be_told_to_keep_it():
    guide = TownNpc(22, "", 0, 0, False, 600, GROUND)
    horseshoe = (
        (330, 120, 700, 130),
        (330, 130, 340, 280),
        (330, 280, 700, 290),
        (690, 130, 700, 280),
    )
    world = land(*((box, {"block": Block.EBONSTONE}) for box in horseshoe))
    world = replace(world, npcs=(replace(guide, home_y=200),))
    plan = plan_quarantine(world, contain=True)
    assert 0.1 < plan.given_up.jungle < 0.6
    assert f"{plan.given_up.jungle:.0%} of the jungle" in tell_quarantine(plan).headline
    cellar = Box(480, 190, 520, 210)
    both = plan_quarantine(world, cellar, contain=True)
    assert both.check.sealed
    assert not both.shut_in.within(cellar).size
    assert find_leaks(both.after, Box(840, 200, 850, 220)).sealed


def test_the_command_takes_both_and_bombs():
    terravane.save(land(EVIL_IN_THE_EAST), "w.wld")
    plan = cli_json("quarantine", "w.wld", "--contain", "--protect", "jungle", "--bombs")
    assert (plan["contains"], plan["sealed"]) == (True, True)
    assert plan["steps"] == len(plan["checklist"]) > 0 < plan["bombs"]


def test_it_is_the_same_on_one_core_and_tells_of_its_progress(monkeypatch):
    calls, first = [], one_sided()
    monkeypatch.setattr(cores, "HAS_THREADS", False)
    again = plan_quarantine(land(EVIL_IN_THE_EAST), "jungle", progress=lambda: calls.append(1))
    assert again.to_json() == first.to_json()
    assert len(calls) >= 3


@cache
def real_plan(name, area):
    return plan_quarantine(real_world(f"{name}.wld"), area)


@needs_real_worlds
@pytest.mark.parametrize("name", ["v279-small-crimson-textseed-hm-a", "v279-small-crimson-hm-a"])
def test_a_real_jungle_takes_one_short_barrier_that_holds(name):
    """It takes seconds, for its 300 days."""
    plan = real_plan(name, "jungle")
    assert plan.dug.total() <= 1300
    assert len(plan.steps) <= 16
    late = terravane.simulate_spread(plan.before, 2, random_seed=7).world
    dug = dug_by_the_words(late, tell_quarantine(plan))
    report = find_leaks(dug, "jungle")
    assert report.sealed
    assert report.jungle_kept >= 0.98
    assert grass_lost(dug, 300) == 0


@needs_real_worlds
@pytest.mark.parametrize("area", ["jungle", "spawn+60"])
def test_every_breach_is_located(area):
    plan = real_plan("v279-small-crimson-textseed-hm-a", area)
    reports = [(find_leaks(spoilt, area), spot) for spoilt, spot in breaches(plan, 5)]
    # Some lead only to ground that the infection cannot get to.
    found = [spot in [(at.x, at.y) for at in r.leaks] for r, spot in reports if not r.sealed]
    assert len(found) >= 3
    assert all(found)


@pytest.mark.parametrize(("columns", "to_purify"), [(12, 0), (40, 240)])
def test_evil_that_other_walls_shut_in_must_go_unless_it_has_only_a_corner(columns, to_purify):
    walls = [(x, GROUND - 10, x + 3, ASH + 10) for x in (JUNGLE.right - columns - 3, JUNGLE.right)]
    evil = (JUNGLE.right - 8, 150, JUNGLE.right - 4, 210), {"block": Block.EBONSTONE}
    world = land(EVIL_IN_THE_EAST, evil, *((wall, {"block": Block.GRAY_BRICK}) for wall in walls))
    plan = plan_quarantine(world, "jungle")
    assert plan.infected_inside == plan.check.infected_inside == to_purify
    assert plan.check.sealed == (not to_purify)
    assert plan_quarantine(world, "jungle", purify=True).check.sealed


@needs_real_worlds
def test_a_corner_left_between_the_barrier_and_an_old_trench_is_not_called_inside():
    plan = real_plan("v194-small-crimson-a.post", "jungle")
    assert (plan.infected_inside, plan.check.sealed) == (0, True)


@needs_real_worlds
def test_before_hardmode_a_jungle_is_safe_unless_the_v_lands_inside():
    plan = real_plan("v279-small-crimson-a", "jungle")
    headline = answer_leaks(plan.after, "jungle").headline
    assert headline.startswith("Nothing can spread into")
    assert "unless the V lands inside" in headline
