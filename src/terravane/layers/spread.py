"""The spread, day by day."""

from dataclasses import replace

from terravane.game.biomes import Biome
from terravane.layers.colours import AMBER
from terravane.layers.layer import Days, Infection, Layer, Pin
from terravane.spread.simulation import SpreadSimulation
from terravane.spread.timelines import PlaceTimeline


def spread_layer(spread: SpreadSimulation) -> Layer:
    days = Days(spread.days_reached(), spread.days, _captions(spread))
    pins = map(
        _pin, sorted(spread.timelines, key=lambda timeline: _first_reached(timeline) is None)
    )
    return Layer(f"{spread.days:,} days of spread", spread.start, [Infection(0.6), days, *pins])


def _captions(spread: SpreadSimulation) -> list[str]:
    """The Dryad's figures."""
    biomes = [biome for biome in Biome if any(day.percent(biome) for day in spread.dryad)]
    return [
        ", ".join(f"{day.percent(biome)}% {biome.label}" for biome in biomes)
        for day in spread.dryad
    ]


def _pin(timeline: PlaceTimeline) -> Pin:
    day = _first_reached(timeline)
    if day is None:
        return Pin.of_place(timeline.place)
    pin = Pin.of_place(timeline.place, f"day {day:,}" if day else "from the start", AMBER, day=day)
    return replace(pin, x=timeline.at[0], y=timeline.at[1])


def _first_reached(timeline: PlaceTimeline) -> int | None:
    """In the first run, which is the one that is drawn."""
    days = (side.by_run[0] for side in (timeline.hallow, timeline.evil))
    return min((day for day in days if day is not None), default=None)
