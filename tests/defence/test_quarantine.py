"""Quarantine: tight, and harmless to the world that it is built in."""

from dataclasses import replace

import numpy as np
import pytest
from digger import dug_by_the_words
from support import changed_in, cli, cli_json, flat_world, needs_real_worlds, real_world

import terravane
from terravane import AIR, MODDED, Area, Block, Box, Wall, find_leaks, plan_quarantine, set_tiles
from terravane.answers.quarantine import tell_quarantine
from terravane.defence.leaks.crossings import LeakReason
from terravane.game.ids import id_table, tile_set
from terravane.world.records import Mods, TownNpc

HOME = Box(170, 80, 230, 160)


def country(*strokes, **header):
    """Grass on dirt on stone, with Ebonstone in the west."""
    draft = flat_world(400, 320, hardmode=True, **header).tiles.draft()
    draft.set(Box(0, 100, 400, 115), block=Block.DIRT)
    draft.set(Box(0, 100, 400, 101), block=Block.GRASS)
    draft.set(Box(80, 100, 90, 200), block=Block.EBONSTONE)
    for box, fields in strokes:
        draft.set(Box(*box), **fields)
    return flat_world(400, 320, hardmode=True, **header).with_tiles(draft.finish())


def assert_harmless(plan):
    before, after = plan.before.tiles, plan.world.tiles
    xs, ys = plan.changes.cells
    old, new = before.at_each(xs, ys), after.at_each(xs, ys)
    solid = Block.having("solid")
    assert set(new["block"].tolist()) <= {AIR, plan.lining}
    assert (old["wall"] == new["wall"]).all()
    assert not (Wall.having("safe")[old["wall"]] & (old["wall"] != 0)).any()
    assert not id_table([MODDED, *tile_set("structures"), *tile_set("containers")])[
        old["block"]
    ].any()

    opened = solid[old["block"]] & (new["block"] == AIR)
    ways = (Area.of_box(step.box) for step in plan.steps if step.is_way_down)
    assert Area.union([plan.band, *ways]).holds_each(xs[opened], ys[opened]).all()
    for dx, dy in ((0, 0), (-1, 0), (1, 0), (0, -1)):
        assert not after.at_each(xs[opened] + dx, ys[opened] + dy)["liquid_amount"].any()
    emptied = new["block"] == AIR
    assert not id_table(tile_set("falling"))[
        after.at_each(xs[emptied], ys[emptied] - 1)["block"]
    ].any()
    standing = id_table([*tile_set("trees"), *tile_set("containers"), Block.POTS, Block.PLANTS])
    assert not standing[after.at_each(xs[opened], ys[opened] - 1)["block"]].any()

    assert sum(leg.dug for leg in plan.legs) <= plan.dug.total()
    told = Area.union(Area.of_box(part.box) for leg in plan.legs for part in leg.stretches)
    worked = solid[old["block"]] & plan.band.holds_each(xs, ys)
    assert told.holds_each(xs[worked], ys[worked]).all()


def assert_holds(plan, area, days):
    inspection = find_leaks(plan.world, area)
    assert inspection.sealed
    if not plan.purified:
        assert find_leaks(dug_by_the_words(plan.before, tell_quarantine(plan)), area).sealed
    arrival = terravane.simulate_spread(plan.world, days, random_seed=1).arrival
    assert (arrival[inspection.area.box.slices][inspection.area.mask] < 0).all()


def test_plain_ground_takes_two_shafts_and_a_tunnel():
    plan = plan_quarantine(country(), HOME)
    assert [leg.kind for leg in plan.legs] == ["shaft", "tunnel", "shaft"]
    assert 3 * HOME.width < plan.legs[1].dug < 3 * (HOME.width + 16)
    assert plan.legs[1].placed == 0
    assert_harmless(plan)
    assert_holds(plan, HOME, 60)
    assert not plan_quarantine(plan.world, HOME).legs


def test_an_area_as_high_as_the_world_takes_one_shaft():
    east = Box(200, 0, 400, 320)
    plan = plan_quarantine(country(), east)
    assert [leg.kind for leg in plan.legs] == ["shaft"]
    assert not plan.is_within_reach
    assert plan_quarantine(country(), HOME).is_within_reach
    assert_holds(plan, east, 30)


def test_snow_is_barrier_enough():
    snow = (150, 165, 250, 175), {"block": Block.SNOW_BLOCK}
    plan = plan_quarantine(country(snow), HOME)
    assert [leg.kind for leg in plan.legs] == ["shaft", "shaft"]
    assert_holds(plan, HOME, 30)


@pytest.mark.parametrize(
    "fields",
    [
        {"block": AIR, "liquid": 1, "liquid_amount": 255},
        {"block": AIR, "liquid": 2, "liquid_amount": 255},
        {"block": Block.SAND},
        {"block": Block.SILT},
        {"block": Block.MUD},
        {"block": Block.JUNGLE_GRASS},
    ],
)
def test_a_seam_of_anything_is_crossed_safely(fields):
    seams = [((100, row, 300, row + 2), fields) for row in range(120, 230, 5)]
    caves = [((100, row, 300, row + 1), {"block": AIR}) for row in range(123, 230, 15)]
    plan = plan_quarantine(country(*seams, *caves), HOME)
    assert_harmless(plan)
    assert_holds(plan, HOME, 20)


@pytest.mark.parametrize("ceiling", ["Sand", "Clay Block", "Wood", "Stone", "Air"])
@pytest.mark.parametrize("length", [4, 10])
def test_a_tunnel_under_sand_gets_a_ceiling(ceiling, length):
    # The area lies right under a desert, so the tunnel has to run along its underside.
    world = country(((100, 115, 300, 160), {"block": Block.SAND}))
    for left in range(160, 240, 10):
        world = set_tiles(world, Box(left, 160, left + length, 161), block=ceiling)
    cellar = Box(170, 163, 230, 190)
    plan = plan_quarantine(world, cellar)
    assert_harmless(plan)
    assert_holds(plan, cellar, 60)


@pytest.mark.parametrize("on_its_way", ["Air", "Rope", "Stalactite"])
@pytest.mark.parametrize("x", [167, 168, 169, 200])
def test_one_block_catches_sand_from_far_above(x, on_its_way):
    world = set_tiles(country(), Box(x, 20, x + 1, 22), block="Ebonsand")
    world = set_tiles(world, Box(x, 22, x + 1, 215), block="Air")
    world = set_tiles(world, Box(x, 190, x + 1, 215), block=on_its_way, frame_x=0, frame_y=72)
    cellar = Box(170, 210, 230, 240)
    plan = plan_quarantine(world, cellar)
    assert plan.placed <= 3
    assert_holds(plan, cellar, 60)


def test_a_plan_does_not_count_on_ore_that_it_says_to_dig_through():
    # Only the ore keeps the jungle's thorns out of the shaft.
    ledge = (
        ((150, 133, 167, 140), {"block": AIR}),
        ((150, 140, 167, 141), {"block": Block.JUNGLE_GRASS}),
        ((167, 131, 170, 143), {"block": Block.TITANIUM}),
    )
    plan = plan_quarantine(country(*ledge), HOME)
    assert changed_in(plan.changes, Box(167, 131, 170, 143)) == 0
    assert_holds(plan, HOME, 5)


def test_sand_on_a_floating_island_is_kept_out_of_an_open_ring():
    island = (
        ((190, 14, 210, 16), {"block": Block.EBONSTONE}),
        ((199, 16, 202, 18), {"block": Block.SAND}),
    )
    home = Box(170, 95, 230, 160)
    plan = plan_quarantine(country(*island), home)
    assert_holds(plan, home, 60)


@pytest.mark.parametrize(
    "fields",
    [
        {"wall": Wall.WOOD},
        {"wall": Wall.BLUE_DUNGEON_UNSAFE},
        {"wall": Wall.LIHZAHRD_BRICK_UNSAFE},
        {"block": MODDED},
    ],
)
def test_it_goes_around_what_was_built(fields):
    build = Box(220, 120, 300, 140)
    plan = plan_quarantine(country((build, fields)), HOME)
    assert changed_in(plan.changes, build.grown(1)) == 0
    assert_harmless(plan)
    assert find_leaks(plan.world, HOME).sealed


@pytest.mark.parametrize("corner", [(167, 162), (232, 162)])
def test_no_corner_clips_a_build(corner):
    x, y = corner
    beam = (x, y + 1, x + 1, y + 2), {"block": Block.WOODEN_BEAM}
    plan = plan_quarantine(country(beam), HOME)
    assert changed_in(plan.changes, Box.around(x, y + 1, 1)) == 0
    assert plan.check.sealed


def test_a_world_that_is_built_all_over_is_refused():
    with pytest.raises(terravane.RefusedError, match="without touching a build"):
        plan_quarantine(set_tiles(country(), wall="Wood"), HOME)


def test_it_leaves_nearby_infection_outside():
    snow = (150, 175, 250, 185), {"block": Block.SNOW_BLOCK}
    speck = (200, 168, 201, 169), {"block": Block.CRIMSTONE}
    plan = plan_quarantine(country(snow, speck), HOME)
    assert plan.infected_inside == 0
    assert plan.check.sealed


def test_infection_inside_must_be_purified():
    world = country(((200, 140, 203, 141), {"block": Block.PEARLSTONE}))
    assert plan_quarantine(world, HOME).infected_inside == 3
    with pytest.raises(terravane.RefusedError, match="purify=True"):
        terravane.quarantine(world, HOME)
    assert find_leaks(terravane.quarantine(world, HOME, purify=True), HOME).sealed


def test_containing_seals_the_rest_of_the_world():
    world = country(((300, 200, 305, 205), {"block": Block.PEARLSTONE}))
    plan = plan_quarantine(world, contain=True)
    assert len(plan.rings) == 2
    assert_harmless(plan)
    assert_holds(plan, Area.of_box(world.tiles.box).without(plan.enclosed, plan.band), 40)
    only_hallow = plan_quarantine(world, contain="Hallow")
    assert len(only_hallow.rings) == 1
    assert not only_hallow.check.sealed


@pytest.mark.parametrize("lining", ["Stone", "Dirt", "Silt", "Torches", "Platforms", "Air"])
def test_a_lining_must_be_inert(lining):
    with pytest.raises(terravane.InputError, match="no lining"):
        plan_quarantine(country(), HOME, lining=lining)


def test_unknown_modded_blocks_stop_the_building():
    with pytest.raises(terravane.RefusedError, match="twld"):
        terravane.quarantine(replace(country(), mods=Mods((), False, b"")), HOME)


def test_the_command_plans_and_then_builds(tmp_path):
    terravane.save(country(), "w.wld")
    area = "--protect", "170, 80 to 229, 159"
    words = cli("quarantine", "w.wld", *area, "--map", "plan.png").output
    assert words.startswith("2 shafts and 1 tunnel will keep the infection out")
    assert "Dig a shaft down" in words
    assert sorted(path.name for path in tmp_path.glob("*.*")) == ["plan.png", "w.wld"]
    built = cli_json("quarantine", "w.wld", *area, "--build", "--lining", "wood")
    assert built["sealed"]
    assert cli_json("leaks", built["output"], *area)["sealed"]
    assert cli_json("quarantine", "w.wld", "--contain")["contains"]
    cli("quarantine", "w.wld", status=2)


@needs_real_worlds
@pytest.mark.parametrize(
    ("name", "area"),
    [
        ("v248-small-crimson-hm-a.wld", "towns"),
        ("v279-medium-crimson-drunk-hm-a.wld", "towns"),
    ],
)
def test_in_a_played_world(name, area):
    world = real_world(name)
    assert_harmless(plan_quarantine(world, area))
    plan = plan_quarantine(world, area, purify=True)
    assert plan.world.chests == world.chests
    assert_holds(plan, area, 150)


@needs_real_worlds
def test_a_breach_in_a_real_barrier_is_found_where_it_is():
    plan = plan_quarantine(
        real_world("v279-small-crimson-textseed-hm-a.wld"), "spawn+120", purify=True
    )
    shaft = next(leg for leg in plan.legs if leg.kind == "shaft")
    x, y = shaft.middle[0], shaft.box.top + 8
    breach = Box(x - 6, y, x + 7, y + 1)
    (leak,) = find_leaks(set_tiles(plan.world, breach, block="Stone"), "spawn").leaks
    assert leak.reason is LeakReason.BRIDGE
    assert np.hypot(leak.x - x, leak.y - y) <= 3


@needs_real_worlds
def test_a_ring_can_cross_a_mushroom_farm():
    plan = plan_quarantine(real_world("v194-medium-crimson-a.post.wld"), "jungle", purify=True)
    assert plan.check.sealed


def test_a_ring_leaves_a_home_room_to_live():
    guide = TownNpc(22, "", 0, 0, False, 200, 100)
    plan = plan_quarantine(replace(country(), npcs=(guide,)), "towns")
    assert plan.enclosed.within(Box(155, 57, 246, 145)).size == 91 * 88
    (fate,) = (
        f
        for f in terravane.simulate_spread(plan.world, 300, random_seed=1).timelines
        if f.place.npcs
    )
    assert fate.lost.by_run == (None,)


def test_what_is_sealed_already_gets_no_ring():
    vault = (
        ((300, 200, 340, 240), {"block": Block.GRAY_BRICK}),
        ((305, 205, 335, 235), {"block": Block.STONE}),
    )
    alone = plan_quarantine(country(*vault), HOME)
    assert plan_quarantine(country(*vault), [HOME, Box(310, 210, 330, 230)]).rings == alone.rings


def test_an_infected_area_is_not_ringed_with_much_more_infection():
    # Going round the far side of the Ebonstone, through the open shaft, would need no digging.
    strokes = (
        ((135, 100, 172, 200), {"block": Block.EBONSTONE}),
        ((130, 90, 135, 210), {"block": AIR}),
    )
    assert plan_quarantine(country(*strokes), HOME).infected_inside < 400
