"""What an edit costs the player, and the words for it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from terravane.game.biomes import Biome
from terravane.game.units import Layout
from terravane.notices import Level, Notice, note, warning
from terravane.words import capitalised, counted, listed, percent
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


def who_loses_a_home(npcs: Sequence[TownNpc], most: int | None = None) -> str:
    """Such as "the Guide and Nurse each lose a home"."""
    names = listed((npc.kind for npc in npcs), most=most)
    return f"the {names} {'each lose' if npcs[1:] else 'loses'} a home"


def which_stop_working(pylons: Sequence[Pylon]) -> str:
    """Such as "the Forest Pylon stops working"."""
    names = listed(pylon.name for pylon in pylons)
    return f"the {names} {'stop' if pylons[1:] else 'stops'} working"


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
    evil_for_a_biome: int = 1  # Blocks, by the rules that the edit follows.

    @property
    def summary(self) -> str:
        """Sentences for the headline; empty if nothing that matters is lost."""
        towns, losses = [], []
        if self.homes_lost[_MOST_NAMED:]:
            towns.append(f"{len(self.homes_lost)} NPCs lose a home.")
        elif self.homes_lost:
            towns.append(f"{capitalised(who_loses_a_home(self.homes_lost))}.")
        if self.pylons_stopped:
            towns.append(f"{capitalised(which_stop_working(self.pylons_stopped))}.")
        grave = [loss for loss in self._told_biomes if loss.name in _GONE_WITH_THEIR_GRASS]
        losses += [f"{percent(loss.share)} of the {loss.name} goes" for loss in grave]
        if self._jungle_is_entered:
            losses.append("evil gets into the jungle")
        if self.shimmer_lost:
            losses.append("the Aether loses shimmer")
        if self.wiped_out:
            losses.append(f"the last of the {listed(b.label for b in self.wiped_out)} goes")
        return " ".join(towns + [f"{capitalised(listed(losses))}."] * bool(losses))

    @property
    def notices(self) -> tuple[Notice, ...]:
        towns = *self._of_homes(), *self._of_pylons()
        return *towns, *self._of_biomes(), *self._of_the_aether(), *self._of_builds()

    def after_summary(self, notices: Iterable[Notice]) -> Iterator[Notice]:
        """`notices` for one who has read the summary: what it told is no news, but a detail."""
        named = {*self._of_pylons(), *(() if self.homes_lost[_MOST_NAMED:] else self._of_homes())}
        told = {*self._of_homes(), *self._of_biomes(), *self._of_the_aether()}
        for notice in notices:
            if notice not in named:
                yield replace(notice, level=Level.NOTE) if notice in told else notice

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
        return self.evil_in_jungle >= self.evil_for_a_biome and not already_told

    def _of_homes(self) -> Iterator[Notice]:
        if self.homes_lost:
            first = self.homes_lost[0]
            yield warning(
                f"With so much evil near, {who_loses_a_home(self.homes_lost)}.",
                at=(first.home_x, first.home_y),
            )

    def _of_pylons(self) -> Iterator[Notice]:
        for pylon in self.pylons_stopped:
            yield warning(f"{capitalised(which_stop_working([pylon]))}.", at=(pylon.x, pylon.y))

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
        if evils := " or ".join(b.label for b in self.wiped_out if b is not Biome.HALLOW):
            needs = "Souls of Night and the evil's boss need an evil biome"
            yield warning(f"{needs}, and no {evils} is left.")
        if Biome.HALLOW in self.wiped_out:
            yield warning("Souls of Light and the Hallow Pylon need the Hallow, and none is left.")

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
            spots = [self.layout.readings(build.x, build.y) for build in self.builds]
            others = len(spots[_MOST_NAMED:])
            where = "; ".join(spots[:_MOST_NAMED]) + f"; and {others:,} more" * bool(others)
            yield warning(
                f"This changes {blocks}, painted or part of a house, at {where}.",
                at=self.builds[0][:2],
            )
