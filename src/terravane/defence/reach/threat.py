"""Where infection can come from: what a world has, and the V that it has still to get."""

from functools import cached_property

import numpy as np

from terravane.biomes.towns import HomesAndPylons
from terravane.defence.reach import squares
from terravane.defence.reach.squares import Bits
from terravane.defence.reach.survey import Survey
from terravane.game.biomes import Biome
from terravane.game.ids import Block
from terravane.game.versions import GameVersion
from terravane.hardmode.forecast import forecast
from terravane.spread.cells import Trait
from terravane.spread.rules import Rules
from terravane.world.area import Area, Box, Coordinates, Mask, dilate
from terravane.world.tiles import TileView
from terravane.world.world import World

# The forecast's chances come from a sample of Vs, so a real one can stray a little beyond them.
_STRAYS_SQUARES = 4
_SAMPLED_EVERY = 2


class Threat:
    def __init__(self, world: World, game: GameVersion) -> None:
        self.world = world
        self.rules = Rules(world, game, worst_case=True)
        self.outlook = None if world.hardmode else forecast(world, game=game)

    @cached_property
    def landings(self) -> dict[Biome, Mask]:
        """The squares of 4 x 4 tiles on which each stripe of the V may land."""
        if self.outlook is None:
            return {}
        shape = squares.covering(self.world.tiles.box).shape
        columns, rows = (np.arange(0, size, _SAMPLED_EVERY, dtype=np.int32) for size in shape)
        chances = self.outlook.chances_over(squares.SIDE * columns, squares.SIDE * rows)
        landings = {}
        for biome, chance in zip((Biome.HALLOW, self.world.evil), chances, strict=True):
            if chance.any():
                landing = np.zeros(shape, np.bool_)
                landing[::_SAMPLED_EVERY, ::_SAMPLED_EVERY] = chance > 0
                landings[biome] = dilate(landing, _STRAYS_SQUARES)
        return landings

    @cached_property
    def homes_and_pylons(self) -> HomesAndPylons:
        return HomesAndPylons(self.world, self.rules.game)

    def survey(
        self, tiles: TileView, around: Box | None = None, *doomed: tuple[Coordinates, Coordinates]
    ) -> Survey:
        """Of the world's tiles, or of an edit of them. What `doomed` holds is not counted on."""
        xs, ys = np.concatenate([self._doomed_sunflowers, *doomed], axis=1)
        return Survey(self.rules, tiles, around, (xs, ys))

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
            return np.zeros_like(survey.inner)
        landing = self.landings[biome][squares.covering(survey.window).slices]
        return squares.whole(landing) & survey[Trait.SEEDED] & survey.inner

    def seeds(self, survey: Survey, biome: Biome) -> Bits:
        return survey.sources(biome) | self.struck(survey, biome)

    def chance_of_the_v(self, areas: list[Area]) -> float:
        """That a stripe touches the box of the area that it is likeliest to."""
        outlook = self.outlook
        return max(outlook.chance_of_a_hit(area.box) for area in areas) if outlook else 0.0
