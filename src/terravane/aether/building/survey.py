"""What stands in a part of a played world: plain rock, the generator's treasures, a player's work.

A file does not say who placed a tile. Whatever the generator is not known to leave underground is
taken for a player's, so a doubt costs a site and never a building.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from terravane.aether.finding.find import Aether
from terravane.aether.finding.sites import protected_area
from terravane.game.aether_tables import aether_tables, block_groups
from terravane.game.ids import AIR, MODDED, Block, Liquid, Wall, id_table
from terravane.world.area import Box, Mask, dilate
from terravane.world.builds import has_house_wall, is_painted, is_scenery
from terravane.world.tile import Records, is_solid
from terravane.world.world import World

MARGIN = 3  # Around what is kept: its floor, ceiling and wall, and room to stand.

_CABIN_REACH = 6
_SHAFT_HALF_LENGTH, _SHAFT_HALF_WIDTH, _BORE_HALF_LENGTH = 45, 3, 6


class Claim(IntEnum):
    """Why a tile must stay as it is, from the weakest reason to the strongest."""

    NONE = 0
    GENERATED = 1  # A chest, Life Crystal, trap, track, hive or cabin.
    TRAIL = 2  # A player's torch, rope or shaft.
    MODDED = 3
    BUILT = 4
    LANDMARK = 5  # Nothing may be changed near it.


class Surveyor:
    def __init__(self, world: World, aether: Aether) -> None:
        self.world = world
        palette = world.tiles.palette
        self._landmarks = dict(_landmark_records(palette))
        self._spots = list(_recorded_spots(world))
        centers = [pool.center for pool in aether.other_pools if pool.aether_shaped]
        centers += [aether.center] if aether.center else []
        self._spots += [_Spot("another Aether", protected_area(*center)) for center in centers]

        self._cabin_wall = id_table(map(Wall.id, aether_tables().cabin_walls))[palette["wall"]]
        self._claims = self._claims_of(palette, in_cabin=False)
        self._claims_in_cabin = self._claims_of(palette, in_cabin=True)
        self._passable = ~is_solid(palette)

    def claims(self, box: Box) -> NDArray[np.uint8]:
        """The `Claim` on each tile of a box inside the world."""
        tiles = self.world.tiles
        claims = tiles.look_up(self._claims, box)
        in_cabin = dilate(tiles.look_up(self._cabin_wall, box), _CABIN_REACH)
        np.copyto(claims, tiles.look_up(self._claims_in_cabin, box), where=in_cabin)
        shafts = _shafts(tiles.look_up(self._passable, box))
        claims[shafts & (claims == Claim.NONE)] = Claim.TRAIL

        chests = (
            _Spot("", Box(chest.x, chest.y, chest.x + 2, chest.y + 2), Claim.GENERATED)
            for chest in self.world.chests
        )
        for spot in (*chests, *self._spots):
            if spot.box.overlaps(box):
                part = claims[spot.box.within(box).slices_in(box)]
                np.maximum(part, np.uint8(spot.claim), out=part)
        return claims

    def name_at(self, x: int, y: int) -> str:
        """What a claimed tile holds, for a message."""
        tiles = self.world.tiles
        index, tile = tiles.grid[x, y], tiles.at(x, y)
        names = [spot.name for spot in self._spots if spot.box.holds(x, y)]
        names += [name for name, records in self._landmarks.items() if records[index]]
        if names:
            return names[0]
        if MODDED in (tile.block, tile.wall):
            return "a mod's block or wall"
        if (
            tile.block != AIR
            and not block_groups("terrain", "ores", "scenery", "stems")[tile.block]
        ):
            return Block.name(tile.block)
        if Wall.having("safe")[tile.wall]:
            return Wall.name(tile.wall)
        return "a shaft, a pool, or painted or wired ground"

    def _claims_of(self, palette: Records, *, in_cabin: bool) -> NDArray[np.uint8]:
        block, wall = palette["block"], palette["wall"]
        claims = np.full(len(palette), Claim.BUILT, np.uint8)
        claims[(block == AIR) | block_groups("terrain", "ores")[block] | is_scenery(palette)] = (
            Claim.NONE
        )
        claims[block_groups("trail")[block]] = Claim.TRAIL
        claims[block == MODDED] = Claim.MODDED
        generated = (
            block_groups("generated", "cabin_parts") if in_cabin else block_groups("generated")
        )
        claims[generated[block]] = Claim.GENERATED

        housing = has_house_wall(palette) & ~self._cabin_wall
        for where, claim in (
            (self._cabin_wall | (palette["flags"] != 0), Claim.GENERATED),  # Traps have actuators.
            (wall == MODDED, Claim.MODDED),
            (is_painted(palette) | housing | (palette["liquid"] == Liquid.SHIMMER), Claim.BUILT),
            *((records, Claim.LANDMARK) for records in self._landmarks.values()),
        ):
            claims[where] = np.maximum(claims[where], np.uint8(claim))
        return claims


@dataclass(frozen=True)
class _Spot:
    name: str
    box: Box
    claim: Claim = Claim.LANDMARK


def _landmark_records(palette: Records) -> Iterator[tuple[str, Mask]]:
    for name, keys in aether_tables().landmarks.items():
        block = id_table(map(Block.id, keys.blocks))[palette["block"]]
        yield name, block | id_table(map(Wall.id, keys.walls))[palette["wall"]]
    unknown = Block.unknown[palette["block"]] | Wall.unknown[palette["wall"]]
    yield "a block or wall of a newer game", unknown


def _recorded_spots(world: World) -> Iterator[_Spot]:
    """The signs of a player that are stored beside the tiles."""
    npcs = world.npcs
    points = {
        "the spawn": [(world.header["spawn_x"], world.header["spawn_y"])],
        "a sign or grave": [(sign.x, sign.y) for sign in world.signs],
        "a pylon, rack, frame or sensor": [(entity.x, entity.y) for entity in world.entities],
        "a weighted pressure plate": world.held_plates,
        "a named chest": [(chest.x, chest.y) for chest in world.chests if chest.name],
        "an NPC": [npc.tile for npc in npcs],
        "an NPC's home": [(npc.home_x, npc.home_y) for npc in npcs if not npc.homeless],
        "an NPC's room": [(room.x, room.y) for room in world.rooms],
    }
    for name, cells in points.items():
        yield from (_Spot(name, Box.around(x, y, MARGIN)) for x, y in cells)


def _shafts(passable: Mask) -> Mask:
    """Hellevators and tunnels: too straight for a cave, and narrow for part of the way."""
    found = np.zeros_like(passable)
    for along in (0, 1):
        straight = _runs(passable, _SHAFT_HALF_LENGTH, along)
        narrow = straight & ~_runs(passable, _SHAFT_HALF_WIDTH, 1 - along)
        bored = _runs(narrow, _BORE_HALF_LENGTH, along)
        found |= straight & dilate(bored, _SHAFT_HALF_LENGTH, along)
    return found


def _runs(mask: Mask, half_length: int, axis: int) -> Mask:
    """The tiles that are in an unbroken line, along an axis, of over twice `half_length`."""
    return dilate(~dilate(~mask, half_length, axis), half_length, axis)
