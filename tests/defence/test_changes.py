import json
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from support import case, cli, cli_json, flat_world, needs_real_worlds, real_world, snapshot

import terravane
from terravane import Biome, Block, Box, RefusedError, compare_saves, set_tiles
from terravane.answers.changes import answer_changes
from terravane.answers.quarantine import answer_quarantine
from terravane.cli.text import answer_lines
from terravane.game.ids import id_table

DEMO = terravane.demo_world()
OLD = set_tiles(
    flat_world(600, 300, hardmode=True, spawn_x=450, spawn_y=99),
    Box(50, 150, 100, 200),
    block=Block.EBONSTONE,
)


@cache
def later():
    """Ten columns more, a corner cleaned and one hallowed, a new pocket, and a day and a half."""
    new = set_tiles(OLD, Box(100, 150, 110, 200), block=Block.EBONSTONE)
    new = set_tiles(new, Box(50, 150, 55, 154), block=Block.STONE)
    new = set_tiles(new, Box(50, 197, 53, 200), block=Block.PEARLSTONE)
    new = set_tiles(new, Box(400, 130, 402, 132), block=Block.EBONSTONE)
    return new.with_header(moon_phase=1, day_time=False, time=2700.0)


def text(answer):
    assert json.loads(json.dumps(answer.to_json()))["answer"] == answer.headline
    return "\n".join(answer_lines(answer)) + "\n"


def test_gains_losses_pockets_and_days():
    changes = compare_saves(OLD, later())
    assert changes.gained == {"hallow": 9, "corruption": 504, "crimson": 0}
    assert changes.lost == {"hallow": 0, "corruption": 29, "crimson": 0}
    assert [(p.biome, p.size) for p in changes.new_pockets] == [("hallow", 9), ("corruption", 4)]
    assert [(a.place.name, a.danger, a.distance) for a in changes.alarms] == [("Spawn", "near", 49)]
    assert changes.days == pytest.approx(1.5)
    assert compare_saves(OLD.with_header(moon_phase=7), later()).days == pytest.approx(2.5)


def test_the_words():
    snapshot("changes-spread", text(answer_changes(OLD, later(), limit=500)))
    snapshot("changes-pure", text(answer_changes(OLD, terravane.purify(OLD))))
    assert answer_changes(OLD, OLD).headline == "The infection has not changed."


def test_a_place_is_reported_only_when_it_gets_worse():
    nearer = set_tiles(later(), Box(410, 130, 412, 132), block=Block.EBONSTONE)
    assert not compare_saves(later(), nearer).alarms
    there = set_tiles(nearer, Box(440, 100, 442, 102), block=Block.EBONSTONE)
    assert [alarm.danger for alarm in compare_saves(nearer, there).alarms] == ["reached"]


def test_npcs_who_are_homeless_by_now_count_as_a_loss():
    plan = terravane.plan_hardmode(DEMO, random_seed=1)
    lost = plan.consequences.homes_lost
    new = replace(plan.after, npcs=tuple(replace(n, homeless=n in lost) for n in DEMO.npcs))
    answer = answer_changes(new, DEMO)
    snapshot("changes-demo", text(answer))
    told = [npc for alarm in answer.facts["newly_at_risk"] for npc in alarm["homes_lost"]]
    assert sorted(told) == sorted(npc.kind for npc in lost) != []


def test_two_worlds_are_refused():
    for other in (OLD.with_header(world_id=5), OLD.with_header(guid=b"x" * 16), flat_world()):
        with pytest.raises(RefusedError, match="two different worlds"):
            compare_saves(OLD, other)


def test_the_command_takes_a_backup_and_sounds_the_alarm():
    terravane.save(later(), "Home.wld")
    Path("Home.wld.bak").write_bytes(terravane.encode(OLD))
    pair = "changes", "Home.wld.bak", "Home.wld"
    assert cli_json(*pair, "--limit", 513, "--map", "a.png")["gained"]["corruption"] == 504
    assert Path("a.png").exists()
    assert cli_json(*pair, "--limit", 512, status=3)["past_limit"]
    terravane.save(OLD, "Other.wld")
    assert "Name one of them" in cli("changes", ".", "Home.wld", status=1).output


def test_the_games_count_of_saves_puts_them_in_order():
    contents = bytearray(terravane.encode(later()))
    contents[12] += 1
    old, new = map(terravane.decode, (terravane.encode(OLD), bytes(contents)))
    right, wrong = compare_saves(old, new), compare_saves(new, old)
    assert (right.swapped, wrong.swapped) == (False, True)
    assert (wrong.gained, wrong.days) == (right.gained, right.days)


def test_progress_on_a_barrier():
    plan = terravane.plan_quarantine(OLD, "spawn")

    def progress(new):
        answer = answer_changes(OLD, new, protect="spawn")
        return answer, answer.facts["plans"][0]

    _, untouched = progress(OLD)
    assert (untouched["done"], untouched["sealed"]) == (0, False)
    assert len(untouched["steps_left"]) == untouched["steps"] == plan.to_json()["steps"]
    answer, finished = progress(plan.after)
    assert (finished["done"], finished["steps_left"], finished["sealed"]) == (1, [], True)
    assert answer.headline.startswith("The barrier is done, and it holds.")

    # Brick in place of a gap does as well. Stone does not.
    xs, ys = plan.changes.cells
    forgotten = Box(0, 110, 600, 114)
    work = np.zeros(OLD.tiles.box.shape, bool)
    work[xs, ys] = ~forgotten.holds_each(xs, ys)
    answer, nearly = progress(set_tiles(OLD, work, block=Block.WOOD_BLOCK))
    assert nearly["blocks_left"] == forgotten.holds_each(xs, ys).sum() > 0
    assert all(forgotten.overlaps(Box(**step["box"])) for step in nearly["steps_left"])
    assert "% done" in answer.headline
    assert answer.layer().marks

    breached = set_tiles(plan.after, Box(450, 105, 451, 106), block=Block.EBONSTONE)
    assert "infection is inside or can get in" in progress(breached)[0].headline


def test_progress_on_holding_the_infection_in():
    old = set_tiles(OLD, Box(300, 150, 320, 170), block=Block.PEARLSTONE)
    plan = terravane.plan_quarantine(old, contain="corruption")

    def progress(new):
        answer = answer_changes(old, new, contain="corruption")
        (facts,) = answer.facts["plans"]
        return answer.headline.split(".")[0], facts["contained"], answer.sections[0].rows

    assert progress(old)[:2] == (
        f"The barrier is 0% done, with {len(plan.steps)} of its {len(plan.steps)} steps to go",
        False,
    )
    assert "will hold the Corruption in" in answer_quarantine(old, contain="corruption").headline
    # The Hallow was never in it, so that is no escape.
    assert progress(plan.after)[:2] == ("The barrier is done, and it holds", True)

    words, is_held, (row,) = progress(
        set_tiles(plan.after, Box.around(200, 160), block="Ebonstone")
    )
    assert (words, is_held) == ("The barrier is done, but infection has got out", False)
    assert row.box == Box.around(200, 160)

    roof = min((step.box for step in plan.steps if step.kind == "tunnel"), key=lambda b: b.top)
    x = roof.center[0]
    bridged = set_tiles(plan.after, Box(x, roof.top + 1, x + 1, roof.top + 2), block="Stone")
    assert progress(bridged)[1] is False


@needs_real_worlds
@pytest.mark.parametrize("biome", ["hallow", "evil"])
@pytest.mark.parametrize("name", ["v194-small-crimson-a.post", "v318-small-corruption-a"])
def test_a_real_barrier_for_one_biome_is_not_judged_by_the_other(name, biome):
    old = real_world(f"{name}.wld")
    plan = terravane.plan_quarantine(old, contain=biome)
    (untouched,), (finished,) = (
        answer_changes(old, new, contain=biome).facts["plans"] for new in (old, plan.after)
    )
    assert (untouched["done"], untouched["contained"]) == ((0, False) if plan.steps else (1, True))
    assert (finished["done"], finished["contained"]) == (1, True)


def test_progress_on_a_barrier_that_does_both():
    both = terravane.plan_quarantine(OLD, "spawn", contain=True)
    terravane.save(OLD, "old.wld")
    terravane.save(both.after, "new.wld")
    asked = "changes", "old.wld", "new.wld", "--contain", "--protect", "spawn"
    (plan,) = cli_json(*asked)["plans"]
    assert (plan["done"], plan["sealed"], plan["contained"]) == (1, True, True)
    assert plan["steps"] == len(both.steps) > 0


def test_progress_on_a_barrier_for_bombs():
    old = set_tiles(OLD, Box(400, 100, 500, 128), wall="wood wall")  # Bombs keep further off.
    blasted = terravane.plan_quarantine(old, "spawn", bombs=True).after
    for bombs in (True, False):
        (plan,) = answer_changes(old, blasted, protect="spawn", bombs=bombs).facts["plans"]
        assert (plan["done"] == 1) == bombs


def test_progress_on_spraying():
    old = set_tiles(OLD, Box(400, 150, 420, 170), block=Block.CRIMSTONE)
    steps = terravane.plan_spray(old).steps
    answer = answer_changes(old, terravane.purify(old, only="corruption"), spray=True)
    (half,) = answer.facts["plans"]
    (left,) = half["steps_left"]
    assert (half["done"], half["steps"]) == (round(2500 / 2900, 4), len(steps))
    assert (left["spray"], left["dig"]) == (400, steps[left["number"] - 1].dig)
    snapshot("changes-spraying", text(answer))
    only = answer_changes(old, terravane.purify(old, only="crimson"), only="crimson")
    assert only.headline.startswith("The spraying is done.")
    elsewhere = set_tiles(terravane.purify(old), Box(250, 280, 251, 282), block=Block.CRIMSTONE)
    assert "but 2 infected blocks escaped it" in answer_changes(old, elsewhere, spray=True).headline


def test_spread_since_does_not_hide_what_was_sprayed():
    new = set_tiles(OLD, Box(100, 150, 120, 200), block=Block.EBONSTONE)
    new = set_tiles(new, Box(50, 150, 64, 200), block=Block.STONE)
    (plan,) = answer_changes(OLD, new, spray=True).facts["plans"]
    assert (plan["blocks"], plan["blocks_left"], plan["done"]) == (3500, 2800, 0.2)


def test_a_route_can_be_for_a_mask():
    everywhere = np.ones(OLD.tiles.box.shape, np.bool_)
    answer = answer_changes(OLD, terravane.purify(OLD), area=everywhere)
    assert answer.headline.startswith("The spraying is done.")


def test_the_report_opens_on_the_changes():
    terravane.save(OLD, "Old.wld")
    terravane.save(later(), "Home.wld")
    told = cli_json("report", "Home.wld", "--since", "Old.wld", "--days", 0, "--no-open")
    assert told["verdict"] == answer_changes(OLD, later()).headline


@needs_real_worlds
@pytest.mark.parametrize(
    ("name", "days", "rock"), [("v279", 0.286, 3604), ("v194", 0.089, 258), ("v248", 1.041, 1049)]
)
def test_real_pairs(name, days, rock):
    old, new = (case(f"spread-{name}.{when}.wld") for when in ("earlier", "later"))
    changes = compare_saves(new, old)
    assert changes.swapped
    assert changes.days == pytest.approx(days, abs=0.0005)
    pure = id_table(map(Block.id, ("Stone", "Sand", "IceBlock", "Sandstone", "HardenedSand")))
    was = [old.tiles.at_each(*changes.gained_cells[biome])["block"] for biome in Biome]
    assert pure[np.concatenate(was)].sum() == rock
