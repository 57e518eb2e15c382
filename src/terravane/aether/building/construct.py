"""Building the game's Aether at one site of a played world, around all that must stay."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from terravane.aether.building.liquids import beside_or_under, inflow, pool_amounts
from terravane.aether.building.shape import EAST, LONGEST_TUNNEL, WEST, Blueprint, Piece
from terravane.aether.building.survey import MARGIN, Claim, Surveyor
from terravane.aether.building.trees import grow_trees
from terravane.aether.building.worksite import Worksite
from terravane.aether.finding.sites import WORLD_BORDER, Site
from terravane.errors import RefusedError
from terravane.game.ids import AIR, NO_WALL, Liquid
from terravane.game.random_kernel import GameRandom
from terravane.game.units import Layout
from terravane.game.versions import Era
from terravane.world.area import Box, Mask, dilate
from terravane.world.records import Chest
from terravane.world.tile import is_solid
from terravane.world.tiles import Draft

_ROOM_TO_TIDY = 40  # Beyond the last tile dug, for the vines and trees that lose their hold.
_PLUG_FROM_RIM = 12
_SIDE_NAMES = {WEST: "west", EAST: "east"}


class SiteBlockedError(RefusedError):
    """Something that must not be harmed is in the way of a site."""


@dataclass(frozen=True)
class Construction:
    draft: Draft
    gem_trees: int
    kept: Counter[Claim]  # Tiles that now stand in pockets of the shell or in the hollow.
    chests: tuple[Chest, ...]  # Those among them.
    plugged: tuple[str, ...]  # The sides on which the corridor is closed against liquid.


def construct(
    surveyor: Surveyor, site: Site, random: GameRandom, era: Era, most_built: int
) -> Construction:
    """Raises SiteBlockedError if the shell would enclose over `most_built` tiles of a player's."""
    world = surveyor.world
    reach = site.square.grown(_ROOM_TO_TIDY)
    reach = reach._replace(left=reach.left - LONGEST_TUNNEL, right=reach.right + LONGEST_TUNNEL)
    work = Worksite(surveyor, world.tiles.draft(), reach)
    blueprint = Blueprint(site, work.box, random)
    body = blueprint.shell | blueprint.dug
    _require_room(surveyor, work, blueprint, most_built)

    palette = work.draft.palette
    solid = work.plane(is_solid(palette))
    has_block = work.plane(palette["block"] != AIR)
    stone = (blueprint.filled | blueprint.shell & has_block) & ~blueprint.dug & ~work.kept
    wet = work.plane(palette["liquid"] != Liquid.NONE)

    # A tunnel stops short of liquid, of all that is kept, and of the world's border.
    clear = ~work.kept & (body | ~wet)
    clear[: max(WORLD_BORDER - work.box.left, 0)] = False
    clear[world.width - WORLD_BORDER - work.box.left :] = False
    for direction in (WEST, EAST):
        blueprint.dig_tunnel(direction, lambda ahead: bool(solid[ahead.slices].any()), clear)

    hollow = blueprint.dug & ~work.kept
    # A dam wherever the hollow would tap a lake, so that none is drained.
    dams = hollow & beside_or_under(wet & ~hollow & ~stone)
    hollow &= ~dams
    work.petrify((stone | dams) & ~hollow)
    work.set(hollow, block=AIR, liquid=0)
    work.set((blueprint.unwalled | blueprint.tunnel_rims & solid) & ~work.kept, wall=NO_WALL)
    xs, ys = work.cells(blueprint.pool)
    work.draft.set_each(xs, ys, liquid=Liquid.SHIMMER, liquid_amount=pool_amounts(ys, site.y))
    plugged = _plug_against_liquid(work, site, hollow, world.layout)
    work.tidy()

    in_the_way = dilate(work.kept | dams, 2)
    _place(work, blueprint.stalactites, in_the_way)
    trees = _place(work, grow_trees(blueprint, era), in_the_way)
    kept = np.bincount(work.claims[body], minlength=len(Claim))
    return Construction(
        work.draft,
        trees,
        Counter({claim: int(kept[claim]) for claim in Claim if claim is not Claim.NONE}),
        tuple(
            chest
            for chest in world.chests
            if work.box.holds(chest.x, chest.y)
            and body[chest.x - work.box.left, chest.y - work.box.top]
        ),
        plugged,
    )


def _require_room(
    surveyor: Surveyor, work: Worksite, blueprint: Blueprint, most_built: int
) -> None:
    near = dilate(blueprint.shell | blueprint.dug, MARGIN)
    built = near & (work.claims == Claim.BUILT)
    by_pool = dilate(blueprint.pool, 2 * MARGIN)
    for obstacle, harm in (
        (near & (work.claims == Claim.LANDMARK), "The stone around the Aether would reach"),
        (built & (np.count_nonzero(built) > most_built), "The Aether would bury a build, with"),
        (by_pool & (work.claims != Claim.NONE), "The pool would take the place of"),
        (dilate(blueprint.pool, 1) & work.kept, "The pool would take the ground from"),
    ):
        if obstacle.any():
            x, y = (int(axis[0]) for axis in work.cells(obstacle))
            where = surveyor.world.layout.position(x, y)
            raise SiteBlockedError(f"{harm} {surveyor.name_at(x, y)} at {where}.", at=(x, y))


def _plug_against_liquid(
    work: Worksite, site: Site, hollow: Mask, layout: Layout
) -> tuple[str, ...]:
    plugged: list[str] = []
    while source := inflow(work.draft, site.x, site.y):
        direction = WEST if source[0] < site.x else EAST
        if _SIDE_NAMES[direction] in plugged:
            where = layout.position(*source)
            raise SiteBlockedError(f"Liquid at {where} would run into the pool.", at=source)
        column = site.x + direction * (site.radius - _PLUG_FROM_RIM)
        corridor = Box(column - 1, site.square.top, column + 2, site.y).slices_in(work.box)
        plug = np.zeros_like(hollow)
        plug[corridor] = hollow[corridor]
        work.petrify(plug)
        plugged.append(_SIDE_NAMES[direction])
    return tuple(plugged)


def _place(work: Worksite, ornaments: list[list[Piece]], in_the_way: Mask) -> int:
    """Places those that have room, and returns how many did."""
    placed = [
        pieces
        for pieces in ornaments
        if not any(in_the_way[piece.column, piece.row] for piece in pieces)
    ]
    if placed:
        columns, rows, block, frame_x, frame_y = np.concatenate(placed, dtype=np.int32).T
        xs, ys = columns + work.box.left, rows + work.box.top
        work.draft.set_each(xs, ys, block=block, frame_x=frame_x, frame_y=frame_y)
    return len(placed)
