"""The forecast for the page: the verdict, the places by risk, and the chances in each scenario."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terravane.answers.forecast_notices import forecast_notices
from terravane.answers.forecast_verdict import dangers, verdict
from terravane.areas.parsing import DEFAULT_MARGIN
from terravane.game.biomes import EVILS, Biome
from terravane.game.units import percent
from terravane.hardmode.forecast import LIKELY_FROM, Forecast
from terravane.hardmode.risks import PlaceRisk
from terravane.hardmode.scenarios import Scenario, Strike
from terravane.report.contents import BIOME_NUMBERS, Contents, biome_numbers_by_block
from terravane.report.planes import pack_plane
from terravane.report.spread import fate_in_words, first_day, next_at_risk
from terravane.spread.simulation import SpreadSimulation
from terravane.spread.timelines import PlaceTimeline
from terravane.world.area import Box
from terravane.world.places import Place
from terravane.world.world import World

# Chances change over tens of tiles, so the page reads between samples this far apart.
_STEP = 5
_CERTAIN = 255
_CAPTION_DEPTH = 0.5  # As a share of the world's height.


def add_outlook(contents: Contents, outlook: Forecast, spread: SpreadSimulation | None) -> None:
    world = contents.world
    foretells = not world.hardmode and outlook.strike is not Strike.NONE
    risks = sorted(outlook.places, key=lambda r: (-round(r.harm, 2), -round(r.worst, 2)))
    fates = {fate.place: fate for fate in spread.fates} if spread else {}
    start = "now" if world.hardmode else "at the start"
    told = {
        place: fate_in_words(fate, spread.days, start) for place, fate in fates.items() if spread
    }
    at_risk = dangers(outlook) if foretells else ""
    if world.hardmode and spread:  # What is left to fear is the spread.
        risks.sort(key=lambda risk: _days_left(fates[risk.place]))
        at_risk = next_at_risk(spread)
        contents.notes.append("The days come from one simulated run, with nobody digging.")
    contents.words |= {
        "fates": told,
        "jungle_fate": next((told[place] for place in told if place.kind == "jungle"), ""),
        "verdict": verdict(outlook),
        "warning": at_risk,
        "risks": [_row(contents, risk) for risk in risks],
        "regions": outlook.regions if foretells else (),
    }
    contents.notes += [notice.text for notice in forecast_notices(outlook)]
    contents.data |= {"forecast": None, "evilName": outlook.evil_name.capitalize()}
    for stripe in outlook.aftermath.stripes if outlook.aftermath else ():
        sides = ((-1, 0), (1, 0), (1, world.height - 1), (-1, world.height - 1))
        corners = [(stripe.centre(y) + side * stripe.width // 2, y) for side, y in sides]
        contents.add_outline("infection", corners, stripe.biome)
    if not foretells:
        return

    if outlook.zone is not None and not contents.spoilers:
        contents.notes.append("The Hallow also takes evil patches beside its zone, not shown here.")
    choices: list[Scenario | None] = [None, *outlook.scenarios]
    for number, scenario in enumerate(choices):
        contents.planes[f"chances-{number}"] = _chance_plane(outlook, scenario, contents.spoilers)
    captions = [_captions(outlook, scenario) for scenario in choices]
    contents.data["forecast"] = {
        "step": _STEP,
        "captions": captions,
        "tossUp": outlook.is_toss_up,
    }
    contents.words["scenarios"] = [
        (_scenario_name(outlook, scenario), _share(scenario.probability))
        for scenario in outlook.scenarios
    ]


def _days_left(fate: PlaceTimeline) -> list[float]:
    days = map(first_day, (fate.lost, fate.evil, fate.hallow))
    return [math.inf if day is None else day for day in days]


def _share(probability: float) -> str:
    """Finer than a chance is told elsewhere, since these are seen to add up."""
    return f"{round(100 * probability, 3):g}%"


def _row(contents: Contents, risk: PlaceRisk) -> dict[str, Any]:
    world, place = contents.world, risk.place
    threat, told = None, ""
    if world.hardmode:
        threat = _infection_at(world, place)
    elif (chance := max(risk.evil, risk.hallow)) >= LIKELY_FROM:
        threat, told = world.evil if risk.evil >= risk.hallow else Biome.HALLOW, percent(chance)
    number = contents.add_place(place.kind, place.name, place.x, place.y, place.box, threat, told)
    return {**vars(risk), "number": number, "infection": threat if world.hardmode else None}


def _infection_at(world: World, place: Place) -> Biome | None:
    """What is as near as the spread must come to reach a place. Evil counts before Hallow."""
    near = world.tiles.count(place.box.grown(DEFAULT_MARGIN)) > 0
    present = biome_numbers_by_block()[world.tiles.palette["block"][near]]
    biomes = (world.evil, *EVILS, Biome.HALLOW)
    return next((biome for biome in biomes if BIOME_NUMBERS[biome] in present), None)


def _chance_plane(outlook: Forecast, given: Scenario | None, spoilers: bool) -> dict[str, Any]:
    """Hallow's chance in the low byte, and evil's in the high one."""
    world = outlook.world
    # One sample more each way, so that the last tiles lie between two as well.
    columns, rows = (
        np.minimum(np.arange(size // _STEP + 2, dtype=np.int32) * _STEP, size - 1)
        for size in (world.width, world.height)
    )
    hallow, evil = map(_as_byte, outlook.chances_over(columns, rows, given))
    if outlook.zone is not None and not spoilers:
        # Where the zone does not take whole columns, it has the shape of the evil underground.
        taken = np.count_nonzero(hallow, axis=1)
        hallow[taken < taken.max() - 1] = 0  # Its top is ragged by one sample.
    both = hallow | evil << 8
    return pack_plane(lambda box: both[box.slices], Box(0, 0, *both.shape), largest=0xFFFF)


def _as_byte(chances: NDArray[np.float32]) -> NDArray[np.uint16]:
    """Rounded, but never to a certainty that it is not."""
    rounded = (chances * (_CERTAIN - 2) + 1.5).astype(np.uint16)
    rounded -= chances == 0
    rounded += chances > 1 - 1e-6
    return rounded


def _captions(outlook: Forecast, given: Scenario | None) -> list[dict[str, Any]]:
    """A name for each stripe, halfway down."""
    world = outlook.world
    scenario = given or next(iter(outlook.scenarios), None)
    y = int(world.height * _CAPTION_DEPTH)
    xs = np.arange(world.width, dtype=np.int32)
    names = ["Hallow", outlook.evil_name.capitalize()]
    if not given and outlook.is_toss_up:
        names = ["Either one"] * 2
    return [
        {"text": name, "x": round(float(np.average(xs, weights=chances))), "y": y}
        for name, chances in zip(names, outlook.chances(xs, y, scenario), strict=True)
        if chances.any()
    ]


def _scenario_name(outlook: Forecast, scenario: Scenario) -> str:
    side = scenario.hallow.side.compass
    name = "As the seed says" if scenario.seeded else f"Rolled, Hallow {side}"
    several = len({each.layout for each in outlook.scenarios}) > 1
    return f"{name}, {scenario.layout} layout" if several else name
