"""Pictures of the infection that a world has, or that an edit adds or removes."""

from collections.abc import Container, Sequence

import numpy as np
from PIL import Image

from terravane.biomes.pockets import Pocket, infected_ids
from terravane.game.biomes import Biome
from terravane.game.ids import id_table
from terravane.render.colours import AMBER, BIOME_COLOURS, GREEN
from terravane.render.picture import Picture
from terravane.world.changes import Changes
from terravane.world.world import World

_NAMED_POCKETS = 20


def tint_infection(
    picture: Picture, world: World, strength: float = 0.8, also: Container[Biome] = ()
) -> None:
    """Colours the infected blocks, and puts the biomes that show, and `also`, in the legend."""
    blocks = world.tiles.palette["block"][world.tiles.grid[np.ix_(picture.columns, picture.rows)]]
    for biome in Biome:
        infected = id_table(infected_ids(biome))[blocks]
        if infected.any() or biome in also:
            picture.tint(BIOME_COLOURS[biome], infected * np.float32(strength))
            picture.legend(biome.label, BIOME_COLOURS[biome])


def draw_infection(world: World, subtitle: str, pockets: Sequence[Pocket]) -> Image.Image:
    picture = Picture(world, "infection", subtitle)
    tint_infection(picture, world, also={pocket.biome for pocket in pockets})
    for number, pocket in enumerate(pockets, 1):
        picture.ring(pocket.box, AMBER)
        if number <= _NAMED_POCKETS:
            text = f"{number}. {pocket.biome.label}, {pocket.size:,}"
            picture.label(pocket.x, pocket.y, text, BIOME_COLOURS[pocket.biome])
    if pockets:
        picture.legend("Circled: the last pockets, with their tiles", AMBER)
    return picture.image()


def draw_purification(world: World, subtitle: str, changes: Changes) -> Image.Image:
    picture = Picture(world, "purified", subtitle)
    picture.shade(changes.area, GREEN, 0.6)
    picture.legend("Purified", GREEN)
    tint_infection(picture, world)
    return picture.image()
