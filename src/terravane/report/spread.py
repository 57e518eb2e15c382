"""A run of the spread for the page: when each tile is reached, and what the Dryad says."""

import numpy as np
from numpy.typing import NDArray

from terravane.game.biomes import Biome
from terravane.report.contents import BIOME_NUMBERS, Contents, biome_numbers_by_block
from terravane.spread.chronicle import Days, Fate
from terravane.spread.simulation import Spread
from terravane.world.area import Box

_BIOME_BITS = 2


def add_spread(contents: Contents, spread: Spread) -> None:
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


def fate_in_words(fate: Fate, days: int) -> str:
    """Such as "Hallow on day 12, evil on day 40"."""
    loss = {"town": "a home lost", "pylon": "stops"}.get(fate.place.kind, "half lost")
    events = [
        (day, what)
        for what, when in (("Hallow", fate.hallow), ("evil", fate.evil), (loss, fate.lost))
        if (day := first_day(when)) is not None
    ]
    told = ", ".join(
        f"{what} {f'on day {day}' if day else 'at the start'}"
        for day, what in sorted(events, key=lambda event: event[0])
    )
    return told or f"not reached by day {days}"


def first_day(when: Days | None) -> int | None:
    return when.earliest if when else None
