"""A box of a draft that is edited through masks, and tidied up afterwards."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from terravane.aether.building.survey import MARGIN, Claim, Surveyor
from terravane.game.aether_tables import block_groups
from terravane.game.ids import AIR, Block, id_table, tile_set
from terravane.world.area import Area, Box, Coordinates, Mask, dilate
from terravane.world.builds import is_scenery
from terravane.world.flood import regions
from terravane.world.objects import whole_objects
from terravane.world.tiles import Draft


class Worksite:
    """Its masks cover `box`. Whatever is claimed is `kept`, with all that holds it up."""

    def __init__(self, surveyor: Surveyor, draft: Draft, box: Box) -> None:
        self.draft = draft
        self.box = box.within(draft.box)
        self.claims = surveyor.claims(self.box)
        self._blocks_before = self.plane(draft.palette["block"])

        claimed = self.claims != Claim.NONE
        beside_claim = dilate(claimed, 1)
        for tree in regions(id_table(tile_set("trees"))[self._blocks_before]):
            if beside_claim[tree].any():  # A torch or a platform may hang on it.
                claimed[tree] = True
        self.kept = dilate(claimed, MARGIN)

    def plane(self, table: NDArray[Any]) -> NDArray[Any]:
        """A value for each record of the draft's palette, spread over the box."""
        return self.draft.look_up(table, self.box)

    def cells(self, mask: Mask) -> tuple[Coordinates, Coordinates]:
        columns, rows = np.array(np.nonzero(mask), np.int32)
        return columns + self.box.left, rows + self.box.top

    def set(self, mask: Mask, **fields: int) -> None:
        self.draft.set(Area(self.box, mask), **fields)

    def petrify(self, mask: Mask) -> None:
        self.set(mask, block=Block.STONE, shape=0, liquid=0)

    def remove(self, mask: Mask) -> None:
        """Removes whole each object that has a tile in `mask`, or what is left of it."""
        before = self.draft.before  # Only there is an object's extent sure to be intact.
        xs, ys = whole_objects(before, *self.cells(mask))
        left = self.draft.at_each(xs, ys)["block"] == before.at_each(xs, ys)["block"]
        self.draft.set_each(xs[left], ys[left], block=AIR)

    def tidy(self) -> None:
        """Leaves no sand to fall, and no plant or pot that is cut or has lost its hold."""
        now = self.plane(self.draft.palette["block"])
        changed = now != self._blocks_before
        over_opening = np.zeros_like(changed)
        over_opening[:, :-1] = (changed & (now == AIR))[:, 1:]
        loose = over_opening & (id_table(tile_set("falling")) & block_groups("terrain"))[now]
        self.petrify(loose)

        shaken = dilate(changed | loose, 1) & ~changed & self.plane(is_scenery(self.draft.palette))
        stems = block_groups("stems")[now]
        while (further := dilate(shaken & stems, 1, axis=1) & stems & ~shaken).any():
            shaken |= further
        whole = Block.having("frame_important")[now] | id_table(tile_set("trees"))[now]
        self.remove(shaken & whole)
        self.set(shaken, block=AIR)
