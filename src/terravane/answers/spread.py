"""How fast the infection grows, and when it reaches what."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from terravane.answers.answer import Answer, Curve, Row, Section, not_empty
from terravane.answers.cells import Cell, Count, Position
from terravane.game.biomes import Biome
from terravane.notices import Notice, Remedy, note
from terravane.spread.plan import SpreadPlan
from terravane.spread.rules import MODS_MAY_SPREAD
from terravane.spread.simulation import SpreadSimulation, hours_of_play, simulate_spread
from terravane.spread.timelines import NEAR_A_PLACE, FirstDays, PlaceTimeline
from terravane.words import capitalised, counted, listed
from terravane.world.area import Box
from terravane.world.world import World

if TYPE_CHECKING:
    from terravane.layers.layer import Layer

DEFAULT_DAYS = 100

_ALREADY = "from the start"
_DRYAD_ROWS = 5
_SUGGESTED_RUNS = 10
_WHOLE_HOURS_FROM = 10
_LOSSES = {
    "town": "An NPC loses a home",
    "pylon": "It stops working",
    "jungle": "Half of it is gone",
}


def answer_spread(
    world: World, days: int = DEFAULT_DAYS, *, write: bool = False, **options: Any
) -> Answer:
    """The options are those of `simulate_spread`."""
    return tell_spread(simulate_spread(world, days, walls=write, **options), write=write)


def tell_spread(spread: SpreadSimulation, *, write: bool = False) -> Answer:
    """With `write`, the answer holds the edit that makes the first run's world."""

    def layer() -> "Layer":
        from terravane.layers.spread import spread_layer

        return spread_layer(spread)

    plan = SpreadPlan.of(spread) if write else None
    biomes = [b for b in Biome if any(day.sums[b] for run in spread.dryad_by_run for day in run)]
    losses = plan.consequences.summary if plan else _losses(spread)
    sections = _places(spread), _dryad(spread, biomes)
    return Answer(
        headline=" ".join(filter(None, (_in_the_end(spread, biomes), _jungle(spread), losses))),
        sections=not_empty(sections),
        own_notices=list(_notices(spread)),
        facts=(plan or spread).to_json(),
        about=spread.before,
        rules=spread.game,
        plan=plan,
        layer=layer,
    )


def _in_the_end(spread: SpreadSimulation, biomes: list[Biome]) -> str:
    after = f"After {counted(spread.days, 'day')} ({_play(spread.days)} of play)"
    says = listed(f"{_percents(spread, biome, spread.days)} {biome.label}" for biome in biomes)
    if not says:
        return f"{after} the world is still completely pure."
    return f"{after} the Dryad says about {says}."


def _jungle(spread: SpreadSimulation) -> str:
    for jungle in spread.timelines:
        if jungle.place.kind == "jungle" and jungle.evil.happened:
            comes = "gets into" if jungle.evil.latest else "is in"
            half = f", and half of its grass is gone {_when(jungle.lost)}" if _loss(jungle) else ""
            return f"Evil {comes} the jungle {_when(jungle.evil, _ALREADY)}{half}."
    return ""


def _losses(spread: SpreadSimulation) -> str:
    """The first home to be lost and the first pylon to stop. The table has the others."""
    told = []
    for kind, words in (("town", "an NPC in {} loses a home"), ("pylon", "the {} stops working")):
        failing = [each for each in spread.timelines if each.place.kind == kind and _loss(each)]
        if failing:
            first, *others = sorted(failing, key=lambda each: _loss(each)[0])
            more = f" ({counted(len(others), f'more {kind}')} too)" if others else ""
            told.append(f"{words.format(first.place.name)} {_when(first.lost)}{more}")
    if told:
        return f"{capitalised(', and '.join(told))}."
    housed = any(each.place.kind == "town" for each in spread.timelines)
    return "No NPC loses a home." if housed else ""


def _loss(timeline: PlaceTimeline) -> list[int]:
    return timeline.lost.happened if timeline.lost else []


def _places(spread: SpreadSimulation) -> Section:
    def row(timeline: PlaceTimeline) -> Row:
        place, loss = timeline.place, ""
        if _loss(timeline):
            loss = f"{_LOSSES[place.kind]} {_when(timeline.lost)}."
        elif place.kind == "pylon" and not timeline.lost:
            loss = "It does not work even now."
        arrivals = (
            _when(days, _ALREADY).removeprefix("on ") for days in (timeline.hallow, timeline.evil)
        )
        box = (
            Box.around(*timeline.at) if place.kind == "jungle" and timeline.evil.happened else None
        )
        cells: list[Cell] = [place.name, Position(spread.start.layout, *timeline.at), *arrivals]
        return Row(cells, [loss] if loss else [], box=box or place.box, kind=place.kind)

    return Section(
        f"When it comes within {NEAR_A_PLACE} tiles of a place, or into the jungle",
        columns=["Place", "Where", "Hallow", "Evil"],
        rows=[row(timeline) for timeline in spread.timelines],
    )


def _dryad(spread: SpreadSimulation, biomes: list[Biome]) -> Section:
    days = sorted({spread.days * row // _DRYAD_ROWS for row in range(_DRYAD_ROWS + 1)})
    return Section(
        "What the Dryad says",
        columns=["Day", "Play", *(biome.label for biome in biomes)],
        rows=[
            Row([Count(day), _play(day), *(_percents(spread, biome, day) for biome in biomes)])
            for day in days
            if biomes
        ],
        chart=[Curve(biome, [day.percent(biome) for day in spread.dryad]) for biome in biomes],
    )


def _when(days: FirstDays | None, day_0: str = "at once") -> str:
    if not days or not (happened := days.happened):
        return "-"
    when = f"on day {_span(happened[0], happened[-1])}" if happened[-1] else day_0
    runs = len(days.by_run)
    return when + (f" in {len(happened)} of {runs} runs" if len(happened) < runs else "")


def _percents(spread: SpreadSimulation, biome: Biome, day: int) -> str:
    return f"{_span(*spread.percent_range(biome, day))}%"


def _span(least: int, most: int) -> str:
    return f"{least:,}-{most:,}" if least < most else f"{most:,}"


def _play(days: int) -> str:
    hours = hours_of_play(days)
    return f"{round(hours) if hours >= _WHOLE_HOURS_FROM else hours:,g} hour{'s' * (hours != 1)}"


def _notices(spread: SpreadSimulation) -> Iterator[Notice]:
    rules = spread.rules
    if spread.the_v:
        yield note("Day 0 is the day of the V. Your own V may land elsewhere.")
    if rules.frozen:
        yield note("This world's spread is switched off, so only grass creeps.")
    elif not rules.reaches:
        hardmode = Remedy("see what Hardmode will do", hardmode=True)
        yield note("Before Hardmode only grass spreads.", hardmode)
    elif rules.pace < 1:
        yield note("Plantera has been defeated, which halves the spread through stone and sand.")
    if spread.before.is_modded:
        yield note(MODS_MAY_SPREAD)
    vary = [Remedy("see how much the days vary", runs=_SUGGESTED_RUNS)] * (spread.runs == 1)
    yield note(
        f"The spread is random: this is from {counted(spread.runs, 'run')} of a simulation in "
        f"which nobody digs or builds (random seed {spread.random_seed}).",
        *vary,
    )
