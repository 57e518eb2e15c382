"""A spraying route for a world or an area."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from terravane.areas.parsing import Areas, parse_area, parse_areas
from terravane.biomes.towns import HomesAndPylons
from terravane.cores import beside
from terravane.defence.spraying.cover import Cover
from terravane.defence.spraying.ground import BLOCK, Underground
from terravane.defence.spraying.losses import Losses, losses_of
from terravane.defence.spraying.passes import Aim, SprayPass, Sweep
from terravane.defence.spraying.shafts import Chooser, Harm, Shaft, shafts_of
from terravane.defence.spraying.steps import SprayStep, make_steps
from terravane.defence.spraying.sweeps import add_sweeps
from terravane.defence.spraying.targets import (
    TileList,
    chosen,
    infected_cells,
    is_chosen,
    wanted_strips,
)
from terravane.defence.spraying.ways_in import FARTHEST, WayIn, ways_in
from terravane.game.biomes import Biome, Region, biomes_named
from terravane.game.ids import Block
from terravane.game.pickaxes import Pickaxe
from terravane.game.sprayers import CLENTAMINATOR, SILVER_PER_SOLUTION, TERRAFORMER, Sprayer
from terravane.game.units import SILVER_PER_GOLD
from terravane.game.versions import GameVersion
from terravane.world.area import Area, Box, dilate
from terravane.world.clusters import clusters
from terravane.world.world import World

# The prices of spraying one block that should stay.
_MUSHROOM_GRASS = BLOCK / 4
_PLANTED_MUSHROOM_GRASS = 2 * BLOCK  # Above ground it is a player's, and the Truffle's home.
_OTHER_BIOME = BLOCK / 64

_MOST_TRIES = 4
_A_FEW = 3
_ROUND_A_DEAD_END = 8
_ONE_SPOT = 24


class Leftover(NamedTuple):
    """Infected blocks that no shaft can be sure of."""

    x: int
    y: int
    box: Box
    blocks: int
    biomes: tuple[Biome, ...]
    near_kept: bool  # If not, then builds, the Dungeon or the world's edge are in the way.

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {"box": self.box._asdict()}


@dataclass(frozen=True, eq=False, kw_only=True)
class SprayPlan:
    world: World
    game: GameVersion
    sprayer: Sprayer
    biomes: tuple[Biome, ...]
    area: Area | None = field(repr=False)
    kept: tuple[Area, ...] = field(repr=False)
    infected: int  # The blocks that it is to clean, as the world is now.
    staying: int  # Those that it is not to, and does not.
    steps: tuple[SprayStep, ...] = field(repr=False)  # Most urgent first.
    leftovers: tuple[Leftover, ...] = field(repr=False)  # Largest first.
    losses: Losses = field(repr=False)

    @cached_property
    def passes(self) -> tuple[SprayPass, ...]:
        return tuple(one for step in self.steps for one in step.passes)

    @cached_property
    def sweeps(self) -> tuple[Sweep, ...]:
        return tuple(one for step in self.steps for one in step.sweeps)

    @property
    def shafts(self) -> int:
        """The steps that need digging."""
        return sum(step.dig > 0 for step in self.steps)

    @property
    def dig(self) -> int:
        return sum(step.dig for step in self.steps)

    @property
    def solution(self) -> int:
        return sum(step.solution for step in self.steps)

    @property
    def gold(self) -> int:
        """At the Steampunker's usual price, rounded up."""
        return math.ceil(self.solution * SILVER_PER_SOLUTION / SILVER_PER_GOLD)

    @property
    def pickaxe(self) -> Pickaxe | None:
        """None if any will do."""
        return max(filter(None, (step.pickaxe for step in self.steps)), default=None)

    @property
    def swept(self) -> Area:
        """All that the passes and sweeps convert, with a true aim."""
        return _swept(self.world, self.steps)

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.world.name,
            "game": str(self.game),
            "sprayer": self.sprayer.name,
            "biomes": self.biomes,
            "area": self.area and self.area.name,
            "kept": [area.name for area in self.kept],
            "infected": self.infected,
            "staying": self.staying,
            "shafts": self.shafts,
            "dig": self.dig,
            "solution": self.solution,
            "gold": self.gold,
            "pickaxe": self.pickaxe and self.pickaxe._asdict(),
            "passes": [one._asdict() for one in self.passes],
            "sweeps": [one._asdict() for one in self.sweeps],
            "steps": [step.to_json() for step in self.steps],
            "leftovers": [leftover.to_json() for leftover in self.leftovers],
            "consequences": self.losses.to_json(),
        }


def plan_spray(
    world: World,
    *,
    area: Areas | None = None,
    only: str | Iterable[str] = (),
    keep: Areas = (),
    terraformer: bool = False,
    game: str | GameVersion | None = None,
) -> SprayPlan:
    """Shafts and passes that clean everywhere or an `area`, of all infection or `only` some biomes.

    No shot touches `keep`, nor the ground that its homes and pylons depend on.
    """
    version, biomes = world.played_in(game), biomes_named(only)
    sprayer = TERRAFORMER if terraformer else CLENTAMINATOR
    where = None if area is None else parse_area(world, area)
    settled = HomesAndPylons(world, version)
    kept = tuple(map(settled.with_room_to_live, parse_areas(world, keep)))
    # Mushrooms are kept for their own sake. The infection among them is to be cleaned by hand.
    kept_infected = [each for each in kept if each.name != Region.MUSHROOM]

    infection = {biome: infected_cells(world, biome) for biome in Biome}
    targets = {biome: chosen(infection[biome], where, kept_infected) for biome in biomes}
    infected = sum(len(cells.xs) for cells in targets.values())
    mushrooms = TileList(*world.tiles.find(world.tiles.palette["block"] == Block.MUSHROOM_GRASS))
    steps: tuple[SprayStep, ...] = ()
    leftovers: list[Leftover] = []
    if infected:
        aim, columns = Aim(sprayer, world.width), np.zeros(world.width, np.bool_)
        for cells in targets.values():
            columns[cells.xs] = True
        survey = beside(lambda: Underground(world, dilate(columns, aim.reach + FARTHEST)))
        wanted, ground = wanted_strips(world, version, targets, where, kept), survey()
        spared = [cells for biome, cells in infection.items() if biome not in biomes]
        chooser = Chooser(ground, aim, _harms(world, mushrooms, spared), kept)
        cover = Cover(wanted, aim)
        shafts, ways = _route(chooser, cover)
        steps = tuple(make_steps(world, ground.shimmer, sprayer, shafts, ways, targets, mushrooms))
        leftovers = _leftovers(cover.left(world.tiles.box), targets, kept, aim.reach)

    swept = _swept(world, steps)
    left = {}
    for biome, cells in infection.items():
        # The player is sent to every target, by a shaft or by hand.
        others = cells.where(~is_chosen(cells, where, kept_infected)) if biome in biomes else cells
        left[biome] = int(np.count_nonzero(~swept.holds_each(*others)))
    had = {biome: len(cells.xs) for biome, cells in infection.items()}
    return SprayPlan(
        world=world,
        game=version,
        sprayer=sprayer,
        biomes=biomes,
        area=where,
        kept=kept,
        infected=infected,
        staying=sum(left.values()),
        steps=steps,
        leftovers=tuple(leftovers),
        losses=losses_of(world, version, settled, swept, mushrooms, had, left),
    )


def _harms(world: World, mushrooms: TileList, others: Sequence[TileList]) -> list[Harm]:
    planted = mushrooms.ys < world.layout.surface
    harms = [
        Harm(mushrooms.where(~planted), _MUSHROOM_GRASS),
        Harm(mushrooms.where(planted), _PLANTED_MUSHROOM_GRASS),
        *(Harm(cells, _OTHER_BIOME) for cells in others),
    ]
    return [harm for harm in harms if len(harm.cells.xs)]


def _route(chooser: Chooser, cover: Cover) -> tuple[list[Shaft], dict[int, WayIn]]:
    """A shaft that nothing leads to is given up, and its share offered to others."""
    ground, further = chooser.ground, False
    for tries in count(1):
        if is_hopeful := tries <= _MOST_TRIES:
            chooser.complete(cover)
        add_sweeps(chooser, cover, new_shafts=is_hopeful)
        shafts = shafts_of(cover.shots, ground)
        boxes = [shaft.box for shaft in shafts]
        ways = ways_in(ground, boxes, further)
        if len(ways) < len(shafts) and tries == 1:
            ground.look_further()
            ways = ways_in(ground, boxes)
        # For a few, other shafts are likely to be cheaper than a very long tunnel.
        if not further and len(shafts) - len(ways) > (_A_FEW if tries < _MOST_TRIES else 0):
            ways = ways_in(ground, boxes, further := True)
        if len(ways) == len(shafts):
            break
        dead_ends = [shaft for number, shaft in enumerate(shafts) if number not in ways]
        ground.forbid(
            (box.grown(_ROUND_A_DEAD_END) for box, _ in dead_ends),
            sparing=(box for way in ways.values() for box in way.boxes),
        )
        ground.forbid_the_enclosed()
        cover.remove(one for shaft in dead_ends for one in shaft.shots)
    return shafts, ways


def _leftovers(
    left: TileList, targets: Mapping[Biome, TileList], kept: Sequence[Area], reach: int
) -> list[Leftover]:
    if not len(left.xs):
        return []
    missed = [cells.where(Area.of_cells(*left).holds_each(*cells)) for cells in targets.values()]
    xs, ys = np.concatenate(missed, axis=1)
    of_biome = np.arange(len(missed)).repeat([len(cells.xs) for cells in missed])
    found = [
        Leftover(
            *middle,
            box,
            len(members),
            tuple(biome for n, biome in enumerate(targets) if n in of_biome[members]),
            any(area.within(box.grown(reach)).size for area in kept),
        )
        for members, box, middle in clusters(xs, ys, _ONE_SPOT)
    ]
    return sorted(found, key=lambda leftover: -leftover.blocks)


def _swept(world: World, steps: Iterable[SprayStep]) -> Area:
    return Area.union(area.within(world.tiles.box) for step in steps for area in step.swept)
