"""What an edit costs the player, and the words for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from terravane.game.biomes import EVILS, Biome, biome_tables
from terravane.game.units import Layout, percent
from terravane.game.versions import Era
from terravane.notices import Notice, note, warning
from terravane.words import capitalised, counted, listed
from terravane.world.area import Box
from terravane.world.records import Pylon, TownNpc

WORTH_TELLING = 0.01  # As a share of a biome.

_GONE_WITH_THEIR_GRASS = ("jungle", "mushroom biome")  # Infected snow and desert keep their biome.
_MOST_NAMED = 3


class BiomeLoss(NamedTuple):
    name: str
    tiles: int
    share: float  # Of its own, pure blocks.


class BuildTouched(NamedTuple):
    """Blocks that are painted or part of a house, and that lie together."""

    x: int
    y: int
    box: Box
    tiles: int


@dataclass(frozen=True)
class Consequences:
    layout: Layout
    homes_lost: tuple[TownNpc, ...] = ()  # So much evil is now near that their homes usually fail.
    pylons_stopped: tuple[Pylon, ...] = ()
    biomes: tuple[BiomeLoss, ...] = ()
    evil_in_jungle: int = 0  # Blocks of it that were added there. It spreads from them.
    aether_tiles: int = 0  # Changed in the Aether's cavern.
    shimmer_lost: int = 0
    wiped_out: tuple[Biome, ...] = ()  # They had blocks enough to count as a biome.
    builds: tuple[BuildTouched, ...] = ()  # Largest first.

    @property
    def summary(self) -> str:
        """A sentence for the headline; empty if nothing that matters is lost."""
        losses = []
        if homes := len(self.homes_lost):
            losses.append(f"{counted(homes, 'NPC loses', 'NPCs lose')} a home")
        if pylons := len(self.pylons_stopped):
            losses.append(f"{counted(pylons, 'pylon stops', 'pylons stop')} working")
        grave = [loss for loss in self._told_biomes if loss.name in _GONE_WITH_THEIR_GRASS]
        losses += [f"{percent(loss.share)} of the {loss.name} goes" for loss in grave]
        if self._jungle_is_entered:
            losses.append("evil gets into the jungle")
        if self.shimmer_lost:
            losses.append("the Aether loses shimmer")
        losses += [f"the last of the {biome.label} goes" for biome in self.wiped_out]
        return f"{capitalised(listed(losses))}." if losses else ""

    @property
    def notices(self) -> tuple[Notice, ...]:
        return *self._of_towns(), *self._of_biomes(), *self._of_the_aether(), *self._of_builds()

    def to_json(self) -> dict[str, Any]:
        return {
            "homes_lost": [npc.kind for npc in self.homes_lost],
            "pylons_stopped": [pylon.name for pylon in self.pylons_stopped],
            "biomes": [loss._asdict() for loss in self.biomes],
            "evil_in_jungle": self.evil_in_jungle,
            "aether_tiles": self.aether_tiles,
            "shimmer_lost": self.shimmer_lost,
            "wiped_out": self.wiped_out,
            "builds": [build._asdict() | {"box": build.box._asdict()} for build in self.builds],
        }

    @property
    def _told_biomes(self) -> list[BiomeLoss]:
        return [loss for loss in self.biomes if loss.share >= WORTH_TELLING]

    @property
    def _jungle_is_entered(self) -> bool:
        """Before 1.4.4 the V takes no jungle grass, but the spread then does."""
        already_told = any(loss.name == "jungle" for loss in self._told_biomes)
        needed = biome_tables(Era.V1_4_4).biome.threshold
        return self.evil_in_jungle >= min(needed[evil] for evil in EVILS) and not already_told

    def _of_towns(self) -> Iterator[Notice]:
        if self.homes_lost:
            first, names = self.homes_lost[0], listed(npc.kind for npc in self.homes_lost)
            lose = "each lose" if self.homes_lost[1:] else "loses"
            yield warning(
                f"With so much evil near, the {names} {lose} a home.",
                at=(first.home_x, first.home_y),
            )
        for pylon in self.pylons_stopped:
            yield warning(f"The {pylon.name} stops working.", at=(pylon.x, pylon.y))

    def _of_biomes(self) -> Iterator[Notice]:
        for name, tiles, share in self._told_biomes:
            blocks = f"{counted(tiles, 'block')} ({percent(share)})"
            if name in _GONE_WITH_THEIR_GRASS:
                yield warning(f"The {name} loses {blocks} of its grass.")
            else:
                yield note(f"Of the {name}, {blocks} are infected or gone.")
        if self._jungle_is_entered:
            blocks = counted(self.evil_in_jungle, "block")
            yield warning(f"{blocks} inside the jungle turn evil, and it will spread from there.")
        for biome in self.wiped_out:
            needs = "Souls of Night and its boss need an evil biome"
            if biome is Biome.HALLOW:
                needs = "Souls of Light and the Hallow Pylon need the Hallow"
            yield warning(f"{needs}, and no {biome.label} is left.")

    def _of_the_aether(self) -> Iterator[Notice]:
        if self.shimmer_lost:
            shimmer = counted(self.shimmer_lost, "tile")
            yield warning(f"The Aether loses {shimmer} of shimmer, which does not come back.")
        elif self.aether_tiles:
            tiles = counted(self.aether_tiles, "tile")
            yield note(f"This changes {tiles} in the Aether, but none of its shimmer.")

    def _of_builds(self) -> Iterator[Notice]:
        if self.builds:
            blocks = counted(sum(build.tiles for build in self.builds), "block")
            spots = [f"{self.layout.compass(b.x)}, {self.layout.depth(b.y)}" for b in self.builds]
            others = len(spots[_MOST_NAMED:])
            where = "; ".join(spots[:_MOST_NAMED]) + f"; and {others:,} more" * bool(others)
            yield warning(
                f"This changes {blocks}, painted or part of a house, at {where}.",
                at=self.builds[0][:2],
            )
