"""The blocks that a new character's pickaxe cannot break."""

from functools import cache
from typing import NamedTuple

from terravane.game.ids import Block


class Pickaxe(NamedTuple):
    power: int
    name: str  # A well-known one that has it.


_BLOCKS = {
    Pickaxe(50, "Tungsten Pickaxe"): "Meteorite",
    Pickaxe(55, "Gold Pickaxe"): "Obsidian Demonite Crimtane",
    Pickaxe(65, "Nightmare Pickaxe"): "Ebonstone Crimstone Pearlstone Hellstone",
    Pickaxe(100, "Molten Pickaxe"): (
        "Cobalt Palladium BlueDungeonBrick GreenDungeonBrick PinkDungeonBrick"
    ),
    Pickaxe(110, "Cobalt Pickaxe"): "Mythril Orichalcum",
    Pickaxe(150, "Mythril Pickaxe"): "Adamantite Titanium",
    Pickaxe(200, "Pickaxe Axe"): "Chlorophyte",
    Pickaxe(210, "Picksaw"): "LihzahrdBrick",
}
PICKAXES = tuple(_BLOCKS)  # Weakest first.


@cache
def pickaxe_needed() -> dict[int, Pickaxe]:
    """By block id: the weakest that breaks it, underground."""
    return {Block.id(key): pickaxe for pickaxe, keys in _BLOCKS.items() for key in keys.split()}
