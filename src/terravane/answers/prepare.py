"""Before the Wall of Flesh: what is at stake, and what to do first."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from terravane.answers.answer import Answer, Row, Section, not_empty
from terravane.answers.cells import Cell, Chance
from terravane.answers.forecast_notices import restart_notices, version_notice
from terravane.areas.parsing import DEFAULT_MARGIN
from terravane.defence.preparing.approach import DAYS
from terravane.defence.preparing.exposure import PlaceChances
from terravane.defence.preparing.moves import Move
from terravane.defence.preparing.plan import Preparation, plan_preparation
from terravane.defence.preparing.shafts import WIDTH, WORTH_DIGGING, Saving, ShaftStep
from terravane.game.biomes import Biome
from terravane.game.units import FEET_PER_TILE, MINUTES_PER_DAY, Layout
from terravane.notices import ASK, Notice, Remedy, note
from terravane.spread.rules import MODS_MAY_SPREAD
from terravane.words import counted, listed, percent
from terravane.world.places import REGIONS, Place
from terravane.world.world import World

if TYPE_CHECKING:
    from terravane.layers.layer import Layer

_LAST_DAY = DAYS[-1]
_NAMED = 3


def answer_prepare(world: World, **options: Any) -> Answer:
    """The options are those of `plan_preparation`."""
    return tell_prepare(plan_preparation(world, **options))


def tell_prepare(plan: Preparation) -> Answer:
    def layer() -> "Layer":
        from terravane.layers.prepare import prepare_layer

        return prepare_layer(plan)

    sections = (
        Section("Before the fight", rows=list(_checklist(plan)), numbered=True),
        _for_later(plan),
        _chances(plan, plan.world.evil),
        _chances(plan, Biome.HALLOW),
    )
    return Answer(
        headline=f"{_what_to_do(plan)} {_at_stake(plan)}",
        sections=not_empty(sections),
        own_notices=list(_notices(plan)),
        facts=plan.to_json(),
        about=plan.world,
        rules=plan.forecast.game,
        layer=layer,
    )


def _named(place: Place) -> str:
    if place.kind == "base":
        return place.name.lower()
    return f"the {place.name.lower() if place.kind in (*REGIONS, 'spawn') else place.name}"


def _what_to_do(plan: Preparation) -> str:
    now = sum(not step.can_wait for step in plan.shafts)
    moved = listed((_named(move.places[0]) for move in plan.moves), most=_NAMED - 1)
    digging = [counted(now, "shaft")] * bool(now)
    digging += ["a barrier for the jungle"] * plan.jungle_needs_a_barrier
    if work := [f"move {moved}"] * bool(moved) + [f"dig {listed(digging)}"] * bool(digging):
        return f"Before the fight, {', and '.join(work)}."
    if plan.shafts or _jungle_chance(plan) >= WORTH_DIGGING:
        return "Move nothing, and leave the digging until you see where the V lands."
    return "There is nothing to move or dig before the fight."


def _at_stake(plan: Preparation) -> str:
    """Infected snow and desert keep their biome."""
    evil = plan.world.evil.label
    stakes = [each for each in plan.chances if each.place.kind not in ("snow", "desert")]
    if not (risky := [each for each in stakes if each.evil[-1] >= WORTH_DIGGING]):
        return f"The {evil} is unlikely to reach a town or the jungle in {_LAST_DAY} days."
    places = (
        f"{_named(each.place)} ({'there already' if each.evil_there else percent(each.evil[-1])})"
        for each in risky
    )
    return f"Within {_LAST_DAY} days the {evil} may reach {listed(places, most=_NAMED)}."


def _checklist(plan: Preparation) -> Iterator[Row]:
    layout = plan.world.layout
    yield from (_move_row(move, layout) for move in plan.moves)
    yield from (_shaft_row(step, layout) for step in plan.shafts if not step.can_wait)
    if plan.jungle_needs_a_barrier:
        why = "The V is unlikely to land in it, but the evil is so near that no shaft keeps it out."
        yield Row(["Dig a barrier for the jungle."], [why], _jungle(plan)[0].place.box, "jungle")
    if not plan.forecast.scenarios:
        return
    is_new = plan.forecast.is_toss_up
    again = "fight again in the copy for a new one" if is_new else "use the copy to swap it"
    yield Row(["Keep a copy of the world's file."], [f"If you do not like your V, {again}."])


def _move_row(move: Move, layout: Layout) -> Row:
    first = move.places[0]
    what = listed(map(_named, move.places))
    details = [f"The chance of harm there is {percent(move.chance)}, even after any digging."]
    if to := move.to:
        details.append(f"The nearest safe ground is at {layout.readings(to.x, to.y)}.")
        if not to.suits_the_pylon:
            details.append("No safe ground was found in the pylon's own biome.")
    else:
        details.append("No safe ground was found, so wait for the V and then pick a place.")
    if first.npcs:
        details.append(f"Who lives there: {listed(npc.kind for npc in first.npcs)}.")
    return Row([f"Move {what}."], details, first.box, first.kind)


def _shaft_row(step: ShaftStep, layout: Layout) -> Row:
    shaft, box = step.shaft, step.shaft.box
    side = shaft.side.compass
    where = f"at {layout.compass(box.center[0])}, down to {layout.depth(box.bottom - 1)}"
    details = [
        f"Make it {WIDTH} wide, with that reading in the middle. Fill its {side} column with wood "
        f"or brick, all the way up to {layout.depth(box.top)}.",
        f"That is {counted(shaft.dig, 'block')} to dig and {shaft.lining.height:,} to place"
        + (f", with a {shaft.pickaxe.name} or better." if shaft.pickaxe else "."),
        *map(_saving, step.savings),
    ]
    if shaft.liquids:
        details.insert(2, f"It runs into {listed(each.name.lower() for each in shaft.liquids)}.")
    return Row([f"Dig a shaft {side} of {_named(shaft.place)}, {where}."], details, box, "work")


def _saving(saving: Saving) -> str:
    without, behind = percent(saving.without[-1]), percent(saving.behind[-1])
    what = f"{saving.biome.label} at {_named(saving.place)}"
    return f"{what} within {_LAST_DAY} days: {behind} instead of {without}."


def _jungle(plan: Preparation) -> list[PlaceChances]:
    return [each for each in plan.chances if each.place.kind == "jungle"]


def _jungle_chance(plan: Preparation) -> float:
    return max((each.evil[-1] for each in _jungle(plan)), default=0)


def _for_later(plan: Preparation) -> Section:
    rows = [_shaft_row(step, plan.world.layout) for step in plan.shafts if step.can_wait]
    text = [
        "After most Vs these shafts are not needed. If one is, you will usually have days for it."
    ] * bool(rows)
    is_at_risk = _jungle_chance(plan) >= WORTH_DIGGING
    if is_at_risk and plan.forecast.scenarios and not plan.jungle_needs_a_barrier:
        text.append(
            "A barrier round the whole jungle is long work, and no use if a stripe lands inside."
        )
    return Section("Better left until you know the V", text, rows)


def _chances(plan: Preparation, biome: Biome) -> Section:
    is_evil, rows, safe = biome is not Biome.HALLOW, [], []
    for each in sorted(plan.chances, key=lambda e: 0 if is_evil else -round(e.hallow[-1], 2)):
        place, chances = each.place, each.evil if is_evil else each.hallow
        if not chances[-1]:
            safe.append(_named(place))
            continue
        cells: list[Cell] = [place.name, *(Chance(chance, biome) for chance in chances)]
        there = "it is there already" * (is_evil and each.evil_there)
        rows.append(Row([*cells, there], box=place.box, kind=place.kind))
    columns = "", *(f"In {days} days" if days else "At once" for days in DAYS), ""
    text = [f"Out of its reach: {listed(safe)}."] * bool(safe)
    return Section(f"Chance of {biome.label}, if you dig nothing", text, rows, columns)


def _notices(plan: Preparation) -> Iterator[Notice]:
    yield note(
        f"A day is {MINUTES_PER_DAY} minutes of play. A place counts as reached once a stripe or "
        f"the spread is within {FEET_PER_TILE * DEFAULT_MARGIN} feet; a biome, at its first block."
    )
    if plan.jungle_needs_a_barrier:
        yield note("", Remedy("plan the jungle's barrier", task="quarantine", protect=("jungle",)))
    if plan.shafts or (_jungle_chance(plan) >= WORTH_DIGGING and not plan.jungle_needs_a_barrier):
        seal = Remedy("seal a place off after the fight", task="quarantine", protect=ASK)
        yield note(
            "These shafts only buy time, and none stops the V itself." * bool(plan.shafts), seal
        )
    if plan.world.frozen:
        yield note("The spread is switched off in this world, so only the V itself counts.")
    if plan.world.is_modded:
        yield note(MODS_MAY_SPREAD)
    yield from restart_notices(plan.forecast)  # No step: the Vs that remain may be the worse.
    yield version_notice(plan.forecast)
