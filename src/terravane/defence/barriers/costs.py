"""What a barrier costs the player: the time and tools, and the ground that it gives up."""

import math
from typing import Any, NamedTuple

from terravane.areas.landmarks import find_landmark
from terravane.defence.barriers.barrier import Barrier
from terravane.defence.leaks.jungle import clean_grass
from terravane.defence.reach import squares
from terravane.edits.consequences import WORTH_TELLING
from terravane.game.digging import (
    BEST_BEFORE_HARDMODE,
    FUSE_SECONDS,
    SECONDS_TO_DIG,
    SECONDS_TO_PLACE,
    SILVER_PER_BOMB,
)
from terravane.game.pickaxes import PICKAXES, Pickaxe, pickaxe_needed
from terravane.words import listed, percent
from terravane.world.area import Area, Box
from terravane.world.places import places, region
from terravane.world.world import World

_WITH_MOVING_AND_FIGHTS = 2.5  # Times the bare work. A guess.
_ROUNDED_TO = 5  # Minutes.
_LANDMARKS = {"aether": "the Aether", "temple": "the Jungle Temple"}


class DigEffort(NamedTuple):
    pickaxe: Pickaxe | None  # The weakest that will do; None if any will.
    timed_with: str  # The pickaxe that `minutes` assumes.
    minutes: int
    bombs: int

    @property
    def silver(self) -> int:
        return SILVER_PER_BOMB * self.bombs

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"pickaxe": self.pickaxe and self.pickaxe._asdict()}


class GivenUp(NamedTuple):
    """What is shut in with the infection."""

    jungle: float  # As a share of its clean grass.
    landmarks: tuple[str, ...]

    @property
    def is_dear(self) -> bool:
        return self.jungle >= WORTH_TELLING or bool(self.landmarks)

    @property
    def in_words(self) -> str:
        jungle = [f"{percent(self.jungle)} of the jungle"] * (self.jungle >= WORTH_TELLING)
        return listed([*jungle, *self.landmarks])


def effort_of(world: World, barrier: Barrier) -> DigEffort:
    hard = (pickaxe_needed()[step.hardest] for step in barrier.steps if step.hardest is not None)
    pickaxe = max(hard, default=None)
    # Whoever has beaten the Wall of Flesh has been to the Underworld for its ore.
    power = max(pickaxe.power if pickaxe else 0, BEST_BEFORE_HARDMODE * world.hardmode)
    used = next(each for each in PICKAXES if each.power >= power and each.power in SECONDS_TO_DIG)
    bombs = sum(step.bombs for step in barrier.steps)
    seconds = FUSE_SECONDS * bombs or SECONDS_TO_DIG[used.power] * barrier.work.dug.total()
    seconds += SECONDS_TO_PLACE * barrier.work.placed
    minutes = _ROUNDED_TO * math.ceil(_WITH_MOVING_AND_FIGHTS * seconds / 60 / _ROUNDED_TO)
    return DigEffort(pickaxe, used.name, minutes, bombs)


def given_up(world: World, shut_in: Area) -> GivenUp:
    if shut_in.box.is_empty:
        return GivenUp(0.0, ())
    grass = clean_grass(world, region(world, "jungle"))
    lost = squares.count(grass & squares.pack(shut_in, world.tiles.box))
    spots = [(p.name if p.kind == "town" else f"the {p.name}", p.box) for p in places(world)]
    for key, name in _LANDMARKS.items():
        if landmark := find_landmark(world, key):
            spots.append((name, Box.around(*landmark.spot())))
    names = tuple(name for name, box in spots if shut_in.within(box).size)
    return GivenUp(lost / max(squares.count(grass), 1), names)
