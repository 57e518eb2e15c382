"""What a player is told of the spread, and the guard on writing it."""

from dataclasses import replace
from pathlib import Path

import pytest
from support import cli, cli_json, flat_world, snapshot

import terravane
from terravane import Box, RefusedError, plan_spread, set_tiles, simulate_spread
from terravane.answers.spread import answer_spread, tell_spread
from terravane.cli.text import answer_lines
from terravane.spread.rules import Rules
from terravane.world.records import Chest, Mods, TownNpc

STONE = flat_world(900, 700, ground=300, hardmode=True, world_surface=400.0, rock_layer=450.0)
VILLAGE = replace(
    set_tiles(STONE, Box(280, 300, 290, 330), block="Ebonstone"),
    npcs=(TownNpc(22, "Andrew", 0, 0, False, 400, 300),),
)


def words(answer):
    return "\n".join(answer_lines(answer)) + "\n"


@pytest.mark.parametrize(
    ("name", "world", "options"),
    [
        ("pure", STONE, {}),
        ("runs", VILLAGE, {"runs": 3}),
        ("written", VILLAGE, {"write": True}),
        ("frozen", terravane.freeze(VILLAGE), {}),
    ],
)
def test_the_words(name, world, options):
    snapshot(f"spread-{name}", words(answer_spread(world, 10, random_seed=1, **options)))


def test_the_words_on_the_demo():
    answer = answer_spread(terravane.demo_world(), 20, hardmode=True, random_seed=1)
    snapshot("spread-demo", words(answer))


def test_the_jungle_is_told_first_and_labelled_where_evil_gets_in():
    world = set_tiles(VILLAGE, Box(320, 300, 700, 600), block="Jungle Grass")
    spread = simulate_spread(world, 8, random_seed=1)
    jungle, answer = spread.timelines[-1], tell_spread(spread)
    day = jungle.evil.earliest
    assert f"Evil gets into the jungle on day {day}." in answer.headline
    (pin,) = (mark for mark in answer.layer().marks if getattr(mark, "kind", "") == "jungle")
    assert spread.arrival[pin.x, pin.y] == day
    assert pin.x < 330


def test_a_written_spread_states_its_consequences():
    plan = plan_spread(VILLAGE, 10, random_seed=1)
    assert plan.consequences.homes_lost == VILLAGE.npcs
    assert "The Guide loses a home." in tell_spread(plan.simulation, write=True).headline


def test_a_modded_world_spreads_alike_with_its_sidecar_and_without():
    with_it = replace(STONE, mods=Mods(("Calamity",), True, b""))
    without = replace(STONE, chests=tuple(Chest(10 * n, 20) for n in range(1, 7)))
    plain, modded, moved = (
        Rules(world, world.played_in("1.4.4")).sources(terravane.Biome.CORRUPTION)
        for world in (STONE, with_it, without)
    )
    assert plain != modded == moved


def test_a_modded_world_gets_no_v_by_way_of_the_spread():
    world = replace(STONE.with_header(hardmode=False), mods=Mods(("Calamity",), True, b""))
    spread = simulate_spread(world, 1, hardmode=True)
    for result in (spread.start, spread.world, tell_spread(spread, write=True).plan.after):
        with pytest.raises(RefusedError, match="allow_modded=True"):
            terravane.encode(result)
    assert plan_spread(world, 1, hardmode=True, allow_modded=True).apply().hardmode


def test_nor_does_it_by_the_command():
    Path("tModLoader/Worlds").mkdir(parents=True)
    terravane.save(STONE.with_header(hardmode=False), path := "tModLoader/Worlds/a.wld")
    command = "spread", path, "--days", 1, "--hardmode"
    assert cli_json(*command)["hardmode"]
    assert "--allow-modded" in cli(*command, "-o", "out.wld", status=1).stderr
    assert not Path("out.wld").exists()
    assert cli_json(*command, "-o", "out.wld", "--allow-modded")["output"]


def test_progress_can_cancel():
    def cancel():
        raise InterruptedError

    with pytest.raises(InterruptedError):
        answer_spread(VILLAGE, progress=cancel)
