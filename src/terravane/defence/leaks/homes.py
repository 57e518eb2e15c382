"""The homes and pylons that infection can harm from outside a barrier, just by coming near."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import numpy as np

from terravane.biomes.pockets import infected_ids
from terravane.biomes.swaps import solution_swaps
from terravane.biomes.towns import Count, HomesAndPylons, Tally, count_on
from terravane.defence.reach import squares
from terravane.defence.reach.squares import Bits
from terravane.edits.consequences import which_stop_working, who_loses_a_home
from terravane.game.biomes import Biome
from terravane.game.ids import AIR, Block, id_map
from terravane.game.versions import GameVersion
from terravane.world.area import Area
from terravane.world.records import Pylon, TownNpc
from terravane.world.world import World

_MOST_NAMED = 5


@dataclass(frozen=True)
class AtRisk:
    """NPCs who can lose a home, and pylons that can stop working. False if there are none."""

    npcs: tuple[TownNpc, ...]
    pylons: tuple[Pylon, ...]
    only_by_the_v: bool = False  # If it lands behind the barrier. No wider one would help.

    def __bool__(self) -> bool:
        return bool(self.npcs or self.pylons)

    @property
    def spots(self) -> list[tuple[int, int]]:
        return [*((n.home_x, n.home_y) for n in self.npcs), *((p.x, p.y) for p in self.pylons)]

    def concerns(self, area: Area) -> bool:
        return any(area.holds(*spot) for spot in self.spots)

    @property
    def in_words(self) -> str:
        losses = []
        if self.npcs:
            losses.append(who_loses_a_home(self.npcs, _MOST_NAMED))
        if self.pylons:
            losses.append(which_stop_working(self.pylons))
        comes = "the V may land" if self.only_by_the_v else "the infection can still come"
        return f"{comes} so near that {', and '.join(losses)}"


def at_risk(world: World, game: GameVersion, area: Area, reached: Mapping[Biome, Bits]) -> AtRisk:
    """Those of an area that fail once some biome has taken all that it can reach."""
    settled = HomesAndPylons(world, game)
    homes = [home for home in settled.homes if area.holds(home.npc.home_x, home.npc.home_y)]
    pylons = [pylon for pylon in settled.windows if area.holds(pylon.x, pylon.y)]
    now = count_on(world.tiles)
    worst = [_count_when_lost(world, game, biome, tiles) for biome, tiles in reached.items()]
    return AtRisk(
        tuple(home.npc for home in homes if any(settled.is_lost(home, then) for then in worst)),
        tuple(
            pylon
            for pylon in pylons
            if settled.works(pylon, now) and not all(settled.works(pylon, then) for then in worst)
        ),
    )


def _count_when_lost(world: World, game: GameVersion, biome: Biome, reached: Bits) -> Count:
    """Sand stays desert and ice stays snow. All else, even room for a thorn, counts as stone."""
    swaps = {old: new for old, new in solution_swaps(biome, game.era).blocks.items() if new != AIR}
    infected = id_map(swaps | {own: own for own in infected_ids(biome)}, swaps[Block.STONE])

    @cache
    def count(tally: Tally) -> np.int64:
        blocks = world.tiles.look_up(world.tiles.palette["block"], tally.box)
        taken = squares.unpack(reached, world.tiles.box, tally.box)
        return np.int64(tally.weigh(np.where(taken, infected[blocks], blocks)).sum())

    return count
