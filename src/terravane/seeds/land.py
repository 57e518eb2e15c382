"""A seed's map: the biomes and landmarks that the seed settles, or makes likely."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from terravane.game.biomes import Biome
from terravane.game.random_kernel import GameRandom
from terravane.seeds import biomes_kernel, guesses
from terravane.seeds.first_evil import EvilPatch, first_evil_patch
from terravane.seeds.guesses import Guesses, Spans
from terravane.seeds.replay import Replay, Setup
from terravane.words import percent
from terravane.world.area import Box, Coordinates

ORE_PAIRS = ("copper", "tin"), ("iron", "lead"), ("silver", "tungsten"), ("gold", "platinum")
_ISLAND_FROM_SPAWN = 150


class LikeliestDesert(NamedTuple):
    box: Box  # Of the underground desert, which is an ellipse.
    chance: float


@dataclass(frozen=True, eq=False)
class Land:
    """What an ordinary seed tells, in 1.4.4 and later. Each part is worked out when asked for."""

    number: int
    replay: Replay = field(repr=False)
    chosen_evil: Biome | None = None
    seen_jungle: tuple[int, int] | None = None  # The columns `[west, east)`, as a player read them.

    @property
    def evil_by_chance(self) -> Biome:
        return evil_by_chance(self.replay.setup)

    @property
    def evil(self) -> Biome:
        return self.chosen_evil or self.evil_by_chance

    @property
    def ores(self) -> tuple[str, ...]:
        return ores_of(self.replay.setup.ores)

    @cached_property
    def ground(self) -> Coordinates:
        return self.replay.outline[:, 0].astype(np.int32)

    @property
    def biomes(self) -> list[Guesses]:
        """The jungle, the snow and, unless the jungle leaves no place for it, the desert."""
        return [each for each in (self.jungle, self.snow, self.desert) if each]

    @cached_property
    def snow(self) -> Guesses:
        return guesses.snow_guesses(self._snow_columns, self.ground)

    @cached_property
    def jungle(self) -> Guesses:
        edges = guesses.edges_as_seen(self.seen_jungle) if self.seen_jungle else self._jungles
        return guesses.jungle_guesses(edges, self.replay.layout.underworld, self.ground)

    @cached_property
    def desert(self) -> Guesses | None:
        deserts = [desert for desert in self._deserts if desert]
        return guesses.desert_guesses(deserts, self.ground) if deserts else None

    @cached_property
    def likeliest_desert(self) -> LikeliestDesert | None:
        for desert, count in Counter(filter(None, self._deserts)).most_common(1):
            return LikeliestDesert(desert, count / len(self._deserts))
        return None

    @cached_property
    def evil_patch(self) -> EvilPatch | None:
        if self.likeliest_desert is None:
            return None
        avoided = self._jungles, self._snow_columns, self.likeliest_desert.box
        return first_evil_patch(self.number, self.replay, self.evil is Biome.CRIMSON, *avoided)

    @cached_property
    def island(self) -> tuple[int, int]:
        """The middle of the first floating island's cloud."""
        random, width = GameRandom(self.number), self.replay.layout.width
        x = width // 2
        while abs(x - width // 2) < _ISLAND_FROM_SPAWN:
            x = random.between(int(width * 0.1), int(width * 0.9))
        y = random.between(90, max(int(self.ground[x]), 200) - 100)
        return x, min(y, int(self.ground.min()) - 50)

    @property
    def first_mass_of_mud(self) -> int:
        width, start = self.replay.layout.width, self.replay.setup.jungle_x
        return int(biomes_kernel.first_mass_of_mud(GameRandom(self.number), width, start))

    @property
    def jungle_middles(self) -> tuple[int, int]:
        """The columns between which the jungle's middle lies in four guesses of five."""
        low, high = np.quantile(np.mean(self._jungles, axis=0), [0.1, 0.9])
        return int(low), int(high)

    def to_json(self) -> dict[str, Any]:
        def place(part: LikeliestDesert | EvilPatch | None) -> dict[str, Any] | None:
            return part and part.box._asdict() | {"chance": part.chance}

        jungle = {"middle_x": self.jungle_middles, "edges_given": bool(self.seen_jungle)}
        return {
            "snow": self.snow.box._asdict() | {"chance": 1.0},
            "desert": place(self.likeliest_desert),
            "jungle": self.jungle.box._asdict() | jungle,
            "evil_patch": place(self.evil_patch),
            "island": dict(zip("xy", self.island, strict=True)),
            "evil_by_chance": self.evil_by_chance,
            "ores": self.ores,
        }

    @cached_property
    def _snow_columns(self) -> Coordinates:
        return guesses.snow_columns(self.number, self.replay)

    @cached_property
    def _jungles(self) -> Spans:
        """Each guess's edges at ground level, which is where the later steps look."""
        if self.seen_jungle:
            wests, easts = np.array(self.seen_jungle, np.float32)[:, None]
            return wests, easts
        width = self.replay.layout.width
        return guesses.jungle_edges(self.first_mass_of_mud, self.replay.setup, width)

    @cached_property
    def _deserts(self) -> list[Box | None]:
        return guesses.deserts_beside(self._jungles, self.number, self.replay)


def evil_by_chance(setup: Setup) -> Biome:
    return Biome.CRIMSON if setup.crimson else Biome.CORRUPTION


def ores_of(bits: int) -> tuple[str, ...]:
    """From `Setup.ores`."""
    return tuple(pair[bits >> number & 1] for number, pair in enumerate(ORE_PAIRS))


def how_sure(chance: float) -> str:
    """Of a place that turns on the jungle's guesses, which cannot make anything certain."""
    return f"{percent(chance)} sure" if chance < 0.99 else "almost sure"
