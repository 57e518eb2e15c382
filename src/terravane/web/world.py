"""What a world stores beside its tiles, and what the instruments read in it."""

from collections.abc import Callable, Iterator, Sequence

from terravane.game.ids import Block
from terravane.game.units import FEET_PER_TILE, compass_words, depth_words
from terravane.layers.colours import background_colours, muted
from terravane.web.parcel import Json
from terravane.web.terrain import colour_numbers
from terravane.world.area import Box
from terravane.world.objects import object_box
from terravane.world.records import Item, ModItem, TownNpc
from terravane.world.world import World

_FINEST_TICK = 10  # Feet.


def instruments(world: World) -> Json:
    layout, backgrounds = world.layout, background_colours(world)
    return {
        "compass": [*map(layout.compass, range(world.width))],
        "depth": [*map(layout.depth, range(world.height))],
        "layer": [*map(layout.layer, range(world.height))],
        "backgrounds": {
            "colour": colour_numbers(backgrounds).tolist(),
            "muted": colour_numbers(muted(backgrounds)).tolist(),
        },
        "ticks": {
            "x": _ticks(layout.feet_east, layout.column_at, compass_words, layout.width),
            "y": _ticks(layout.feet_deep, layout.row_at, depth_words, layout.height),
        },
        "feetPerTile": FEET_PER_TILE,
    }


def _ticks(
    feet_at: Callable[[int], int], find: Callable[[int], int], words: Callable[[int], str], end: int
) -> list[tuple[int, int, str]]:
    """The tile, the feet and the words of each round reading from tile 0 to `end`."""
    first = feet_at(0) // _FINEST_TICK * _FINEST_TICK
    round_feet = range(first, feet_at(end) + _FINEST_TICK, _FINEST_TICK)
    return [(at, feet, words(feet)) for feet in round_feet if 0 <= (at := find(feet)) <= end]


def belongings(world: World, included: Box) -> Json:
    """NPCs, and all in `included` that holds items or words."""
    return {
        "holders": [*_holders(world, included)],
        "itemsNote": "A mod's items are not shown." if world.sidecar_problem else "",
        "npcs": [
            {"name": f"{npc.name} the {npc.kind}" if npc.name else npc.kind, "x": x, "y": y}
            for npc in world.npcs
            for x, y in [_whereabouts(npc)]
            if world.tiles.box.holds(x, y)
        ],
    }


def _holders(world: World, included: Box) -> Iterator[Json]:
    holders: list[tuple[int, int, str, Sequence[Item | ModItem], str | None]] = [
        *((chest.x, chest.y, chest.name, chest.items, None) for chest in world.chests),
        *((each.x, each.y, "", each.items, None) for each in world.entities if each.items),
        *((sign.x, sign.y, "", (), sign.text) for sign in world.signs),
    ]
    for x, y, name, items, text in holders:
        if not included.holds(x, y):
            continue
        # A record can outlive its tiles, and a mod's chest has none that we know.
        block = world.tiles.at(x, y).block
        yield {
            "x": x,
            "y": y,
            "box": object_box(world.tiles, x, y) if block >= 0 else Box(x, y, x + 2, y + 2),
            "name": name or (Block.name(block) if block >= 0 else "Container"),
            "items": [(item.name, item.stack) for item in items],
            "text": text,
        }


def _whereabouts(npc: TownNpc) -> tuple[int, int]:
    return npc.tile if npc.homeless else (npc.home_x, npc.home_y)
