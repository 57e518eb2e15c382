import os
import zipfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from support import cli, cli_json, flat_world, needs_real_worlds, real_world, snapshot

import terravane
from terravane import (
    AIR,
    MODDED,
    Biome,
    Block,
    Box,
    InputError,
    RefusedError,
    Wall,
    infected_mask,
    plan_hardmode,
    set_tiles,
    start_hardmode,
    take_back_v,
)
from terravane.answers.hardmode import answer_hardmode
from terravane.cli.text import answer_lines

DEMO = terravane.demo_world()
V = {"left_start": 1000, "right_start": 2800, "hallow": "left", "random_seed": 1}
IN_THE_HALLOW, IN_THE_EVIL = Box(1150, 280, 1170, 300), Box(2600, 280, 2620, 300)
OWN_EVIL = Box(300, 150, 400, 250)


@cache
def before():
    return set_tiles(flat_world(4200, 500, seed="1"), OWN_EVIL, block=Block.EBONSTONE)


@cache
def after():
    return start_hardmode(before(), **V)


def blocks(world, box):
    return set(np.unique(world.tiles.block[box.slices]).tolist())


def test_a_fresh_v_leaves_no_solid_block_or_wall_changed():
    back = take_back_v(start_hardmode(DEMO, random_seed=3), DEMO).world
    solid = Block.having("solid")[DEMO.tiles.block]
    assert np.array_equal(back.tiles.block[solid], DEMO.tiles.block[solid])
    assert np.array_equal(back.tiles.wall, DEMO.tiles.wall)
    assert not (infected_mask(back) & ~infected_mask(DEMO)).any()
    assert back.hardmode


def test_silt_and_the_evil_under_the_hallow_come_back():
    old = set_tiles(before(), IN_THE_EVIL, block=Block.SILT)
    old = set_tiles(old, IN_THE_HALLOW, block=Block.EBONSTONE, wall=Wall.EBONSTONE_UNSAFE)
    new = start_hardmode(old, **V)
    assert blocks(new, IN_THE_EVIL) | blocks(new, IN_THE_HALLOW) == {
        Block.EBONSAND,
        Block.PEARLSTONE,
    }
    back = take_back_v(new, old).world
    assert np.array_equal(back.tiles.block, old.tiles.block)
    assert np.array_equal(back.tiles.wall, old.tiles.wall)


def test_later_work_stays():
    farm, mine, bridge = Box(3800, 300, 3820, 315), IN_THE_EVIL, Box(1000, 50, 1060, 51)
    new = set_tiles(after(), IN_THE_HALLOW, block=Block.GRAY_BRICK)
    new = set_tiles(set_tiles(new, mine, block="air"), farm, block=Block.PEARLSTONE)
    # It was built of stone after the earlier save, and the V passed over it.
    new = set_tiles(new, bridge, block=Block.PEARLSTONE, block_paint=3)
    draft = new.tiles.draft()
    draft.set(mods := IN_THE_HALLOW.moved(30, 0), block=MODDED)
    new = new.with_tiles(draft.finish()).with_header(downed_plantera=True)
    taken = take_back_v(new, before())
    found = [blocks(taken.world, box) for box in (IN_THE_HALLOW, mine, farm, bridge, mods)]
    assert found == [{Block.GRAY_BRICK}, {AIR}, {Block.PEARLSTONE}, {Block.STONE}, {MODDED}]
    assert taken.world.tiles.at(1000, 50).block_paint == 3
    assert taken.world.header == new.header
    assert taken.kept[Biome.HALLOW] == 300


@pytest.mark.parametrize("format_", [248, 279])
def test_the_spread_of_the_v_goes_and_that_of_the_first_evil_stays(format_):
    old = flat_world(4200, 400, seed="1", format=format_)
    old = set_tiles(old, OWN_EVIL, block=Block.EBONSTONE)
    old = set_tiles(old, Box(2400, 250, 2900, 253), block=Block.MUD)  # Before 1.4.4, it dries.
    new = terravane.simulate_spread(start_hardmode(old, **V), 2, random_seed=1).world
    back = take_back_v(new, old).world
    assert np.array_equal(back.tiles.block[:600], new.tiles.block[:600])
    assert infected_mask(back).sum() > 1.2 * infected_mask(old).sum()
    assert np.array_equal(back.tiles.block[600:], old.tiles.block[600:])


def test_the_first_evil_keeps_its_spread_inside_the_stripe():
    struck = Box(2560, 260, 2640, 300)
    old = set_tiles(before(), struck, block=Block.EBONSTONE)
    new = terravane.simulate_spread(start_hardmode(old, **V), 3, random_seed=1).world
    back = take_back_v(new, old).world
    assert blocks(back, struck.grown(2)) == {Block.EBONSTONE}
    assert infected_mask(back)[2000:].sum() == infected_mask(back)[struck.grown(30).slices].sum()


def test_without_a_v_nothing_is_taken():
    no_v = terravane.simulate_spread(before().with_header(hardmode=True), 2, random_seed=1).world
    answer = answer_hardmode(no_v, before=before(), **V)
    assert answer.headline.startswith("No V was found to take back.")
    assert np.array_equal(answer.plan.taken_back.world.tiles.block, no_v.tiles.block)


def test_the_new_v_is_the_one_that_the_earlier_save_would_get():
    other = V | {"hallow": "right", "random_seed": 2}
    plan, direct = (
        plan_hardmode(after(), before=before(), **other),
        start_hardmode(before(), **other),
    )
    assert plan.before is after()
    assert np.array_equal(plan.after.tiles.block, direct.tiles.block)


def test_the_words():
    struck = start_hardmode(DEMO, random_seed=1)
    answer = answer_hardmode(struck, before=DEMO, random_seed=2)
    snapshot("hardmode-before", "\n".join(answer_lines(answer)) + "\n")
    assert answer.plan.consequences.homes_lost  # Though the old V had cost the same homes.


def test_only_a_pair_from_either_side_of_the_fight_will_do():
    for world, earlier, why in (
        (after(), before().with_header(world_id=7), "two different worlds"),
        (after(), after(), "in Hardmode too"),
        (before(), after(), "wrong way round"),
        (before(), before(), "no V to take back"),
        (after().with_header(remix=True), before().with_header(remix=True), "secret seed"),
    ):
        with pytest.raises(RefusedError, match=why):
            plan_hardmode(world, before=earlier)
    with pytest.raises(InputError, match="another world"):
        plan_hardmode(replace(after()), before=take_back_v(after(), before()))


@pytest.mark.parametrize("backup", ["Home.wld.bak2", "Backups/2026-01-02-Home.zip"])
def test_a_backup_from_before_the_fight_is_offered_and_works(backup):
    terravane.save(after(), "Home.wld")
    assert "--again --before." in cli("hardmode", "Home.wld", status=1).output
    Path("Backups").mkdir()
    if backup.endswith(".zip"):
        with zipfile.ZipFile(backup, "w") as archive:
            archive.writestr("Home.wld", terravane.encode(before()))
    else:
        Path(backup).write_bytes(terravane.encode(before()))
    os.utime(backup, (1e9, 1e9))
    # Newer ones that are of no use.
    Path("Home.wld.bak").write_bytes(terravane.encode(after()))
    Path("Home.wld.bak3").write_bytes(terravane.encode(before().with_header(world_id=7)))
    Path("Home.wld.bak4").write_bytes(b"damaged")
    assert Path(backup).name in cli("hardmode", "Home.wld", status=1).output
    remedies = [r for n in cli_json("forecast", "Home.wld")["notices"] for r in n["remedies"]]
    (offered,) = (r["options"]["before"] for r in remedies if "before" in r["options"])
    assert Path(offered).samefile(backup)

    told = cli_json("hardmode", "Home.wld", "--before", offered, "--only", "evil", "-o", "out.wld")
    assert told["taken_back"]["blocks"]["hallow"] == infected_mask(after(), "hallow").sum()
    assert not infected_mask(terravane.load("out.wld"), "hallow").any()


@needs_real_worlds
def test_a_real_v_with_a_mods_additions():
    pre, post = (real_world(f"v279-small-corruption-a.{when}.wld") for when in ("pre", "post"))
    back = take_back_v(post, pre).world
    assert not infected_mask(back, "hallow").any()
    assert np.array_equal(back.tiles.block == MODDED, post.tiles.block == MODDED)
    # The Hallow ran through the first evil, which is whole again.
    first, now = (infected_mask(world, "corruption").sum() for world in (pre, back))
    assert now == pytest.approx(first, rel=0.01)
