"""Editing tiles by area or mask, with ids by name."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from terravane.areas.parsing import Areas, parse_area
from terravane.errors import InputError, RefusedError
from terravane.game.ids import (
    AIR,
    NO_WALL,
    Block,
    BlockOrWall,
    Liquid,
    Wall,
    id_map,
    id_table,
    tile_set,
)
from terravane.world.tile import FULL, RECORD
from terravane.world.tiles import Draft
from terravane.world.world import World

Where = Areas | None

_LARGEST = {"shape": 5, "wires": 15, "flags": 63, "block_paint": 31, "wall_paint": 31}


def set_tiles(
    world: World,
    where: Where = None,
    *,
    block: int | str | None = None,
    wall: int | str | None = None,
    liquid: int | str | None = None,
    **numbers: int,
) -> World:
    """A new world in which these fields are set throughout `where` (by default, everywhere).

    `block="air"`, `wall="none"` and `liquid="none"` remove. `numbers` are the other fields of
    `Tile`. The blocks and walls of a mod or of a newer game stay as they are.
    """
    fields: dict[str, Any] = dict(numbers)
    for field, value in numbers.items():
        if field not in (RECORD.names or ()) or field == "modded_wall_byte":
            raise InputError(f'Tiles have no field "{field}".')
        limits = np.iinfo(RECORD[field])
        if not limits.min <= value <= _LARGEST.get(field, limits.max):
            raise InputError(f"{value} is out of range for {field}.")
    if block is not None:
        fields["block"] = _placeable(Block, block)
        if Block.having("frame_important")[fields["block"]] and not {"frame_x", "frame_y"} <= {
            *fields
        }:
            raise InputError(f"{Block.name(fields['block'])} needs frame_x and frame_y as well.")
    if wall is not None:
        fields["wall"] = _placeable(Wall, wall)
    if liquid is not None:
        fields = {"liquid_amount": FULL, **fields, "liquid": _liquid(liquid)}
    if fields.keys() & {"block", "wall", "liquid"}:
        world.require_known_cells()
    return _edited(world, where, fields)


def replace_tiles(
    world: World,
    where: Where = None,
    *,
    blocks: Mapping[Any, int | str] | None = None,
    walls: Mapping[Any, int | str] | None = None,
) -> World:
    """A new world with some ids swapped for others, as in `blocks={"Stone": "Ebonstone"}`."""
    block_swaps = {Block.id(old): _placeable(Block, new) for old, new in (blocks or {}).items()}
    wall_swaps = {Wall.id(old): _placeable(Wall, new) for old, new in (walls or {}).items()}
    framed = Block.having("frame_important")
    for old, new in block_swaps.items():
        if framed[new] and not framed[old]:
            raise InputError(f"{Block.name(new)} needs frames. Place it with set_tiles.")
    if AIR in (*block_swaps, *block_swaps.values()) or NO_WALL in wall_swaps:
        world.require_known_cells()
    palette = world.tiles.palette
    swaps = {"block": block_swaps, "wall": wall_swaps}
    fields = {field: id_map(ids)[palette[field]] for field, ids in swaps.items() if ids}
    return _edited(world, where, fields)


def _edited(world: World, where: Where, fields: dict[str, Any]) -> World:
    draft = world.tiles.draft()
    draft.set(None if where is None else parse_area(world, where), **fields)
    _refuse_to_break_chests(world, draft)
    return world.with_tiles(draft.finish())


def _refuse_to_break_chests(world: World, draft: Draft) -> None:
    """The game deletes a chest, and all that is in it, once any of its four tiles is gone."""
    corners = np.array([(c.x, c.y) for c in world.chests if c.items], np.int32).reshape(-1, 1, 2)
    xs, ys = (corners + np.array(list(np.ndindex(2, 2)), np.int32)).reshape(-1, 2).T
    container = id_table(tile_set("containers"))
    broken = (
        container[world.tiles.at_each(xs, ys)["block"]] & ~container[draft.at_each(xs, ys)["block"]]
    )
    if broken.any():
        raise RefusedError(
            f"This would destroy the chest at tile {xs[broken][0]}, {ys[broken][0]} and its items. "
            "Leave it out of the area, or remove it from world.chests first."
        )


def _placeable(catalog: BlockOrWall, name: int | str) -> int:
    id_ = catalog.id(name)
    if id_ not in catalog.entries and not (catalog is Block and id_ == AIR):
        raise InputError(f"{catalog.name(id_)} cannot be placed.")
    return id_


def _liquid(name: int | str) -> Liquid:
    try:
        return Liquid[name.strip().upper()] if isinstance(name, str) else Liquid(name)
    except (KeyError, ValueError):
        names = ", ".join(liquid.name.lower() for liquid in Liquid)
        raise InputError(f'There is no liquid "{name}". Choose from: {names}.') from None
