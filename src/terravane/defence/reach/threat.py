"""Where infection can come from: what a world has, and the V that it has still to get."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from terravane.biomes.towns import HomesAndPylons
from terravane.defence.reach import squares
from terravane.defence.reach.squares import Bits
from terravane.defence.reach.survey import Survey
from terravane.game.biomes import Biome
from terravane.game.ids import Block
from terravane.game.versions import GameVersion
from terravane.spread.cells import Trait
from terravane.spread.rules import Rules, spreads
from terravane.world.area import Area, Box, Coordinates, Mask, dilate
from terravane.world.tiles import TileView, Value
from terravane.world.world import World

if TYPE_CHECKING:
    from terravane.hardmode.forecast import Forecast

# The forecast's chances come from a sample of Vs, so a real one can stray a little beyond them.
_STRAYS_SQUARES = 4
_SAMPLED_EVERY = 2


class Threat:
    def __init__(self, world: World, game: GameVersion) -> None:
        self.world = world
        self.rules = Rules(world, game, worst_case=True)

    def _forecast(self) -> "Forecast":
        """It is not kept, since its samples take half as much memory as the world's tiles."""
        from terravane.hardmode.forecast import forecast  # Slow to import.

        return forecast(self.world, game=self.rules.game)

    @property
    def chances(self) -> dict[Biome, NDArray[np.float32]]:
        """For each square of 4 x 4 tiles, the chance that a stripe of the V lands on it."""
        return {biome: self._by_square(each) for biome, each in self._sampled_chances.items()}

    @cached_property
    def landings(self) -> dict[Biome, Mask]:
        """The squares on which each stripe may land."""
        return {
            biome: self._by_square(dilate(each > 0, _STRAYS_SQUARES // _SAMPLED_EVERY))
            for biome, each in self._sampled_chances.items()
        }

    @cached_property
    def _sampled_chances(self) -> dict[Biome, NDArray[np.float32]]:
        if self.world.hardmode:
            return {}
        step = squares.SIDE * _SAMPLED_EVERY
        xs, ys = (np.arange(0, size, step, dtype=np.int32) for size in self.world.tiles.box.shape)
        chances = zip(
            (Biome.HALLOW, self.world.evil), self._forecast().chances_over(xs, ys), strict=True
        )
        return {biome: chance for biome, chance in chances if chance.any()}

    def _by_square(self, sampled: NDArray[Value]) -> NDArray[Value]:
        columns, rows = squares.covering(self.world.tiles.box).shape
        return sampled.repeat(_SAMPLED_EVERY, 1)[:, :rows].repeat(_SAMPLED_EVERY, 0)[:columns]

    @cached_property
    def biomes(self) -> tuple[Biome, ...]:
        """Those that the world has, or will get from its V."""
        tiles = self.world.tiles
        present = tiles.palette[tiles.census > 0]
        has = [biome for biome in Biome if self.rules.each(present, spreads(biome)).any()]
        return tuple(biome for biome in Biome if biome in has or biome in self.landings)

    @cached_property
    def homes_and_pylons(self) -> HomesAndPylons:
        return HomesAndPylons(self.world, self.rules.game)

    def survey(
        self,
        tiles: TileView,
        around: Box | None = None,
        *doomed: tuple[Coordinates, Coordinates],
        wary: bool = False,
    ) -> Survey:
        """Of the world's tiles, or of an edit of them. What `doomed` holds is not counted on."""
        xs, ys = np.concatenate([self._doomed_sunflowers, *doomed], axis=1, dtype=np.int32)
        return Survey(self.rules, tiles, around, (xs, ys), wary=wary)

    @cached_property
    def _doomed_sunflowers(self) -> tuple[Coordinates, Coordinates]:
        """The evil stripe kills those that it lands on, so they cannot be counted on."""
        tiles, landing = self.world.tiles, self.landings.get(self.world.evil)
        xs, ys = tiles.find((tiles.palette["block"] == Block.SUNFLOWER) & (landing is not None))
        if landing is None:
            return xs, ys
        struck = landing[xs // squares.SIDE, ys // squares.SIDE]
        return xs[struck], ys[struck]

    def struck(self, survey: Survey, biome: Biome) -> Bits:
        """The blocks that the V may turn into this biome."""
        if biome not in self.landings:
            return survey.nothing
        landing = self.landings[biome][squares.covering(survey.window).slices]
        return squares.whole(landing) & survey[Trait.SEEDED] & survey.inner

    def seeds(self, survey: Survey, biome: Biome) -> Bits:
        return survey.sources(biome) | self.struck(survey, biome)

    def chance_of_the_v(self, areas: list[Area]) -> float:
        """That a stripe touches the box of the area that it is likeliest to."""
        in_its_way = [
            area.box
            for area in areas
            if any(each[squares.covering(area.box).slices].any() for each in self.landings.values())
        ]
        return max(map(self._forecast().chance_of_a_hit, in_its_way)) if in_its_way else 0.0

    def chance_of_the_evil(self, among: Mask) -> float:
        """That the evil stripe lands on some of these squares: on the likeliest, at least."""
        chances = self._sampled_chances.get(self.world.evil)
        return 0.0 if chances is None else float(self._by_square(chances)[among].max(initial=0))
