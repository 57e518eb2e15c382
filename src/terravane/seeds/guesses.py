"""Where a seed puts the snow, the jungle and the desert, each as equally likely shapes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from terravane.game.hardmode_rules import SMALL_WORLD
from terravane.game.random_kernel import GameRandom
from terravane.seeds import biomes_kernel
from terravane.seeds.replay import Replay, Setup
from terravane.world.area import Area, Box, Coordinates

GUESSES = 200
_BOX_STEP = 4
_SNOW_ABOVE_LAVA = 100

# What the replay of the jungle's shaft leaves out, as shares of the shaft's width. The three masses
# of mud lie off its middle: the last by up to 0.7 widths, and it reaches 0.38 further, against the
# shaft's 0.5. One side can so stand out by half a width, which moves the middle by a quarter.
_PULL_OF_THE_MASSES = 0.25
# Mud is laid with the stamp that lays the V, whose reach is ragged by 15% of half a width.
_RAGGED_SIDE = 0.075

Columns = NDArray[np.float32]
Spans = tuple[Columns, Columns]  # The columns `[west, east)`.


@dataclass(frozen=True, eq=False)
class Guesses:
    """The shapes that a biome may have. One that the seed settles has a single guess."""

    name: str
    # For some rows, arrays `[guess, row]`. They run on into the sky: the ground cuts them off.
    spans: Callable[[Coordinates], Spans] = field(repr=False)
    ground: Coordinates = field(repr=False)

    def chances_over(self, columns: Coordinates, rows: Coordinates) -> NDArray[np.float32]:
        """For a grid `[column, row]`, the chance that each tile is in the biome."""
        underground = rows >= self.ground[columns, None]
        return np.asarray(share_holding(columns, *self.spans(rows)) * underground, np.float32)

    def below_ground(self, rows: Coordinates) -> Spans:
        """`spans`, but empty above the average ground over each guess."""
        wests, easts = self.spans(rows)
        return wests, np.where(rows >= self._tops[:, None], easts, wests)

    @cached_property
    def at_the_surface(self) -> Spans:
        """Each guess's edges where the ground is on average."""
        wests, easts = self.spans(np.array([self.ground.mean()], np.int32))
        return wests[:, 0], easts[:, 0]

    @cached_property
    def box(self) -> Box:
        """Round the middling guess."""
        rows = np.arange(0, len(self.ground) // 3, _BOX_STEP, dtype=np.int32)  # No world is higher.
        wests, easts = self.below_ground(rows)
        held = np.median(easts - wests, axis=0) > 0
        left, right = np.median(wests, axis=0)[held].min(), np.median(easts, axis=0)[held].max()
        return Box(int(left), int(rows[held][0]), int(right), int(rows[held][-1]) + 1)

    @cached_property
    def area(self) -> Area:
        """The tiles that are more likely in it than not."""
        box = self.box.grown(_BOX_STEP).within(Box(0, 0, len(self.ground), len(self.ground)))
        columns, rows = (np.arange(s.start, s.stop, dtype=np.int32) for s in box.slices)
        return Area(box, self.chances_over(columns, rows) >= 0.5, self.name)

    @cached_property
    def _tops(self) -> NDArray[np.float64]:
        wests, easts = (edges.astype(np.int32) for edges in self.at_the_surface)
        sums = np.concatenate([[0], self.ground.cumsum()])
        return np.asarray((sums[easts] - sums[wests]) / np.maximum(easts - wests, 1))


def share_holding(columns: Coordinates, wests: Columns, easts: Columns) -> NDArray[np.float64]:
    """`[column, row]`: the share of the spans `[guess, row]` that hold each column."""
    guesses, rows = wests.shape
    order = np.argsort(columns)
    starts, stops = (
        np.bincount(
            (np.searchsorted(columns[order], edges) * rows + np.arange(rows)).ravel(),
            minlength=(len(columns) + 1) * rows,
        )
        for edges in (wests, np.maximum(wests, easts))
    )
    return np.asarray((starts - stops).reshape(-1, rows).cumsum(axis=0)[order.argsort()] / guesses)


def snow_columns(number: int, replay: Replay) -> Coordinates:
    """`[row, 0 or 1]`: the snow's west and east edges, from the top of the sky to its bottom."""
    setup = replay.setup
    spans = np.empty((replay.lava - _SNOW_ABOVE_LAVA, 2), np.int32)
    first_row = setup.snow_west, setup.snow_east
    biomes_kernel.walk_snow(
        GameRandom(number), *first_row, setup.dungeon_on_left, replay.lava, spans
    )
    return spans


def snow_guesses(columns: Coordinates, ground: Coordinates) -> Guesses:
    def spans(rows: Coordinates) -> Spans:
        wests, easts = columns[np.minimum(rows, len(columns) - 1)].T.astype(np.float32)
        return wests[None], np.where(rows < len(columns), easts, wests)[None]

    return Guesses("snow", spans, ground)


def shaft_edges(first_mass: int, setup: Setup, width: int) -> Spans:
    """The shaft of mud that makes most of the jungle, with our dice for the game's.

    It rises from the middle of three masses, each a random step from the last. The draws between
    those steps depend on tiles, so only the first mass is known.
    """
    scale = 1.5 * width / SMALL_WORLD
    second, third, size = _dice()[0].T
    steps = (2 * (500 * second - 250) + (800 * third - 400)) / 3 * scale
    half = (400 + 200 * size) * scale / 2
    room = half + 25 * scale
    middles = np.clip(first_mass + steps, setup.west_beach + room, setup.east_beach - room)
    return middles - half, middles + half


def jungle_edges(first_mass: int, setup: Setup, width: int) -> Spans:
    """The shaft, and what its replay leaves out."""
    wests, easts = shaft_edges(first_mass, setup, width)
    pull = (easts - wests) * _PULL_OF_THE_MASSES * (2 * _dice()[1][:, 0] - 1)
    return _ragged(wests + pull, easts + pull)


def edges_as_seen(columns: tuple[int, int]) -> Spans:
    """From the edges that a player read on the surface. Further down they are not quite those."""
    return _ragged(*np.array(columns, np.float32))


def _ragged(wests: Columns, easts: Columns) -> Spans:
    _, west, east = (2 * _dice()[1].T - 1) * _RAGGED_SIDE * (easts - wests)
    return wests + west, easts + east


def jungle_guesses(edges: Spans, bottom: int, ground: Coordinates) -> Guesses:
    wests, easts = (np.clip(each[:, None], 0, len(ground)).astype(np.float32) for each in edges)

    def spans(rows: Coordinates) -> Spans:
        return wests.repeat(len(rows), axis=1), np.where(rows < bottom, easts, wests)

    return Guesses("jungle", spans, ground)


def deserts_beside(jungles: Spans, number: int, replay: Replay) -> list[Box | None]:
    """For each jungle, the first of the game's tries that keeps out of it."""
    layout, ground = replay.layout, replay.outline[:, 0]
    across = biomes_kernel.desert_width(layout.width)

    @cache
    def desert(west: int, height: int, sand: int) -> Box:
        rows = ground[west - 5 : west + across + 5]
        top = (int(rows.mean()) + min(int(rows.max()), int(layout.surface) - 10)) // 2
        return Box(west, top + sand, west + across, top + sand + height)

    tries = (
        biomes_kernel.place_desert(number, layout.width, replay.dungeon_on_left, *jungle)
        for jungle in np.transpose(jungles).tolist()
    )
    return [each and desert(*each) for each in tries]


def desert_guesses(deserts: Sequence[Box], ground: Coordinates) -> Guesses:
    """Each is the ellipse in its box, and the plain sand that caps its upper half."""
    lefts, tops, rights, bottoms = np.array(deserts, np.float32).T[:, :, None]

    def spans(rows: Coordinates) -> Spans:
        from_middle = (2 * rows.astype(np.float32) - tops - bottoms) / (bottoms - tops)
        across = np.sqrt(1 - np.clip(from_middle, 0, 1) ** 2)
        middles, halves = (lefts + rights) / 2, (rights - lefts) / 2 * across
        return middles - halves, middles + halves

    return Guesses("desert", spans, ground)


@cache
def _dice() -> NDArray[np.float64]:
    """Ours, and always the same: three for each guess's shaft, and three for the rest."""
    random = GameRandom(0)
    return np.array([random.fraction() for _ in range(6 * GUESSES)]).reshape(2, GUESSES, 3)
