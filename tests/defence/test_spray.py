"""Routes for the Clentaminator, replayed shot by shot."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from clentaminator import sprayed
from hypothesis import given, settings
from hypothesis import strategies as st
from support import cli, cli_json, flat_world, needs_real_worlds, real_world, snapshot

import terravane
from terravane import Biome, Block, Box, cores, infected_mask, plan_spray, set_tiles
from terravane.answers.spray import answer_spray, tell_spray
from terravane.cli.text import answer_lines
from terravane.defence.spraying.cover import Cover
from terravane.defence.spraying.passes import STRIP, Aim, SprayPass, Sweep
from terravane.game.sprayers import CLENTAMINATOR, TERRAFORMER
from terravane.world.flood import flood
from terravane.world.records import EntityKind, TileEntity, TownNpc
from terravane.world.tile import is_solid

# The aim in degrees, and how far east of a pass's column and above its rows the gun is.
STANCES = [(0, 1.0, 0), (10, 0.625, 0), (-10, 1.375, 1.3), (10, 1.375, 1.3), (-10, 0.625, 0)]
STANCES.append((-10, 0.625, 1.3))
PATCH = Box(280, 200, 330, 260)


def land(*patches, block="ebonstone", **header):
    """Solid stone, with the spread turned off."""
    header = {"hardmode": True, "downed_any_mech": True, "spawn_y": 100} | header
    world = flat_world(700, 420, **header)
    for patch in patches:
        world = set_tiles(world, patch, block=block)
    return terravane.freeze(world)


def town(world, x, pylon_style, kinds=(17, 18)):
    world = set_tiles(world, Box.around(x + 10, 96), block=597, frame_x=54 * pylon_style, frame_y=0)
    npcs = tuple(TownNpc(id_, "", 0, 0, False, x, 100) for id_ in kinds)
    return replace(world, npcs=npcs, entities=(TileEntity(EntityKind.PYLON, 0, x + 10, 96),))


@cache
def demo_in_hardmode():
    world = terravane.start_hardmode(terravane.demo_world(), random_seed=1)
    return plan_spray(world.with_header(downed_any_mech=True))


def hit(plan, degrees=0, offset=1.0, lift=0):
    route, shape = plan.to_json(), plan.world.tiles.box.shape
    return sprayed(shape, route, plan.sprayer.name, degrees=degrees, offset=offset, lift=lift)[0]


def missed(plan, infected, stances=STANCES):
    return sum(int((infected & ~hit(plan, *stance)).sum()) for stance in stances)


def opened(plan):
    mask = np.zeros(plan.world.tiles.box.shape, bool)
    for step in plan.steps:
        for box in step.boxes:
            mask[box.slices] = True
    return mask


def solid(world):
    return world.tiles.look_up(is_solid(world.tiles.palette))


def dug(plan):
    return opened(plan) & solid(plan.world)


def text(answer):
    return "\n".join(answer_lines(answer)) + "\n"


def a_day_later(world, random_seed):
    return terravane.simulate_spread(world, 1, random_seed=random_seed).arrival >= 0


def boxes_and_shots(plan):
    return [(step.boxes, step.to_json()) for step in plan.steps]


def assert_can_be_walked(world, steps):
    """Each step's shots have room, and are joined to the sky once the steps so far are dug."""
    room = ~solid(world)
    for boxes, route in steps:
        for box in boxes:
            room[box.slices] = True
        fits = room[:-1] & room[1:]  # A player is 2 wide and 3 high.
        fits = np.ascontiguousarray(fits[:, :-2] & fits[:, 1:-1] & fits[:, 2:])
        reached = np.zeros_like(fits)
        reached[flood(fits, 50, 45)] = True
        for one in route["passes"]:
            assert reached[one["x"], one["top"] - 2 : one["bottom"] - 1].all()
        assert all(reached[one["x"], one["y"] - 2] for one in route["sweeps"])


@settings(max_examples=12)
@given(
    st.lists(
        st.tuples(*(st.integers(*r) for r in ((0, 690), (100, 330), (1, 150), (1, 30)))),
        min_size=1,
        max_size=5,
    ),
    st.booleans(),
)
def test_any_patches_are_cleaned_however_the_player_stands(patches, terraformer):
    world = land(*(Box(x, y, min(x + w, 700), y + h) for x, y, w, h in patches))
    plan = plan_spray(world, terraformer=terraformer)
    assert (plan.leftovers, plan.sweeps) == ((), ())
    assert not missed(plan, infected_mask(world))
    assert plan.dig == dug(plan).sum()
    assert_can_be_walked(world, boxes_and_shots(plan))


def test_the_replay_notices_a_pass_that_is_cut_short():
    plan = plan_spray(land(PATCH))
    passes = [one | {"top": one["top"] + 14} for one in plan.to_json()["passes"]]
    assert not sprayed((700, 420), {"passes": passes, "sweeps": []})[0][PATCH.slices].all()


def test_the_solution_pays_for_every_shot():
    plan = demo_in_hardmode()
    _, shots = sprayed(plan.world.tiles.box.shape, plan.to_json())
    assert shots <= 6 * plan.solution < shots + 7 * len(plan.passes)
    assert plan.gold == -(-plan.solution * 15 // 100)


def test_a_player_who_has_only_the_words_reaches_zero_a_day_late():
    world = demo_in_hardmode().world
    layout = world.layout

    def column(words):
        feet = int(re.sub(r"\D", "", words) or 0)
        return layout.column_at(-feet if "West" in words else feet)

    def row(words):
        feet = int(re.sub(r"\D", "", words) or 0)
        return layout.row_at(-feet if "up" in words else feet)

    across, down = r"([\d,]+' (?:East|West)|Center)", r"([\d,]+' (?:up|deep)|Level)"
    digging, shafts, route = [], [], {"passes": [], "sweeps": []}
    for words in re.split(r"\n +\d+\.  ", text(tell_spray(demo_in_hardmode())))[1:]:
        x = column(re.match(f"At {across}", words)[1])
        span = re.search(f"(?:shaft|dig) from {down} to {down}", words)
        top, floor = map(row, span.groups()) if span else (0, 0)
        shafts.append(Box(x, top, x + 2, floor))
        boxes = [shafts[-1]]
        if way := re.search(
            rf"Start (?:in shaft (\d+)|outside, at {across})\. \w+ to {down}", words
        ):
            floor = row(way[3])
            start = shafts[int(way[1]) - 1] if way[1] else Box.around(column(way[2]), 45)
            bend = Box(start.left, floor - 3, start.left + 2, floor)
            boxes += [
                Box.enclosing([start, bend]),
                Box.enclosing([bend, bend._replace(left=x, right=x + 2)]),
            ]
        route["passes"] += [
            {"x": x, "top": row(top), "bottom": row(bottom), "side": side}
            for side, falls in re.findall(r"Spray (west|east) (.*)", words)
            for top, bottom in re.findall(f"from {down} to {down}", falls)
        ]
        route["sweeps"] += [
            {"x": x, "y": row(y), "start": int(start or 12), "seconds": int(seconds)}
            | {"hours": (int(end) - int(start)) % 12 if start else 12}
            for y, start, end, seconds in re.findall(
                rf"Stop at {down}, and sweep clockwise (?:from (\d+) to (\d+))?\D+(\d+) second",
                words,
            )
        ]
        digging += boxes
    assert_can_be_walked(world, [(digging, route)])
    infected = a_day_later(world, random_seed=5)
    for degrees in (-10, 10):
        assert sprayed(infected.shape, route, degrees=degrees, lift=1.3)[0][infected].all()


@needs_real_worlds
@pytest.mark.parametrize(
    "name",
    [
        "v279-small-crimson-textseed-hm-a.wld",
        "v279-small-corruption-c.post.wld",
        "v279-small-corruption-a.post.wld",
        "v279-small-crimson-hm-a.wld",
        "v248-small-crimson-hm-a.wld",
    ],
)
def test_real_worlds_are_cleaned_a_day_late_and_aimed_off(name):
    world = real_world(name)
    plan = plan_spray(world)
    infected = a_day_later(world, random_seed=77)
    assert not plan.leftovers
    assert not missed(plan, infected, STANCES[:3])
    if name.startswith("v279"):  # Only against large builds does anything rest on a sweep.
        passes = {"passes": plan.to_json()["passes"], "sweeps": []}
        assert sprayed(infected.shape, passes)[0][infected].all()
    assert terravane.MODDED not in world.tiles.at_each(*np.nonzero(dug(plan)))["block"]


def test_the_same_world_gets_the_same_plan_on_one_core(monkeypatch):
    plan = demo_in_hardmode()
    monkeypatch.setattr(cores, "HAS_THREADS", False)
    assert plan_spray(plan.world).to_json() == plan.to_json()


@pytest.mark.parametrize("terraformer", [False, True])
def test_every_pass_and_sweep_cleans_all_that_it_is_trusted_with(terraformer):
    sprayer = TERRAFORMER if terraformer else CLENTAMINATOR
    shots = [SprayPass(100 + n, 100, 130 + n, side) for n in range(4) for side in ("west", "east")]
    shots += [Sweep.out_to(8 * n, 100 + n % 2, 110, n, n * 5 % 12 + 1) for n in range(1, 13)]
    for one in shots:
        cover = Cover(np.ones((220 // STRIP, 250), bool), Aim(sprayer, 220))
        cover.add([one])
        trusted = np.ones((220, 250), bool)
        trusted[cover.left(Box(0, 0, 220, 250))] = False
        kind = "sweeps" if isinstance(one, Sweep) else "passes"
        route = {"passes": [], "sweeps": [], kind: [one._asdict()]}
        assert trusted.any()
        for degrees, offset, lift in STANCES:
            stance = {"degrees": degrees, "offset": offset, "lift": lift}
            assert sprayed(trusted.shape, route, sprayer.name, **stance)[0][trusted].all()


def test_thorns_that_grow_in_a_day_are_hit():
    world = set_tiles(flat_world(700, 420, hardmode=True), Box(0, 100, 700, 420), block="dirt")
    world = set_tiles(world, Box(100, 100, 600, 101), block="corrupt grass")
    plan = plan_spray(world)
    assert hit(plan, degrees=10)[100:600, 95:101].all()
    assert not missed(plan, a_day_later(world, random_seed=3))


def test_what_lies_against_a_long_floor_is_swept():
    floor = Box(100, 200, 600, 224)
    world = set_tiles(land(), floor, block="gray brick")
    world = set_tiles(world, Box(300, 210, 400, 214), block="ebonstone")
    plan = plan_spray(world)
    assert plan.sweeps
    assert not plan.leftovers
    assert not dug(plan)[floor.slices].any()
    assert not missed(plan, infected_mask(world))
    assert_can_be_walked(world, boxes_and_shots(plan))
    snapshot("spray-sweeps", text(tell_spray(plan)))


def test_an_old_shaft_is_used_even_if_it_is_lined_and_walled():
    world = set_tiles(land(PATCH), Box(300, 100, 304, 330), block="gray brick", wall="wood wall")
    world = set_tiles(world, Box(301, 100, 303, 329), block="air")
    plan = plan_spray(world)
    assert (plan.dig, {one.x for one in plan.passes}) == (0, {301})


def test_the_only_way_down_may_be_far_off_and_under_a_roof():
    world = set_tiles(land(PATCH), Box(0, 130, 700, 134), block="gray brick")
    world = set_tiles(world, Box(580, 70, 620, 100), wall="wood wall")
    world = set_tiles(world, Box(580, 69, 620, 70), block="wood block")
    world = set_tiles(world, Box(600, 100, 602, 180), block="air")
    plan = plan_spray(world)
    assert not plan.leftovers
    assert not missed(plan, infected_mask(world))
    assert_can_be_walked(world, boxes_and_shots(plan))


def test_nobody_is_told_to_dig_a_shaft_that_an_earlier_step_dug():
    plan, verbs = demo_in_hardmode(), set()
    for step, row in zip(plan.steps, tell_spray(plan).sections[1].rows, strict=True):
        if step.from_step:
            shaft = plan.steps[step.from_step - 1].shaft
            is_on_it = shaft.top <= step.tunnel.top and step.tunnel.bottom <= shaft.bottom
            verbs.add(verb := "Go" if is_on_it else "Dig")
            assert row.details[0].startswith(f"Start in shaft {step.from_step}. {verb} to ")
    assert "Go" in verbs


def test_asking_again_uses_the_shafts_that_were_dug():
    plan = demo_in_hardmode()
    digging = opened(plan)
    again = plan_spray(
        terravane.replace_tiles(
            plan.world,
            digging,
            blocks={int(block): "air" for block in np.unique(plan.world.tiles.block[dug(plan)])},
        )
    )
    assert again.dig < plan.dig / 4


def test_a_world_without_a_sky_is_entered_from_the_spawn():
    world = set_tiles(land(PATCH, world_surface=25.0), Box(0, 0, 700, 80), block="stone")
    plan = plan_spray(world)
    assert plan.steps
    assert not missed(plan, infected_mask(world))


@pytest.mark.parametrize("size", [(1, 1), (3, 5), (90, 90)])
def test_a_world_too_small_to_stand_in_is_left_to_the_player(size):
    plan = plan_spray(flat_world(*size, ground=0, block=Block.EBONSTONE))
    assert (plan.steps, plan.leftovers[0].blocks) == ((), size[0] * size[1])


def test_a_floating_island_is_sprayed_from_the_air():
    world = set_tiles(land(), Box(300, 60, 340, 68), block="pearlstone")
    plan = plan_spray(world)
    assert (plan.dig, plan.shafts, missed(plan, infected_mask(world))) == (0, 0, 0)
    with_a_patch = set_tiles(world, PATCH.moved(300, 0), block="ebonstone")
    assert "You only dig in 1 of the 2 steps." in text(answer_spray(with_a_patch))


@pytest.mark.parametrize(
    "fields",
    [
        {"wall": "wood wall"},
        {"block_paint": 3},
        {"block": "wood block"},
        {"block": "lihzahrd brick"},
        {"block": "hive"},
    ],
)
def test_nothing_built_is_dug(fields):
    roof = Box(200, 130, 420, 140)
    world = set_tiles(land(PATCH), roof, **fields)
    plan = plan_spray(world)
    assert not dug(plan)[roof.slices].any()
    assert not missed(plan, infected_mask(world))
    assert_can_be_walked(world, boxes_and_shots(plan))


def test_the_blocks_under_an_altar_are_not_dug():
    altars = Box(200, 130, 420, 132)
    plan = plan_spray(set_tiles(land(PATCH), altars, block=Block.DEMON_ALTAR, frame_x=0, frame_y=0))
    assert plan.steps
    assert not dug(plan)[altars.moved(0, 1).slices].any()


def test_shimmer_is_given_twelve_tiles():
    pool = Box(230, 150, 380, 153)
    world = set_tiles(land(PATCH), pool, block="air", liquid="shimmer")
    plan = plan_spray(world)
    assert not opened(plan)[pool.grown(12).slices].any()
    assert not missed(plan, infected_mask(world))
    assert "shimmer" in {hazard.kind for step in plan.steps for hazard in step.hazards}


def test_what_cannot_be_avoided_is_named():
    world = set_tiles(land(PATCH), Box(0, 130, 700, 133), block="air", liquid="lava")
    world = set_tiles(world, Box(0, 160, 700, 162), block="chlorophyte")
    plan = plan_spray(world)
    assert plan.pickaxe.power == 200
    snapshot("spray-lava", text(tell_spray(plan)))


def test_what_is_walled_in_is_left_to_the_player():
    world = set_tiles(land(), Box(150, 130, 450, 340), block="wood block")
    world = set_tiles(world, Box(280, 200, 330, 260), block="crimstone")
    answer = answer_spray(set_tiles(world, Box(600, 110, 610, 120), block="crimstone"))
    assert [leftover["blocks"] for leftover in answer.facts["leftovers"]] == [3000]
    snapshot("spray-walled-in", text(answer))


@pytest.mark.parametrize("terraformer", [False, True])
def test_no_shot_touches_what_is_kept(terraformer):
    kept = Box(300, 210, 320, 230)
    world = land(Box(150, 150, 480, 300))
    plan = plan_spray(world, keep=kept, terraformer=terraformer)
    assert not any(hit(plan, *stance)[kept.slices].any() for stance in STANCES)
    assert plan.staying == 400
    rest = infected_mask(world)
    for leftover in plan.leftovers:
        assert leftover.near_kept
        rest[leftover.box.slices] = False
    rest[kept.slices] = False
    assert rest.sum() > 0.8 * plan.infected
    assert not missed(plan, rest)


def test_an_area_or_one_biome_is_cleaned_alone():
    world = set_tiles(land(PATCH), Box(560, 200, 600, 240), block="pearlstone")
    for options in ({"only": "evil"}, {"area": PATCH}):
        plan = plan_spray(world, **options)
        assert (plan.infected, plan.staying) == (3000, 1600)
        assert plan.losses.wiped_out == (Biome.CORRUPTION,)
        assert not missed(plan, infected_mask(world, "corruption"))


def test_mushrooms_are_spared_where_another_shaft_will_do():
    for grass in (Box(240, 200, 262, 260), Box(348, 200, 370, 260)):
        plan = plan_spray(set_tiles(land(PATCH), grass, block="mushroom grass"))
        assert not hit(plan)[grass.slices].any()
        assert not plan.losses.biomes


def test_mushrooms_that_go_are_counted_and_can_be_kept():
    world = set_tiles(
        land(Box(270, 100, 340, 130)), Box(280, 100, 330, 106), block="mushroom grass"
    )
    world = town(world, 300, pylon_style=7, kinds=(17, 160))
    plan = plan_spray(world)
    assert plan.losses.biomes[0].tiles == 300
    assert [npc.kind for npc in plan.losses.homes_lost] == ["Truffle"]
    snapshot("spray-mushrooms", text(tell_spray(plan)))
    kept = plan_spray(world, keep="mushroom")
    assert not kept.losses.biomes
    assert sum(leftover.blocks for leftover in kept.leftovers) == plan.infected


def test_a_hallow_pylon_stops_unless_it_is_kept():
    world = town(land(Box(100, 100, 400, 130), block="pearlstone"), 300, pylon_style=2)
    answer = answer_spray(world)
    assert "Pylon stops working." in answer.headline
    (remedy,) = (remedy for notice in answer.notices for remedy in notice.remedies)
    answer = answer_spray(world, **dict(remedy.options))
    assert not answer.facts["consequences"]["pylons_stopped"]
    snapshot("spray-kept-pylon", text(answer))


def test_evil_near_a_town_comes_first_and_the_hallow_last():
    world = land(Box(60, 110, 80, 130), Box(600, 110, 620, 130), spawn_x=360)
    world = town(set_tiles(world, Box(350, 110, 370, 130), block="pearlstone"), 560, pylon_style=0)
    assert [step.shaft.left // 233 for step in plan_spray(world).steps] == [2, 0, 1]


def test_the_command():
    snapshot("spray-demo", cli("spray", "demo").output)
    snapshot("spray-nothing", cli("spray", "demo", "--only", "hallow").output)
    facts = cli_json("spray", "demo", "--terraformer")
    assert facts["sprayer"] == "Terraformer"
    assert {"dig", "solution", "gold"} <= set(facts)
    assert set(facts["passes"][0]) == {"x", "top", "bottom", "side"}


def test_each_row_has_its_place_on_the_layer():
    answer = tell_spray(demo_in_hardmode())
    boxes = [mark.box for mark in answer.layer().marks if getattr(mark, "kind", "") == "work"]
    assert boxes == [row.box for row in answer.sections[1].rows]


def test_a_distance_can_span_a_very_wide_world():
    wide = flat_world(48_000, 160, ground=60, spawn_x=100, spawn_y=59)
    (step,) = plan_spray(set_tiles(wide, Box(47_100, 59, 47_105, 64), block="ebonstone")).steps
    assert step.threats[0].distance == 47_000
