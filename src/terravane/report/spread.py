"""A run of the spread for the page: when each tile is reached, and what the Dryad says."""

import numpy as np
from numpy.typing import NDArray

from terravane.game.biomes import Biome
from terravane.report.contents import BIOME_NUMBERS, Contents, biome_numbers_by_block
from terravane.spread.simulation import SpreadSimulation
from terravane.spread.timelines import FirstDays, PlaceTimeline
from terravane.world.area import Box

_BIOME_BITS = 2


def add_spread(contents: Contents, spread: SpreadSimulation) -> None:
    biome_of = biome_numbers_by_block()

    def arrivals(box: Box) -> NDArray[np.uint16]:
        """The day, above the biome that holds the tile in the end; 0 unless newly infected."""
        days = spread.arrival[box.slices]
        packed = np.zeros(box.shape, np.uint16)
        reached = days > 0
        if reached.any():
            packed[reached] = days[reached] << _BIOME_BITS | biome_of[spread.blocks(box)[reached]]
        return packed

    contents.add_plane("arrivals", arrivals, spread.days << _BIOME_BITS | len(Biome))
    series = {biome: [day.percent(biome) for day in spread.dryad] for biome in Biome}
    contents.data["spread"] = {
        "days": spread.days,
        "dryad": [
            {"biome": BIOME_NUMBERS[biome], "percents": percents}
            for biome, percents in series.items()
            if any(percents) or biome in (Biome.HALLOW, contents.world.evil)
        ],
    }
    contents.words["frozen"] = spread.rules.frozen


def fate_in_words(fate: PlaceTimeline, days: int, start: str) -> str:
    """Such as "Hallow on day 12, evil on day 40". `start` is what to call day 0."""
    told = ", ".join(f"{what} {f'on day {day}' if day else start}" for day, what in _events(fate))
    return told or f"not reached by day {days}"


def next_at_risk(spread: SpreadSimulation) -> str:
    """For a world in Hardmode: the place that the spread harms first, or else reaches first."""
    fates = [fate for fate in spread.fates if fate.place.kind in ("spawn", "town", "pylon")]
    coming = [
        (what == Biome.HALLOW.label, day, what, fate.place.name)
        for fate in fates
        for day, what in _events(fate)
        if day
    ]
    # The Hallow takes no home, so evil comes first.
    reached = [fate for fate in fates if first_day(fate.evil) == 0]
    biome = "Evil" if reached else "The Hallow"
    reached = reached or [fate for fate in fates if first_day(fate.hallow) == 0]
    now = ""
    if reached:
        others = f" and {len(reached) - 1} more" if reached[1:] else ""
        now = f"{biome} is at {reached[0].place.name}{others} now. "
    if not coming:
        further = "nothing more happens to any" if reached else "the spread reaches no"
        return f"{now}In one simulated run, {further} town, pylon or spawn by day {spread.days}."
    _, day, what, name = min(coming, key=lambda event: event[:2])
    return f"{now}Most at risk: {name}, with {what} on day {day} of one simulated run."


def _events(fate: PlaceTimeline) -> list[tuple[int, str]]:
    loss = {"town": "a home lost", "pylon": "teleporting lost"}.get(fate.place.kind, "half lost")
    kinds = (Biome.HALLOW.label, fate.hallow), ("evil", fate.evil), (loss, fate.lost)
    events = [(day, what) for what, when in kinds if (day := first_day(when)) is not None]
    return sorted(events, key=lambda event: event[0])


def first_day(when: FirstDays | None) -> int | None:
    return when.earliest if when else None
