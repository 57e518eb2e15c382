"""The world itself for the page: its tiles, what it stores, and the instruments' readings."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from terravane.biomes.pockets import find_pockets
from terravane.game.ids import AIR, NO_WALL, Block, Liquid, Wall
from terravane.game.units import FEET_PER_TILE, Layout, compass_words, depth_words
from terravane.layers.colours import Colours, background_colours, tile_colours
from terravane.report.contents import Contents, biome_numbers_by_block
from terravane.world.area import Box
from terravane.world.objects import object_box
from terravane.world.records import Item, ModItem, TownNpc
from terravane.world.tile import Records
from terravane.world.tiles import Tiles

_FINEST_TICK = 10  # Feet.
_MOST_POCKETS = 300


def add_tiles(contents: Contents, sample: Tiles | None) -> None:
    """`sample` is an edit of the world's tiles, and so its palette begins with theirs."""
    tiles = contents.world.tiles
    palette = (sample or tiles).palette
    counts = np.zeros(len(palette), np.int64)
    for each in (tiles, sample or tiles):
        counts[: len(each.palette)] += each.count(contents.included)

    # The page needs no frames, slopes or wires, which leaves an eighth as many distinct tiles.
    used = np.flatnonzero(counts)
    traits, kind_of_used = np.unique(_traits(palette[used]), axis=0, return_inverse=True)
    kind_of_used = kind_of_used.ravel()
    commonest = np.argsort(-np.bincount(kind_of_used, counts[used]), kind="stable")
    kind_of = np.zeros(len(palette), np.uint32)
    kind_of[used] = 1 + np.argsort(commonest)[kind_of_used]
    nothing = np.array([[AIR, NO_WALL, Liquid.NONE, -1]])  # Kind 0, for what is left out.
    contents.data["kinds"] = _describe(np.concatenate([nothing, traits[commonest]]))

    contents.data["hasSample"] = sample is not None
    largest = len(traits)
    contents.add_plane("tiles", lambda box: tiles.look_up(kind_of, box), largest)
    if sample:
        contents.add_plane(
            "sample",
            lambda box: tiles.look_up(kind_of, box) ^ sample.look_up(kind_of, box),
            largest,
            base="tiles",
        )


def add_instruments(contents: Contents) -> None:
    world, layout = contents.world, contents.world.layout
    contents.data |= {
        "width": world.width,
        "height": world.height,
        "compass": [*map(layout.compass, range(world.width))],
        "depth": [*map(layout.depth, range(world.height))],
        "layer": [*map(layout.layer, range(world.height))],
        "backgrounds": _numbers(background_colours(world)).tolist(),
        "ticks": [*_ticks(layout)],
        "feetPerTile": FEET_PER_TILE,
        "hasTiles": contents.has_tiles,
        "underground": {"top": contents.above_ground.bottom, "included": contents.spoilers},
    }


def add_belongings(contents: Contents) -> None:
    """NPCs, and all that holds items or words."""
    world = contents.world
    holders: list[tuple[int, int, str, tuple[Item | ModItem, ...], str | None]] = [
        *((chest.x, chest.y, chest.name, chest.items, None) for chest in world.chests),
        *((each.x, each.y, "", each.items, None) for each in world.entities if each.items),
        *((sign.x, sign.y, "", (), sign.text) for sign in world.signs),
    ]
    contents.data["holders"] = [
        {
            "x": x,
            "y": y,
            "box": _box_of(world.tiles, x, y),
            "name": name or _name_of(world.tiles.at(x, y).block),
            "items": [(item.name, item.stack) for item in items],
            "text": text,
        }
        for x, y, name, items, text in holders
        if contents.included.holds(x, y)
    ]
    contents.data["npcs"] = [
        {"name": f"{npc.name} the {npc.kind}" if npc.name else npc.kind, "x": x, "y": y}
        for npc in world.npcs
        for x, y in [_whereabouts(npc)]
        if world.tiles.box.holds(x, y)
    ]


def add_pockets(contents: Contents) -> None:
    """Pins for the last infected tiles, which are too few to be seen from afar."""
    pockets = find_pockets(contents.world, game=contents.game, most=5000)
    told = [pocket for pocket in pockets if contents.included.holds(pocket.x, pocket.y)]
    for pocket in told[:_MOST_POCKETS]:
        name = next(iter(pocket.blocks))
        box = pocket.box.within(contents.included)
        contents.add_place("pocket", name, pocket.x, pocket.y, box, pocket.biome)
    contents.words["has_pockets"] = bool(told)


def _traits(records: Records) -> NDArray[np.int32]:
    colours, see_through = tile_colours(records)
    colour = np.where(see_through, -1, _numbers(colours))
    return np.column_stack([records["block"], records["wall"], records["liquid"], colour])


def _describe(traits: NDArray[np.integer]) -> dict[str, Any]:
    blocks, walls, liquids, colours = traits.T.tolist()
    names = {"None": 0}

    def number(name: str) -> int:
        return names.setdefault(name, len(names))

    return {
        "block": [0 if block == AIR else number(Block.name(block)) for block in blocks],
        "wall": [number(Wall.name(wall)) for wall in walls],
        "liquid": [number(Liquid(liquid).name.capitalize()) for liquid in liquids],
        "colour": colours,
        "biome": biome_numbers_by_block()[blocks].tolist(),
        "names": [*names],
    }


def _numbers(colours: Colours) -> NDArray[np.int32]:
    return np.asarray(colours @ np.array([1 << 16, 1 << 8, 1]), np.int32)


def _ticks(layout: Layout) -> Iterator[dict[str, Any]]:
    reach = FEET_PER_TILE * max(layout.width, layout.height) // _FINEST_TICK * _FINEST_TICK
    for feet in range(-reach, reach + 1, _FINEST_TICK):
        if 0 <= (x := layout.column_at(feet)) <= layout.width:
            yield {"axis": "x", "at": x, "feet": feet, "text": compass_words(feet)}
        if 0 <= (y := layout.row_at(feet)) <= layout.height:
            yield {"axis": "y", "at": y, "feet": feet, "text": depth_words(feet)}


def _box_of(tiles: Tiles, x: int, y: int) -> Box:
    # A record can outlive its tiles, and a mod's chest has none that we know.
    return object_box(tiles, x, y) if tiles.at(x, y).block >= 0 else Box(x, y, x + 2, y + 2)


def _name_of(block: int) -> str:
    return Block.name(block) if block >= 0 else "Container"


def _whereabouts(npc: TownNpc) -> tuple[int, int]:
    if not npc.homeless:
        return npc.home_x, npc.home_y
    x, y = npc.tile
    return int(x), int(y)
