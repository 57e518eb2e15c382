"""What a run has changed, put back into the tiles of its world."""

from collections.abc import Iterator
from contextlib import contextmanager
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.biomes.growth import settle_growth
from terravane.errors import RefusedError
from terravane.game.ids import AIR
from terravane.game.versions import GameVersion
from terravane.notices import Remedy
from terravane.spread import alike_kernel
from terravane.spread.cells import Changes, Trait
from terravane.spread.rules import Rules
from terravane.world.area import Coordinates
from terravane.world.objects import FRAME
from terravane.world.tiles import Draft
from terravane.world.world import World

_PLANT_STYLES = 6  # The first few frames of every plant are plain blades.

Bytes = NDArray[np.uint8]


class Touched(NamedTuple):
    """The `TileSet` of the tiles that a run has changed, and the kind or wall that each ends as."""

    where: Any
    new: Bytes


def world_after(
    world: World,
    rules: Rules,
    blocks: Touched,
    walls: Touched | None,
    overgrown: Changes,
    seed: int,
) -> World:
    draft = world.tiles.draft()
    tiles = blocks.where.tiles()
    with _one_for_all(draft, tiles, blocks.new) as (xs, ys, new):
        _set_solid_blocks(draft, rules, world.format, xs, ys, new)
    is_open = np.flatnonzero(rules.having(Trait.OPEN)[blocks.new])
    tiles, grown = tiles[:, is_open], blocks.new[is_open]
    _hand_on_paint(draft, overgrown)
    if walls:
        with _one_for_all(draft, walls.where.tiles(), walls.new) as (xs, ys, new):
            draft.set_each(xs, ys, wall=rules.wall_spread[0][new])
    settle_growth(draft, rules.game, world.format)
    storable = _is_storable(rules, world.format, grown)
    xs, ys = tiles[:, storable]
    _set_growth(draft, rules, xs, ys, grown[storable], Random(seed))
    return world.with_tiles(draft.finish())


@contextmanager
def _one_for_all(
    draft: Draft, tiles: Coordinates, new: Bytes
) -> Iterator[tuple[Coordinates, Coordinates, Bytes]]:
    """Gives one of each set of like tiles to be edited, and then makes the others the same."""
    leaders, groups = alike_kernel.find_leaders(draft.grid, len(draft.palette), tiles, new)
    xs, ys = tiles[:, leaders]
    yield xs, ys, new[leaders]
    alike_kernel.follow(draft.grid, tiles, groups, draft.indices_at(xs, ys))


def _is_storable(rules: Rules, format_: int, kinds: Bytes) -> NDArray[np.bool_]:
    return rules.kinds.blocks[kinds] < GameVersion(format_).block_count


def _set_solid_blocks(
    draft: Draft, rules: Rules, format_: int, xs: Coordinates, ys: Coordinates, new: Bytes
) -> None:
    old = rules.kinds.of_block[draft.at_each(xs, ys)["block"]]
    was_solid, solid = ~rules.having(Trait.OPEN)[[old, new]]
    changed = solid & (new != old)
    if not _is_storable(rules, format_, new[changed]).all():
        raise RefusedError(
            f"This world's file is too old for the blocks that Terraria {rules.game} "
            "spreads. Open and save it once in that version.",
            Remedy("go by the version that saved it", game=None),
        )
    draft.set_each(xs[changed], ys[changed], block=rules.kinds.blocks[new[changed]])
    fallen, landed = was_solid & ~solid, solid & ~was_solid
    draft.set_each(xs[fallen], ys[fallen], block=AIR)
    draft.set_each(xs[landed], ys[landed], liquid_amount=0, block_paint=0)


def _set_growth(
    draft: Draft, rules: Rules, xs: Coordinates, ys: Coordinates, new: Bytes, dice: Random
) -> None:
    """Writes the plants, thorns and vines that are new, or changed by more than their ground."""
    kinds, plant = rules.kinds, rules.having(Trait.PLANT)
    old = kinds.of_block[draft.before.at_each(xs, ys)["block"]]
    settled = kinds.of_block[draft.at_each(xs, ys)["block"]]
    restyled = plant[new] & plant[settled] & (settled != old)
    todo = (new != old) & (new != settled) & ~restyled
    xs, ys, new = xs[todo], ys[todo], new[todo]
    styles = np.frombuffer(dice.randbytes(len(new)), np.uint8) % _PLANT_STYLES
    draft.set_each(xs, ys, block=AIR)
    draft.set_each(xs, ys, block=kinds.blocks[new], frame_x=plant[new] * FRAME * styles)


def _hand_on_paint(draft: Draft, overgrown: Changes) -> None:
    """Grass gives its paint, or its lack of it, to each tile that it grows onto."""
    xs, ys, parents = overgrown["x"], overgrown["y"], overgrown["parent"]
    from_xs, from_ys = xs + parents // 3 - 1, ys + parents % 3 - 1
    parent_paints = draft.at_each(from_xs, from_ys)["block_paint"]
    if not parent_paints.any() and not draft.at_each(xs, ys)["block_paint"].any():
        return
    paints: dict[tuple[int, int], int] = {}
    for x, y, from_x, from_y, paint in np.transpose(
        [xs, ys, from_xs, from_ys, parent_paints]
    ).tolist():
        paints[x, y] = paints.get((from_x, from_y), paint)
    xs, ys = np.array([*paints], np.int32).T
    draft.set_each(xs, ys, block_paint=np.array([*paints.values()]))
