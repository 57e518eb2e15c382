"""One run of the spread: its processes on one world, and the world that they leave."""

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.biomes.growth import settle_growth
from terravane.errors import RefusedError
from terravane.game.ids import AIR, id_map
from terravane.game.versions import GameVersion
from terravane.notices import Remedy
from terravane.spread.cells import STRIP, Cells, Trait, from_strips, to_strips
from terravane.spread.processes.chlorophyte_kernel import Ore, Seeding
from terravane.spread.processes.ground_kernel import CellGrid
from terravane.spread.processes.growth_kernel import Growth
from terravane.spread.processes.infection_kernel import Conversion
from terravane.spread.processes.sand_kernel import Sandfall
from terravane.spread.processes.walls_kernel import Walls
from terravane.spread.rules import Rules
from terravane.world.area import Box, Coordinates
from terravane.world.objects import FRAME
from terravane.world.tiles import Draft, Tiles
from terravane.world.world import World

_PLANT_STYLES = 6  # The first few frames of every plant are plain blades.


class Events(NamedTuple):
    """Changes of block, in the order in which they happened. `old` and `new` are kinds."""

    xs: Coordinates
    ys: Coordinates
    old: NDArray[np.int32]
    new: NDArray[np.int32]


class _Differences(NamedTuple):
    """The tiles whose low byte is no longer what it was at the start, and that byte."""

    xs: Coordinates
    ys: Coordinates
    new: NDArray[np.uint8]


class Run:
    """Walls never affect blocks, so a run gives the same blocks with `walls` as without.

    With the tiles from `before_the_v`, the hanging sand that the V converted falls at the start.
    """

    def __init__(
        self,
        world: World,
        rules: Rules,
        seed: int,
        *,
        walls: bool = True,
        before_the_v: Tiles | None = None,
    ) -> None:
        self.world, self.rules, self.has_walls = world, rules, walls
        self.before_the_v = before_the_v
        self._seeds = (np.random.SeedSequence(seed).generate_state(6) >> 1).tolist()
        self._ended: tuple[_Differences, _Differences | None] | None = None
        self._ground = ground = CellGrid(self._cells, world.height, rules)
        self._overgrown: list[NDArray[np.int32]] = [np.empty((0, 5), np.int32)]
        self._days_of_rain = rules.days_of_rain
        ground.set_rates(rules.rates(raining=self._days_of_rain > 0))

        growth = Growth(ground, self._seeds[0], rules)
        sandfall = Sandfall(ground, growth)
        # The first has the last turn, so that no sand is in the air when the time is up.
        processes = [sandfall, growth]
        if rules.reaches:
            processes.append(Conversion(ground, self._seeds[1], rules))
        if rules.hardmode:
            veins = Ore(ground, self._seeds[2], rules)
            processes += [veins, Seeding(ground, self._seeds[3], veins)]
        self._walls = None
        if walls and not rules.frozen:
            self._walls = to_strips(world.tiles, self._wall_places(), world.tiles.box, 0)
            processes.append(Walls(ground, self._seeds[4], rules, self._walls))
        ground.start(processes)
        if before_the_v:
            xs, ys = sandfall.cells()
            struck = before_the_v.at_each(xs, ys)["block"] != world.tiles.at_each(xs, ys)["block"]
            sandfall.disturb(xs[struck], ys[struck])

    @cached_property
    def _cells(self) -> Cells:
        cells = self.rules.kinds.cells_in_strips(self.world.tiles, self.world.tiles.box)
        if self._ended:
            xs, ys, new = self._ended[0]
            cells[ys // STRIP, xs, ys % STRIP] = new
        return cells

    def advance(self, days: float) -> Events:
        rainy = min(days, self._days_of_rain)
        log = self._ground.advance(rainy or days)
        self._days_of_rain -= rainy
        if rainy and not self._days_of_rain:
            self._ground.set_rates(self.rules.rates())
            log = np.concatenate([log, self._ground.advance(days - rainy)])
        self._overgrown.append(log[log[:, 4] >= 0])
        return Events(*np.ascontiguousarray(log[:, :4].T))

    def stop(self) -> None:
        """Frees the queues. Time cannot pass after this."""
        self._ground.stop()

    def blocks(self, box: Box) -> NDArray[np.int16]:
        """The block ids in a box now. Blocks that no biome table names are not told apart."""
        cells = from_strips(self._cells, box.within(self.world.tiles.box))
        blocks: NDArray[np.int16] = self.rules.kinds.blocks[cells & 255]
        return blocks

    def result(self) -> World:
        """The world that the run ends with. Time cannot pass after this."""
        tiles, kinds = self.world.tiles, self.rules.kinds
        old_kinds = kinds.of_block[tiles.palette["block"]]
        (xs, ys, new), changed_walls = self._ended or self._end(old_kinds)
        old = old_kinds.take(tiles.indices_at(xs, ys))
        was_solid, solid = ~self.rules.having(Trait.OPEN)[[old, new]]
        storable = kinds.blocks[new] < GameVersion(self.world.format).block_count
        if not storable[solid].all():
            raise RefusedError(
                f"This world's file is too old for the blocks that Terraria {self.rules.game} "
                "spreads. Open and save it once in that version.",
                Remedy("go by the version that saved it", game=None),
            )
        draft = tiles.draft()
        draft.set_each(xs[solid], ys[solid], block=kinds.blocks[new[solid]])
        fallen, landed = was_solid & ~solid, solid & ~was_solid
        draft.set_each(xs[fallen], ys[fallen], block=AIR)
        draft.set_each(xs[landed], ys[landed], liquid_amount=0, block_paint=0)
        self._hand_on_paint(draft)
        if changed_walls:
            wall_xs, wall_ys, places = changed_walls
            walls = self.rules.wall_spread()[0]
            draft.set_each(wall_xs, wall_ys, wall=walls[places])
        settle_growth(draft, self.rules.game, self.world.format)

        # What is left to write is new, or was changed by more than its ground.
        plant = self.rules.having(Trait.PLANT)
        xs, ys, old, new, storable = (each[~solid] for each in (xs, ys, old, new, storable))
        settled = kinds.of_block[draft.at_each(xs, ys)["block"]]
        restyled = plant[new] & plant[settled] & (settled != old)
        todo = storable & (settled != new) & ~restyled
        xs, ys, new = xs[todo], ys[todo], new[todo]
        styles = np.random.default_rng(self._seeds[5]).integers(_PLANT_STYLES, size=len(new))
        draft.set_each(xs, ys, block=AIR)
        draft.set_each(xs, ys, block=kinds.blocks[new], frame_x=plant[new] * FRAME * styles)
        return self.world.with_tiles(draft.finish())

    def _end(self, old_kinds: NDArray[np.uint8]) -> tuple[_Differences, _Differences | None]:
        """Keeps only the blocks and walls that changed, to make room for a second world."""
        self.stop()
        blocks = self._differences(self._cells, old_kinds, self.rules.kinds.OTHER_SOLID)
        walls = None
        if self._walls is not None:
            walls = self._differences(self._walls, self._wall_places(), 0)
        self._ended = blocks, walls
        del self._ground, self._cells, self._walls
        return self._ended

    def _wall_places(self) -> NDArray[np.uint8]:
        places = {wall: place for place, wall in enumerate(self.rules.wall_spread()[0].tolist())}
        return np.asarray(id_map(places, 0)[self.world.tiles.palette["wall"]], np.uint8)

    def _differences(
        self, strips: NDArray[np.uint8] | NDArray[np.uint16], was: NDArray[np.uint8], beyond: int
    ) -> _Differences:
        """`was` is a table over the palette."""
        tiles = self.world.tiles
        found = []
        for number, old in enumerate(to_strips(tiles, was, tiles.box, beyond)):
            now = strips[number].astype(np.uint8)
            changed = np.flatnonzero(now != old).astype(np.int32)
            found.append((changed // STRIP, changed % STRIP + STRIP * number, now.take(changed)))
        return _Differences(*map(np.concatenate, zip(*found, strict=True)))

    def _hand_on_paint(self, draft: Draft) -> None:
        """Grass gives its paint, or its lack of it, to each tile that it grows onto."""
        xs, ys, _, _, parents = np.concatenate(self._overgrown).T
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
