"""What the infection did between two saves, and how far a plan has got."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from terravane.answers.answer import Answer, Row, Section, not_empty
from terravane.answers.cells import Count, Position
from terravane.answers.info import dryad_says, pocket_section
from terravane.answers.progress import progress_in_words, progress_of_plans, progress_section
from terravane.areas.parsing import Areas
from terravane.defence.watching.alarms import Alarm, AlarmLevel
from terravane.defence.watching.compare import InfectionChanges, compare_saves
from terravane.defence.watching.progress import PlanProgress
from terravane.edits.consequences import who_loses_a_home
from terravane.errors import InputError
from terravane.game.biomes import EVILS, Biome
from terravane.game.units import FEET_PER_TILE
from terravane.game.versions import GameVersion
from terravane.notices import Notice, Remedy, note
from terravane.words import capitalised, counted, listed
from terravane.world.history import MOON_PHASES
from terravane.world.world import World

if TYPE_CHECKING:
    from terravane.layers.layer import Layer

_HOURS_PER_DAY = 24
_PLACES_NAMED = 2


def answer_changes(
    old: World,
    new: World,
    *,
    limit: int | None = None,
    protect: Areas = (),
    contain: Areas | bool = False,
    bombs: bool = False,
    spray: bool = False,
    game: str | GameVersion | None = None,
    **route: Any,
) -> Answer:
    """More than `limit` newly infected blocks count as a problem found.

    `protect` and `contain` add the progress on the barrier that `plan_quarantine` gives for the
    older save, with or without `bombs`. `spray` adds that on the route of `plan_spray`. The other
    options are the route's, and imply `spray`.
    """
    changes = compare_saves(old, new, game=game)
    spray = spray or any(isinstance(option, np.ndarray) or option for option in route.values())
    plans = progress_of_plans(changes, protect, contain, route if spray else None, bombs=bombs)
    return tell_changes(changes, plans, limit=limit)


def tell_changes(
    changes: InfectionChanges, plans: Sequence[PlanProgress] = (), *, limit: int | None = None
) -> Answer:
    def layer() -> "Layer":
        from terravane.layers.changes import changes_layer

        return changes_layer(changes, plans)

    if limit is not None and limit < 0:
        raise InputError(f"A limit is a number of blocks from 0 up, not {limit}.")
    new, is_past_limit = changes.new, limit is not None and sum(changes.gained.values()) > limit
    sentences = (
        *map(progress_in_words, plans),
        "Hardmode has begun." * changes.hardmode_began,
        _gains_and_losses(changes),
        f"That is past your limit of {limit or 0:,}." * is_past_limit,
        _what_is_new(changes),
    )
    sections = (
        *(progress_section(plan, new.layout) for plan in plans),
        Section("Places newly at risk", rows=[_alarm_row(new, alarm) for alarm in changes.alarms]),
        pocket_section(new, changes.new_pockets, "New pockets, the largest first"),
        _blocks(changes),
        Section(text=[_time_between(changes.days), _dryad(changes)]),
    )
    facts = {"limit": limit, "past_limit": is_past_limit, "plans": [p.to_json() for p in plans]}
    return Answer(
        headline=" ".join(filter(None, sentences)),
        sections=not_empty(sections),
        own_notices=list(_notices(changes, plans)),
        facts=changes.to_json() | facts,
        about=new,
        layer=layer,
        problem_found=is_past_limit,
    )


def _gains_and_losses(changes: InfectionChanges) -> str:
    gained, lost = sum(changes.gained.values()), sum(changes.lost.values())
    if gained:
        losses = f"{lost:,}" if lost else "none"
        return f"The infection gained {counted(gained, 'block')} and lost {losses}."
    if lost:
        is_gone = changes.dryad[1].is_pure
        rest = "the world is completely pure" if is_gone else "gained none"
        return f"The infection lost {counted(lost, 'block')}, and {rest}."
    return "The infection has not changed."


def _what_is_new(changes: InfectionChanges) -> str:
    news = []
    if names := [alarm.place.name for alarm in changes.alarms]:
        news.append(f"Newly at risk: {listed(names, most=_PLACES_NAMED)}.")
    if pockets := len(changes.new_pockets):
        news.append(f"It has turned up in {counted(pockets, 'new place')}.")
    return " ".join(news)


def _alarm_row(world: World, alarm: Alarm) -> Row:
    place = alarm.place
    if alarm.biome is None:
        what = who_loses_a_home(alarm.homes_lost) if alarm.homes_lost else "stops working"
    elif alarm.danger is AlarmLevel.REACHED:
        what = f"the {alarm.biome.label} has reached it"
    else:
        what = f"the {alarm.biome.label} is {FEET_PER_TILE * (alarm.distance or 0)} feet away"
    where = Position(world.layout, place.x, place.y)
    return Row((place.name, where, what), box=place.box, kind=place.kind)


def _blocks(changes: InfectionChanges) -> Section:
    rows = []
    for biome in Biome:
        gained, lost = changes.gained[biome], changes.lost[biome]
        where = listed(
            f"{blocks:,} in the {name}"
            for name, by_biome in changes.gained_in_regions.items()
            if (blocks := by_biome[biome])
        )
        if gained or lost:
            rows.append(Row((biome.label, Count(gained), Count(lost), where)))
    where = "Of those gained" * any(row.cells[-1] for row in rows)
    return Section("Blocks", rows=rows, columns=("", "Gained", "Lost", where))


def _time_between(days: float) -> str:
    if not days:
        return "The game's clock is the same in both saves."
    hours = round(days * _HOURS_PER_DAY)
    told = counted(hours, "in-game hour") if hours else "less than an in-game hour"
    told = f"{days:.1f} in-game days" if hours >= _HOURS_PER_DAY else told
    return (
        f"{capitalised(told)} passed, or {MOON_PHASES}, {2 * MOON_PHASES} or more days on top of "
        "that: a save keeps only the moon's phase."
    )


def _dryad(changes: InfectionChanges) -> str:
    before, now = map(dryad_says, changes.dryad)
    if before == now:
        return f"The Dryad still says {now}."
    return f"The Dryad said {before}. Now she says {now}."


def _notices(changes: InfectionChanges, plans: Sequence[PlanProgress]) -> Iterator[Notice]:
    if changes.swapped:
        yield note("The newer save was given first, so the two were taken the other way round.")
    if any(plan.kind == "spray" and plan.left.size for plan in plans):
        yield note("", Remedy("get a fresh route that uses your shafts", task="spray"))
    elif changes.hardmode_began:
        yield note("", Remedy("see where the V landed", task="forecast"))
    elif not plans and any(changes.gained_in_regions.get("jungle", {}).get(e) for e in EVILS):
        stop = Remedy("plan a barrier", task="quarantine", protect="jungle")
        yield note("Evil is spreading in the jungle.", stop)
