"""The places that are worse off in a later save than in an earlier one."""

from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from terravane.areas.parsing import DEFAULT_MARGIN
from terravane.biomes.pockets import infected_records
from terravane.biomes.towns import HomesAndPylons, count_on
from terravane.game.biomes import EVILS, Biome
from terravane.game.versions import GameVersion
from terravane.world.area import Box, Mask
from terravane.world.places import Place, housed_npcs, places
from terravane.world.records import TownNpc
from terravane.world.tiles import Tiles
from terravane.world.world import World

NEAR = 100  # Tiles. On the surface the infection covers that in about five days.


class AlarmLevel(StrEnum):
    """The gravest first."""

    LOST = "lost"  # An NPC loses a home, or a pylon stops working.
    REACHED = "reached"
    NEAR = "near"


class Alarm(NamedTuple):
    place: Place
    danger: AlarmLevel
    biome: Biome | None  # The one that came near. None for a loss, which several may share in.
    distance: int | None  # To its nearest block, in tiles.
    homes_lost: tuple[TownNpc, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return self.place.facts | {
            "danger": self.danger,
            "biome": self.biome,
            "distance": self.distance,
            "homes_lost": [npc.kind for npc in self.homes_lost],
        }


def alarms(old: World, new: World, game: GameVersion) -> tuple[Alarm, ...]:
    """One for each place that has passed into a graver `AlarmLevel`, the gravest first."""
    lived_in = _with_the_evicted(old, new)
    settled = HomesAndPylons(lived_in, game, since=old.tiles)
    before, now = count_on(old.tiles), count_on(new.tiles)
    infected = cache(infected_records)

    def of_place(place: Place) -> Iterator[Alarm]:
        homes, pylon = settled.of_place(place)
        lost = tuple(h.npc for h in homes if settled.was_sound(h) and settled.is_lost(h, now))
        if lost or (pylon and settled.works(pylon, before) and not settled.works(pylon, now)):
            yield Alarm(place, AlarmLevel.LOST, None, None, lost)
        for biome in (*EVILS, Biome.HALLOW):
            was, distance = (
                _distance(tiles, infected(tiles, biome), place.box)
                for tiles in (old.tiles, new.tiles)
            )
            for danger, within in ((AlarmLevel.REACHED, DEFAULT_MARGIN), (AlarmLevel.NEAR, NEAR)):
                if distance <= within < was:
                    yield Alarm(place, danger, biome, distance)

    def gravity(alarm: Alarm) -> tuple[bool, int]:
        return alarm.biome is Biome.HALLOW, list(AlarmLevel).index(alarm.danger)

    gravest = (min(of_place(place), key=gravity, default=None) for place in places(lived_in))
    return tuple(sorted(filter(None, gravest), key=gravity))


def _with_the_evicted(old: World, new: World) -> World:
    """An NPC who has been driven out is homeless by the later save, which hides the loss."""
    had_a_home = {npc.id: npc for npc in housed_npcs(old)}
    npcs = (had_a_home.get(npc.id, npc) if npc.homeless else npc for npc in new.npcs)
    return replace(new, npcs=tuple(npcs))


def _distance(tiles: Tiles, wanted: Mask, box: Box) -> int:
    """To the nearest such tile. All that are not NEAR count as just beyond it."""
    xs, ys = tiles.find(wanted, box.grown(NEAR))
    gaps = box.left - xs, xs - box.right + 1, box.top - ys, ys - box.bottom + 1
    return max(int(np.max(gaps, axis=0).min(initial=NEAR + 1)), 0)
