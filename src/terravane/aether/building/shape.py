"""The game's own Aether as a blueprint: shell, dome, pool, fangs and tunnels.

The parts are drawn from one stream of random numbers, so their order matters: body, fangs, the
west tunnel, the east tunnel, and last the trees.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from terravane.aether.building.shape_kernel import draw_body
from terravane.aether.finding.shell import POOL_SQUASH, SHELL_SQUASH_ABOVE, SHELL_SQUASH_BELOW
from terravane.aether.finding.sites import Site
from terravane.game.aether_tables import aether_tables
from terravane.game.ids import Block
from terravane.game.random_kernel import GameRandom
from terravane.world.area import Box, Mask
from terravane.world.objects import FRAME

LONGEST_TUNNEL = 101
WEST, EAST = -1, 1


class Piece(NamedTuple):
    """One tile of a tree or stalactite, by its column and row in the blueprint."""

    column: int
    row: int
    block: int
    frame_x: int
    frame_y: int


class Blueprint:
    """Masks over `box`, which must hold the site's square and its tunnels."""

    def __init__(self, site: Site, box: Box, random: GameRandom) -> None:
        self.site, self.box, self.random = site, box, random
        self.column, self.row = site.x - box.left, site.y - box.top
        # In the shell a block turns to stone; where it is filled, so does empty space.
        masks = np.zeros((5, *box.shape), np.bool_)
        self.shell, self.filled, self.unwalled, self.dug, self.pool = masks
        self.tunnel_rims = np.zeros(box.shape, np.bool_)  # A solid block here loses its wall.
        self.stalactites: list[list[Piece]] = []
        self.tunnel_lengths = {WEST: 0, EAST: 0}

        squashes = SHELL_SQUASH_ABOVE, SHELL_SQUASH_BELOW, site.dome_squash, POOL_SQUASH
        square = site.square.slices_in(box)
        sizes = site.dome_radius, site.pool_radius, site.corridor_height
        draw_body(random, *sizes, *squashes, *(mask[square].view(np.uint8) for mask in masks))
        if site.fanged:
            self._hang_fangs()

    @property
    def stone(self) -> Mask:
        """Where there is sure to be a block."""
        stone: Mask = self.filled & ~self.dug
        return stone

    def dig_tunnel(self, direction: int, goes_on: Callable[[Box], bool], clear: Mask) -> None:
        """Digs out from the corridor's end, for as long as `goes_on` likes the rock ahead.

        It stops short of any tile that is not `clear`, which the game has no need to.
        """
        random, height = self.random, self.site.corridor_height - 1
        column, row = self.column + direction * self.site.radius, self.row
        for length in range(1, LONGEST_TUNNEL + 1):
            column += direction
            behind, far = column - direction, column + 2 * direction
            ahead = Box(min(column, far), row - height + 1, max(column, far) + 1, row - 1)
            if not clear[ahead.grown(2).within(Box(0, 0, *clear.shape)).slices].all():
                return
            in_rock = goes_on(ahead)
            self.dug[column, ahead.top : ahead.bottom] = True
            self.dug[behind, row - height : row] = True
            self.tunnel_rims[behind, [row - height - 1, row]] = True
            self.tunnel_lengths[direction] = length
            if random.below(2) == 0:
                row += random.between(-1, 2)
            if not in_rock:
                return

    def _hang_fangs(self) -> None:
        random, reach = self.random, self.site.radius * self.site.pool_share
        column = int(self.site.x - reach) - self.box.left - random.between(-15, 1) - 5
        end = int(self.site.x + reach) - self.box.left + random.between(0, 16)
        rows_since_narrowing = 0  # One fang's count runs on into the next.
        while column < end:
            roof = int(np.flatnonzero(~self.dug[column, : self.row - 2])[-1])
            row = roof - 4
            half_width, rows_left = random.between(5, 10), random.between(15, 21)
            while half_width > 0:
                east_edge = column + half_width
                self._petrify(Box(column - half_width, row, east_edge, row + 1))
                rows_since_narrowing += 1
                if random.below(3) < rows_since_narrowing:
                    rows_since_narrowing = 0
                    half_width -= 1
                    column += random.between(-1, 2)
                if rows_left <= 0:
                    half_width -= 1
                rows_left -= 1
                row += 1

            tip = east_edge - random.between(1, 3)
            below_tip = row + (2 if random.below(2) == 0 else 1)
            self._petrify(Box(tip, row - 2, tip + 1, below_tip))
            self._hang_stalactite(tip, below_tip)
            column += random.between(9, 14)

    def _petrify(self, box: Box) -> None:
        self.dug[box.slices] = self.pool[box.slices] = False

    def _hang_stalactite(self, column: int, row: int) -> None:
        is_short = self.random.below(2) == 0
        look = self.random.below(3)
        if self.pool[column, row] or not self.dug[column, row : row + 2].all():
            return
        frames = aether_tables().stalactite_frames
        frame_x = frames.first_x + FRAME * look
        pieces = enumerate(frames.short if is_short else frames.long, row)
        self.stalactites.append(
            [Piece(column, at, Block.STALACTITE, frame_x, y) for at, y in pieces]
        )
