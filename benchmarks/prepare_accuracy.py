"""What `prepare` says, against whole worlds played out from the V by the spread's simulator."""

from collections.abc import Iterator
from itertools import product
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
from markdown import table

import terravane
from terravane import Biome, Block, Preparation, World
from terravane.areas.parsing import DEFAULT_MARGIN
from terravane.biomes.pockets import infected_ids
from terravane.defence.preparing.approach import DAYS
from terravane.game.biomes import EVILS
from terravane.game.ids import id_table
from terravane.hardmode.risks import own_blocks
from terravane.spread.rules import Rules
from terravane.spread.run import Run
from terravane.world.area import Area
from terravane.world.places import REGIONS

RUNS = 60
# With the version to play each in, if not its own. The last three have towns.
WORLDS = (
    ("v279-small-corruption-c.pre", None),
    ("v279-small-corruption-a.pre", None),
    ("v279-small-crimson-a", None),
    ("v279-small-crimson-a", "1.4.5"),
    ("v194-small-crimson-a.pre", None),
    ("v194-small-crimson-a.pre", "1.4.5"),
    ("v194-medium-crimson-a.pre", "1.4.5"),
)
_BY_BLOCKS_ALONE = ("snow", "desert")
_SIDES = {"evil": id_table(infected_ids(*EVILS)), "hallow": id_table(infected_ids(Biome.HALLOW))}


class Check(NamedTuple):
    said: float
    simulated: float


def dug(plan: Preparation) -> World:
    """With every shaft made as its step says."""
    world = plan.world
    for step in plan.shafts:
        world = terravane.set_tiles(world, step.shaft.box, block="air")
        world = terravane.set_tiles(world, step.shaft.lining, block=Block.WOOD_BLOCK, liquid="none")
    return world


def _vs(plan: Preparation, runs: int) -> Iterator[dict]:
    """Each scenario, and each part of its range of starts, gets its share of the runs."""
    scenarios, dice = plan.forecast.scenarios, Random(0)
    ends = np.cumsum([scenario.probability for scenario in scenarios])
    for run in range(runs):
        number = int(np.searchsorted(ends, (run + 0.5) / runs))
        scenario = scenarios[number]
        along = 1 - (ends[number] - (run + 0.5) / runs) / scenario.probability
        evil = scenario.evil.starts[int(along * len(scenario.evil.starts))]
        hallow = scenario.hallow.starts[int((run * 0.618) % 1 * len(scenario.hallow.starts))]
        yield {
            "hallow": scenario.hallow.side,
            f"{scenario.hallow.side}_start": hallow,
            f"{scenario.evil.side}_start": evil,
            "random_seed": dice.randrange(1 << 30),
        }


def _meet(one: Area, other: Area) -> bool:
    return bool((one.mask & other.mask_over(one.box)).any())


def simulated(plan: Preparation, world: World, runs: int = RUNS) -> dict:
    """The share of runs in which each place is hit, by `(place, "evil" or "hallow", day)`."""
    game, areas = plan.forecast.game, {}
    for place in (each.place for each in plan.chances):
        areas[place] = Area.of_box(place.box.grown(DEFAULT_MARGIN).within(world.tiles.box))
        if place.kind in REGIONS:
            region = plan.forecast.region_areas[place.kind].within(world.tiles.box)
            own = own_blocks(place.kind, game)[world.tiles.palette["block"]]
            areas[place] = Area(region.box, world.tiles.look_up(own, region.box) & region.mask)
    shares = dict.fromkeys(product(areas, _SIDES, DAYS), 0.0)
    for v in _vs(plan, runs):
        strike = terravane.plan_hardmode(world, game=game, allow_modded=True, **v)
        start, stripes = (
            strike.after,
            dict(zip(("hallow", "evil"), strike.areas.values(), strict=True)),
        )
        run = Run(start, Rules(start, game), v["random_seed"], walls=False)
        for day, days in zip(DAYS, np.diff(DAYS, prepend=0).tolist(), strict=True):
            if days:
                run.advance(days)
            for place, area in areas.items():
                blocks = run.blocks(area.box)[area.mask]
                for side, infected in _SIDES.items():
                    is_under = place.kind not in _BY_BLOCKS_ALONE and _meet(area, stripes[side])
                    shares[place, side, day] += (is_under or infected[blocks].any()) / runs
        run.stop()
    return shares


def chance_checks(plan: Preparation, shares: dict) -> dict:
    return {
        (each.place, side, day): Check(chance, shares[each.place, side, day])
        for each in plan.chances
        for side in _SIDES
        for day, chance in zip(DAYS, getattr(each, side), strict=True)
        if (each.place.kind, side) != ("jungle", "hallow")
    }


def gain_checks(plan: Preparation, without: dict, behind: dict) -> dict:
    """By how much all the shafts together lower each chance within the last of the days."""
    said: dict = {}
    for saving in (saving for step in plan.shafts for saving in step.savings):
        key = saving.place, "hallow" if saving.biome is Biome.HALLOW else "evil", DAYS[-1]
        said[key] = said.get(key, 0) + saving.gain
    return {key: Check(gain, without[key] - behind[key]) for key, gain in said.items()}


def tables(folder: Path) -> str:
    chances, gains = [], []
    for name, game in WORLDS:
        world = terravane.load(folder / f"{name}.wld")
        plan = terravane.plan_preparation(world, game=game)
        shares, version = simulated(plan, world), plan.forecast.game.short_name
        checks = chance_checks(plan, shares)
        errors = [
            [
                100 * abs(c.said - c.simulated)
                for key, c in checks.items()
                if key[2] == day and any(c)
            ]
            for day in DAYS
        ]
        cells = (f"{np.mean(each):.1f} ({max(each):.0f})" for each in errors)
        chances.append([name, version, len(errors[-1]), *cells])
        behind = simulated(plan, dug(plan)) if plan.shafts else shares
        gains += [
            [name, version, f"{place.name}, {side}", *(f"{100 * gain:.0f}" for gain in check)]
            for (place, side, _), check in gain_checks(plan, shares, behind).items()
        ]
    heads = ["World", "Terraria", "Chances", "At once", "In 3 days", "In 10 days"]
    saved = ["World", "Terraria", "Shafts for", "Points said", "Points simulated"]
    return f"{table(heads, chances)}\n\n{table(saved, gains)}"
