"""Rebuilds the docs' tables of plans: python benchmarks/by_hand.py FOLDER_OF_WORLDS [TABLE]...

Each table is a function of the worlds, in `TABLES`, and has a place of the same name in its page.
"""

import sys
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
from markdown import DOCS, fill, table

import terravane
from terravane import World
from terravane.answers.quarantine import tell_quarantine
from terravane.game.sprayers import CLENTAMINATOR, SILVER_PER_SOLUTION
from terravane.game.units import SILVER_PER_GOLD
from terravane.world.tile import is_solid

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from clentaminator import sprayed
from digger import breaches, dug_by_the_words

IN_HARDMODE = (
    "v279-small-crimson-textseed-hm-a",
    "v279-small-corruption-c.post",
    "v279-small-corruption-a.post",
    "v279-small-crimson-hm-a",
    "v279-medium-corruption-hm-a",
    "v248-small-crimson-hm-a",
)
GIVEN_A_V = "v279-small-crimson-a"
LATE_DAYS = range(101, 111)  # The random seeds of the days that pass before the spraying.
AIMS = (-10, 0, 10)
EVEN_SPACING = 110
DAYS_OF_DIGGING, DAYS_AFTERWARDS = 2, 300
BREACHES, LOCATED_WITHIN = 8, 8  # In each barrier; tiles.


def worlds(folder: Path) -> dict[str, World]:
    found = {f"`{name}`": terravane.load(folder / f"{name}.wld") for name in IN_HARDMODE}
    before = terravane.load(folder / f"{GIVEN_A_V}.wld")
    return found | {f"`{GIVEN_A_V}`, evil through its jungle": with_evil_in_the_jungle(before)}


def with_evil_in_the_jungle(world: World) -> World:
    """The evil stripe starts above the jungle's outer edge, and so runs down through its middle."""
    jungle = terravane.parse_area(world, "jungle").box
    if jungle.center[0] < world.width // 2:
        return terravane.start_hardmode(
            world, hallow="right", left_start=jungle.left, random_seed=1
        )
    return terravane.start_hardmode(world, hallow="left", right_start=jungle.right, random_seed=1)


def spray_table(subjects: Mapping[str, World]) -> str:
    rows = []
    for name, world in subjects.items():
        plan = terravane.plan_spray(world)
        other = terravane.plan_spray(world, terraformer=True)
        grass = sum(loss.share for loss in plan.losses.biomes)
        rows.append(
            [
                name,
                f"{plan.infected:,}",
                f"{plan.shafts} / {plan.dig:,} / {plan.gold}",
                f"{plan.solution:,}",
                f"{grass:.0%}",
                f"{other.shafts} / {other.dig:,} / {other.gold}",
                _even_shafts(world),
            ]
        )
    heads = ["World", "Infected", "Shafts / blocks / gold", "Solution", "Mushroom grass lost"]
    return table([*heads, "With the Terraformer", f"A shaft every {EVEN_SPACING} columns"], rows)


def _even_shafts(world: World) -> str:
    """From the ground to the Underworld, with both sides sprayed all the way."""
    solid = world.tiles.look_up(is_solid(world.tiles.palette))
    columns, bottom = range(EVEN_SPACING // 2, world.width, EVEN_SPACING), world.layout.underworld
    tops = [terravane.parse_position(world, world.layout.compass(x))[1] for x in columns]
    dig = sum(int(solid[x : x + 2, top:bottom].sum()) for x, top in zip(columns, tops, strict=True))
    solution = sum(
        2 * terravane.SprayPass(0, top, bottom, "west").solution(CLENTAMINATOR) for top in tops
    )
    return f"{len(columns)} / {dig:,} / {solution * SILVER_PER_SOLUTION / SILVER_PER_GOLD:,.0f}"


def replay_table(subjects: Mapping[str, World]) -> str:
    rows = []
    for name, world in subjects.items():
        plan = terravane.plan_spray(world)
        route = plan.to_json()

        def missed_by(route: dict, world: World = world) -> list[np.ndarray]:
            return [~sprayed(world.tiles.box.shape, route, degrees=aim)[0] for aim in AIMS]

        missed = missed_by(route)

        def left(infected: np.ndarray, missed: list[np.ndarray] = missed) -> int:
            return max(int(np.count_nonzero(infected & each)) for each in missed)

        late = [
            left(terravane.simulate_spread(world, 1, random_seed=seed).arrival >= 0)
            for seed in LATE_DAYS
        ]
        rows.append(
            [
                name,
                f"{sum(leftover.blocks for leftover in plan.leftovers):,}",
                f"{left(terravane.infected_mask(world), missed_by(route | {'sweeps': []})):,}",
                f"{left(terravane.infected_mask(world)):,}",
                f"{min(late):,} to {max(late):,}" if max(late) else 0,
                f"{late.count(0)} of {len(late)}",
            ]
        )
    heads = ["World", "Listed to clean by hand", "Only swept", "Left at once", "Left a day late"]
    return table([*heads, "Late days with none left"], rows)


def barrier_table(subjects: Mapping[str, World]) -> str:
    rows = []
    for name, world in subjects.items():
        plan = terravane.plan_quarantine(world, "jungle")
        rows.append(
            [
                name,
                f"{plan.dug.total():,} + {plan.placed:,}",
                len(plan.steps),
                f"{plan.check.jungle_kept:.1%}",
                plan.infected_inside,
                plan.effort.minutes,
                ", ".join(plan.check.relies_on) or "nothing",
            ]
        )
    heads = ["World", "Dug + placed", "Steps", "Clean grass kept", "Infected inside", "Minutes"]
    return table([*heads, "Relies on"], rows)


def held_table(subjects: Mapping[str, World]) -> str:
    rows = []
    for name, world in subjects.items():
        plan = terravane.plan_quarantine(world, "jungle")
        answer = tell_quarantine(plan)
        dug = dug_by_the_words(world, answer)
        report = terravane.find_leaks(dug, "jungle")
        safe = terravane.parse_area(dug, "jungle").without(report.exposed(dug.tiles.box))
        grass = dug.tiles.look_up(dug.tiles.palette["block"] == terravane.Block.JUNGLE_GRASS)
        taken = terravane.simulate_spread(dug, DAYS_AFTERWARDS, random_seed=1).arrival >= 0
        later = (
            terravane.simulate_spread(world, DAYS_OF_DIGGING, random_seed=seed).world
            for seed in LATE_DAYS[:5]
        )
        late = [terravane.find_leaks(dug_by_the_words(w, answer), "jungle").sealed for w in later]
        rows.append(
            [
                name,
                "yes" if report.sealed else "no",
                int(np.count_nonzero(taken & grass & safe.mask_over(dug.tiles.box))),
                f"{sum(late)} of {len(late)}",
                _located(world, "jungle"),
                _located(world, "spawn+60"),
            ]
        )
    heads = ["World", "Sealed", f"Kept grass lost in {DAYS_AFTERWARDS} days", "Sealed if dug late"]
    return table([*heads, "Breaches located: jungle", "round the spawn"], rows)


def _located(world: World, area: str) -> str:
    found = []
    for spoilt, (x, y) in breaches(terravane.plan_quarantine(world, area, purify=True), BREACHES):
        report = terravane.find_leaks(spoilt, area)
        apart = [max(abs(leak.x - x), abs(leak.y - y)) for leak in report.leaks if leak.is_flaw]
        if not report.sealed:  # Some lead only to ground that the infection cannot get to.
            found.append(min(apart, default=np.inf) <= LOCATED_WITHIN)
    return f"{sum(found)} of {len(found)}"


TABLES: dict[str, Callable[[Mapping[str, World]], str]] = {
    "barrier": barrier_table,
    "held": held_table,
    "spray": spray_table,
    "replay": replay_table,
}


if __name__ == "__main__":
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(TABLES):
        raise SystemExit(f"{__doc__}\nThe tables are: {', '.join(TABLES)}.")
    loaded = worlds(Path(sys.argv[1]))
    for table_name in sys.argv[2:] or TABLES:
        page = "defence.md" if table_name in ("barrier", "held") else "by-hand.md"
        fill(DOCS / page, table_name, TABLES[table_name](loaded))
