"""`terravane spread`."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing import parent_process
from typing import Any

import click

from terravane.cli.answer import Answer
from terravane.cli.command import world_command
from terravane.cli.options import GAME, LAYOUT, RANDOM_SEED
from terravane.cli.terminal import table
from terravane.game.biomes import Biome
from terravane.spread.rules import MINUTES_PER_DAY
from terravane.spread.simulation import MOST_DAYS, MOST_RUNS, SpreadSimulation, simulate_spread
from terravane.spread.timelines import FirstDays, PlaceTimeline
from terravane.words import counted, listed
from terravane.world.world import World

_DRYAD_ROWS = 5
_LOSSES = {"town": "a home", "pylon": "stops", "jungle": "half its grass"}


def spread(world: World, days: int, runs: int, write: bool, **options: Any) -> Answer:
    with _progress(days * runs) as tick:
        result = simulate_spread(world, days, runs=runs, walls=write, progress=tick, **options)
    shown = [b for b in Biome if any(day.sums[b] for run in result.dryad_by_run for day in run)]
    says = listed(f"{_percents(result, biome, days)} {biome.label}" for biome in shown)
    headline = f"After {counted(days, 'day')} ({_play([days])} of play) " + (
        f"the Dryad says about {says}." if shown else "the world is still completely pure."
    )

    def picture() -> Any:
        from terravane.layers.spread import spread_layer

        return spread_layer(result)

    lines = [headline, *_dryad_lines(result, shown), *_place_lines(result), ""]
    lines += _notes(world, result)
    return Answer(lines, _data(result), picture, result.world if write else None, suffix="spread")


@contextmanager
def _progress(total: int) -> Iterator[Callable[[], None] | None]:
    if not sys.stderr.isatty() or parent_process():  # A batch has a bar of its own.
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Spreading", total=total)
        yield lambda: bar.advance(task)


def _dryad_lines(result: SpreadSimulation, shown: list[Biome]) -> list[str]:
    if not shown:
        return []
    days = sorted({result.days * row // _DRYAD_ROWS for row in range(_DRYAD_ROWS + 1)})
    rows = [["Day", "Play", *(biome.label for biome in shown)]]
    rows += [[f"{d:,}", _play([d]), *(_percents(result, b, d) for b in shown)] for d in days]
    return ["", *table(rows, right=range(len(rows[0])))]


def _place_lines(result: SpreadSimulation) -> list[str]:
    if not result.fates:
        return []
    layout = result.start.layout
    rows = [["Place", "Where", "Hallow arrives", "Evil arrives", "Lost"]]
    for fate in result.fates:
        place, lost = fate.place, _when(fate.lost) if fate.lost else ""
        if fate.lost and fate.lost.happened:
            lost = f"{_LOSSES[place.kind]}: {lost}"
        elif place.kind == "pylon" and not fate.lost:
            lost = "does not work now"
        where = f"{layout.compass(place.x)}, {layout.depth(place.y)}"
        rows.append([place.name, where, _when(fate.hallow), _when(fate.evil), lost])
    return ["", *table(rows), "  To arrive is to come within 20 tiles, or to take jungle grass."]


def _when(days: FirstDays) -> str:
    happened = days.happened
    if not happened:
        return "-"
    when = f"day {_span(happened, ',')} ({_play(happened)})" if happened[-1] else "from the start"
    runs = len(days.by_run)
    return when + (f" in {len(happened)} of {runs} runs" if len(happened) < runs else "")


def _percents(result: SpreadSimulation, biome: Biome, day: int) -> str:
    return _span([run[day].percent(biome) for run in result.dryad_by_run], "") + "%"


def _play(days: list[int]) -> str:
    hours = [_hours(day) for day in days]
    return _span([round(h) if max(hours) >= 10 else h for h in hours], ",g") + " h"


def _hours(day: int) -> float:
    return round(day * MINUTES_PER_DAY / 60, 1)


def _span(values: list[Any], style: str) -> str:
    return "-".join(format(value, style) for value in sorted({min(values), max(values)}))


def _notes(world: World, result: SpreadSimulation) -> list[str]:
    rules = result.rules
    how = f"{result.runs} simulations" if result.runs > 1 else "one simulation"
    notes = [
        f"These are estimates from {how}, by the rules of Terraria {result.game} and with nobody "
        f"digging or building. Random seed: {result.random_seed}."
    ]
    if result.runs == 1:
        notes.append("--runs 10 shows how much the days vary.")
    if result.start is not world:
        notes.append("Day 0 is the day of the V, which each run rolls anew.")
    if rules.frozen:
        notes.append("This world's spread is switched off, so only grass creeps.")
    elif not rules.reaches:
        notes.append("Before Hardmode only grass spreads. --hardmode starts with a V.")
    elif rules.pace < 1:
        notes.append("Plantera has been defeated, which halves the spread through stone and sand.")
    if world.mods:
        notes.append("This world has mods, and mods can add ways to spread of their own.")
    return notes


def _data(result: SpreadSimulation) -> dict[str, Any]:
    return {
        "name": result.start.name,
        "game": str(result.game),
        "random_seed": result.random_seed,
        "days": result.days,
        "hours": _hours(result.days),
        "runs": result.runs,
        "hardmode": result.start.hardmode,
        "frozen": result.rules.frozen,
        "dryad": result.dryad[-1].percentages,
        "dryad_by_day": [
            {"day": day, **first.percentages, "range": _ranges(result, day)}
            for day, first in enumerate(result.dryad)
        ],
        "places": [_fate_data(fate) for fate in result.fates],
    }


def _ranges(result: SpreadSimulation, day: int) -> dict[str, list[int]]:
    percents = {biome: [run[day].percent(biome) for run in result.dryad_by_run] for biome in Biome}
    return {biome.value: [min(values), max(values)] for biome, values in percents.items()}


def _fate_data(fate: PlaceTimeline) -> dict[str, Any]:
    return fate.place.facts | {
        key: days and {"earliest": days.earliest, "latest": days.latest, "by_run": days.by_run}
        for key, days in (("hallow", fate.hallow), ("evil", fate.evil), ("lost", fate.lost))
    }


command = world_command(
    "spread",
    spread,
    """Simulate the spread, and say when it reaches what.

    \b
    terravane spread My_World --days 100 --runs 10 --map spread.png
    """,
    [
        click.Option(
            ["--days"],
            type=click.IntRange(1, MOST_DAYS),
            default=100,
            metavar="N",
            help=f"In-game days, of {MINUTES_PER_DAY} minutes each.  [default: 100]",
        ),
        click.Option(
            ["--runs"],
            type=click.IntRange(1, MOST_RUNS),
            default=1,
            metavar="N",
            help="Simulate this often, and give ranges.  [default: 1]",
        ),
        click.Option(
            ["--hardmode"], is_flag=True, help="Start with a V, in a world that has had none."
        ),
        click.Option(
            ["--write"], is_flag=True, help="Write the world that the first run ends with."
        ),
        LAYOUT,
        GAME,
        RANDOM_SEED,
    ],
    draws=True,
    writes=True,
    only_with="write",
)
