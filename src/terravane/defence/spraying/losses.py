"""What Green Solution takes from the player along with the infection."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from terravane.biomes.pockets import infected_ids
from terravane.biomes.swaps import purifying_swaps
from terravane.biomes.towns import BiomeWindow, HomesAndPylons, Tally, count_on
from terravane.defence.spraying.targets import TileList
from terravane.edits.consequences import BiomeLoss, Consequences
from terravane.game.biomes import Biome, Region, biome_tables
from terravane.game.ids import AIR, Block, Npc, id_map
from terravane.game.versions import GameVersion
from terravane.notices import Notice, warning
from terravane.world.area import Area
from terravane.world.records import TownNpc
from terravane.world.world import World


@dataclass(frozen=True)
class Losses(Consequences):
    truffle: TownNpc | None = None  # If he is among `homes_lost` for want of mushrooms.

    def _of_homes(self) -> Iterator[Notice]:
        if self.truffle:
            yield warning(
                "With so few mushrooms near, the Truffle loses a home.",
                at=(self.truffle.home_x, self.truffle.home_y),
            )
        others = tuple(npc for npc in self.homes_lost if npc is not self.truffle)
        yield from Consequences._of_homes(replace(self, homes_lost=others))


def losses_of(
    world: World,
    game: GameVersion,
    settled: HomesAndPylons,
    swept: Area,
    mushrooms: TileList,
    had: Mapping[Biome, int],
    left: Mapping[Biome, int],
) -> Losses:
    """`had` and `left` count each biome's blocks before and after.

    Only the tiles round homes and pylons are converted, which spares a copy of the world.
    """
    rules = biome_tables(game.era).biome
    dying = dict.fromkeys([*infected_ids(*Biome), *rules.ids[Region.MUSHROOM]], AIR)
    purified = {old: new for b in Biome for old, new in purifying_swaps(b, game.era).blocks.items()}
    green = id_map(dying | purified | {Block.MUSHROOM_GRASS: Block.JUNGLE_GRASS})

    def then(tally: Tally) -> np.int64:
        blocks = world.tiles.look_up(world.tiles.palette["block"], tally.box)
        sprayed = np.where(swept.mask_over(tally.box), green[blocks], blocks)
        return np.int64(tally.weigh(sprayed).sum())

    def loses_mushrooms(npc: TownNpc) -> bool:
        window = BiomeWindow(world, npc.home_x, npc.home_y, game)
        return bool(window.biomes(now)["mushroom"] and not window.biomes(then)["mushroom"])

    now = count_on(world.tiles)
    grass = int(np.count_nonzero(swept.holds_each(*mushrooms)))
    truffles = (home.npc for home in settled.homes if home.npc.id == Npc.TRUFFLE)
    truffle = next(filter(loses_mushrooms, truffles), None)
    return Losses(
        world.layout,
        tuple(h.npc for h in settled.homes if h.npc is truffle or settled.is_lost(h, then)),
        tuple(p for p in settled.windows if settled.works(p, now) and not settled.works(p, then)),
        (BiomeLoss("mushroom biome", grass, grass / len(mushrooms.xs)),) if grass else (),
        wiped_out=tuple(b for b in Biome if had[b] >= rules.threshold[b] > left[b]),
        truffle=truffle,
    )
