"""The shafts as a checklist: their order, their digging, and what lies on the way."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from terravane.defence.spraying.passes import SprayPass, runs
from terravane.defence.spraying.shafts import Shaft
from terravane.defence.spraying.targets import TileList
from terravane.defence.spraying.ways_in import WayIn
from terravane.game.biomes import Biome
from terravane.game.digging import CLEAR_OF_SHIMMER
from terravane.game.ids import Liquid, id_table, tile_set
from terravane.game.pickaxes import Pickaxe, pickaxe_needed
from terravane.game.sprayers import Sprayer
from terravane.world.area import Box, Mask
from terravane.world.builds import looks_built
from terravane.world.places import places, region
from terravane.world.tile import is_solid
from terravane.world.world import World

_NEAR_A_BUILD = 6
_NEAR_SHIMMER = 3 * CLEAR_OF_SHIMMER
_ONE_HAZARD = 40  # Tiles between two that are told as one.
_HALLOW_CAN_WAIT = 1000  # It counts as this much further off: it costs no home and no jungle.
_SAMPLING = 32
_CALLED = {"spawn": "the spawn", "town": "{}", "pylon": "the {}"}


class Hazard(NamedTuple):
    kind: str  # "water", "lava", "honey", "sand", "build" or "shimmer"
    box: Box  # The stretch of the shaft or tunnel.


class Danger(NamedTuple):
    """The infection that a step cleans, and what it is nearest to."""

    biome: Biome
    place: str
    distance: int  # In tiles.

    @property
    def rank(self) -> int:
        """Lower comes first."""
        return self.distance + _HALLOW_CAN_WAIT * (self.biome is Biome.HALLOW)


@dataclass(frozen=True)
class SprayStep:
    """One shaft: the way to it, its digging, and its passes."""

    shaft: Box
    passes: tuple[SprayPass, ...]
    tunnel: Box | None  # None if the shaft starts in the open air.
    start: Box | None  # The way up or down to the tunnel.
    from_step: int | None  # Whose shaft that lengthens, counting from 1. None from the open air.
    dig: int  # Blocks, the way to it included.
    solution: int
    hardest: int | None  # The id of the block that needs the best pickaxe.
    hazards: tuple[Hazard, ...]
    threats: tuple[Danger, ...]  # One for each biome that is there already, the most urgent first.
    mushroom_grass: int  # Blocks of it that turn into jungle grass.
    mushrooms: Box | None

    @property
    def boxes(self) -> list[Box]:
        """All that must be open, in the order of digging."""
        return [box for box in (self.start, self.tunnel, self.shaft) if box]

    @property
    def box(self) -> Box:
        return Box.enclosing(self.boxes)

    @property
    def biomes(self) -> tuple[Biome, ...]:
        return tuple(threat.biome for threat in self.threats)

    @property
    def pickaxe(self) -> Pickaxe | None:
        """None if any will do."""
        return None if self.hardest is None else pickaxe_needed()[self.hardest]

    def to_json(self) -> dict[str, Any]:
        names = "box", "shaft", "tunnel", "start", "mushrooms"
        return {
            **{name: (box := getattr(self, name)) and box._asdict() for name in names},
            "from_step": self.from_step,
            "dig": self.dig,
            "solution": self.solution,
            "pickaxe": self.pickaxe and self.pickaxe._asdict(),
            "passes": [one._asdict() for one in self.passes],
            "hazards": [{"kind": kind, "box": box._asdict()} for kind, box in self.hazards],
            "threats": [threat._asdict() for threat in self.threats],
            "mushroom_grass": self.mushroom_grass,
        }


def make_steps(
    world: World,
    sprayer: Sprayer,
    shafts: Sequence[Shaft],
    ways: Mapping[int, WayIn],
    infection: Mapping[Biome, TileList],
    mushrooms: TileList,
) -> Iterator[SprayStep]:
    swaths = [[one.swath(sprayer) for one in shaft.passes] for shaft in shafts]
    stakes = _Stakes(world)
    threats = [stakes.threats(boxes, infection) for boxes in swaths]
    order = _order(swaths, threats, ways)
    site = _Site(world)
    for number in order:
        way, passes = ways[number], shafts[number].passes
        dug = site.dig(way.boxes)
        hit = _held(swaths[number], mushrooms)
        grass, mushrooms = mushrooms.where(hit), mushrooms.where(~hit)
        hard = (block for block in sorted(dug) if block in pickaxe_needed())
        yield SprayStep(
            way.shaft,
            passes,
            way.tunnel,
            way.start,
            from_step=None if way.parent is None else order.index(way.parent) + 1,
            dig=dug.total(),
            solution=sum(one.solution(sprayer) for one in passes),
            hardest=max(hard, key=pickaxe_needed().__getitem__, default=None),
            hazards=tuple(site.hazards(way)),
            threats=threats[number],
            mushroom_grass=len(grass.xs),
            mushrooms=Box.of_cells(*grass) if len(grass.xs) else None,
        )


def _held(boxes: Sequence[Box], cells: TileList) -> Mask:
    held: Mask = np.any([box.holds_each(*cells) for box in boxes], axis=0)
    return held


class _Stakes:
    """What the player stands to lose."""

    def __init__(self, world: World) -> None:
        spots = [
            (_CALLED[place.kind].format(place.name), place.x, place.y)
            for place in places(world)
            if place.kind in _CALLED
        ]
        self._settled = len(spots)
        jungle = region(world, "jungle")
        middles = jungle.mask[_SAMPLING // 2 :: _SAMPLING, _SAMPLING // 2 :: _SAMPLING]
        corner = np.array(jungle.box[:2]) + _SAMPLING // 2
        spots += [("the jungle", x, y) for x, y in _SAMPLING * np.argwhere(middles) + corner]
        self._names = [name for name, _, _ in spots]
        self._spots = np.array([spot for _, *spot in spots], np.int32).reshape(-1, 2)

    def threats(
        self, swaths: Sequence[Box], infection: Mapping[Biome, TileList]
    ) -> tuple[Danger, ...]:
        whole, threats = Box.enclosing(swaths), []
        for biome, (xs, ys) in infection.items():
            columns = slice(*xs.searchsorted(np.array([whole.left, whole.right], xs.dtype)))
            cells = TileList(xs[columns], ys[columns])
            xs, ys = cells.where(_held(swaths, cells))
            spots = self._spots[: self._settled if biome is Biome.HALLOW else None]
            if len(xs) and len(spots):
                step = len(xs) // 32 + 1  # A few are enough to find the nearest spot.
                apart = _squared_distances(xs[::step], ys[::step], spots[:, :1], spots[:, 1:])
                nearest = int(apart.min(axis=1).argmin())
                distance = int(_squared_distances(xs, ys, *spots[nearest]).min() ** 0.5)
                if nearest >= self._settled:
                    distance = max(distance - _SAMPLING // 2, 0)
                threats.append(Danger(biome, self._names[nearest], distance))
        return tuple(sorted(threats, key=lambda threat: threat.rank))


def _squared_distances(xs: Any, ys: Any, to_xs: Any, to_ys: Any) -> Any:
    return np.square(xs - to_xs, dtype=np.int64) + np.square(ys - to_ys, dtype=np.int64)


def _order(
    swaths: Sequence[Sequence[Box]], threats: Sequence[Sequence[Danger]], ways: Mapping[int, WayIn]
) -> list[int]:
    """The most urgent patch first, and all of it: what is left would take back what is cleaned."""
    boxes = [Box.enclosing(each) for each in swaths]
    waiting = sorted(range(len(boxes)), key=lambda n: threats[n][0].rank if threats[n] else np.inf)
    order: list[int] = []
    touched: set[int] = set()

    def take(number: int) -> None:
        if number in waiting:
            waiting.remove(number)
            if (parent := ways[number].parent) is not None:
                take(parent)
            order.append(number)
            touched.update(other for other in waiting if boxes[other].overlaps(boxes[number]))

    def is_evil(number: int) -> bool:
        return any(threat.biome is not Biome.HALLOW for threat in threats[number])

    while waiting:
        pressing = [number for number in waiting if is_evil(number)] or waiting
        ahead_of_it = [number for number in waiting if not threats[number]]
        beside = (number for number in ahead_of_it + pressing if number in touched)
        take(next(beside, pressing[0]))
    return order


class _Site:
    """The world as the steps dig through it."""

    def __init__(self, world: World) -> None:
        self._tiles = world.tiles
        palette = world.tiles.palette
        self._solid = is_solid(palette)
        self._dug: list[Box] = []
        self._falls = id_table(tile_set("falling"))[palette["block"]]
        liquid = np.where(self._solid, Liquid.NONE, palette["liquid"])
        self._near = [
            ("lava", liquid == Liquid.LAVA, 1),
            ("water", liquid == Liquid.WATER, 1),
            ("honey", liquid == Liquid.HONEY, 1),
            ("build", looks_built(palette), _NEAR_A_BUILD),
            ("shimmer", liquid == Liquid.SHIMMER, _NEAR_SHIMMER),
        ]

    def dig(self, boxes: Sequence[Box]) -> Counter[int]:
        """The blocks in these boxes that no earlier one took."""
        tiles = self._tiles
        blocks: Counter[int] = Counter()
        for box in boxes:
            solid = tiles.look_up(self._solid, box)
            for done in filter(box.overlaps, self._dug):
                solid[done.within(box).slices_in(box)] = False
            blocks.update(tiles.palette["block"][tiles.grid[box.slices][solid]].tolist())
            self._dug.append(box)
        return blocks

    def hazards(self, way: WayIn) -> Iterator[Hazard]:
        for box in way.boxes:
            for kind, wanted, margin in self._near:
                yield from self._along(box, kind, wanted, box.grown(margin))
            if box is way.tunnel:
                ceiling = box._replace(top=box.top - 1, bottom=box.top)
                yield from self._along(box, "sand", self._falls, ceiling)

    def _along(self, box: Box, kind: str, wanted: Mask, around: Box) -> Iterator[Hazard]:
        """The stretches of a shaft or tunnel that have such tiles round them."""
        around = around.within(self._tiles.box)
        found = self._tiles.look_up(wanted, around)
        if not found.any():
            return
        upright = box.width < box.height
        first, last = (box.top, box.bottom - 1) if upright else (box.left, box.right - 1)
        for run in runs(found.max(axis=0 if upright else 1), _ONE_HAZARD):
            ends = np.add(run, (0, -1)) + (around.top if upright else around.left)
            start, end = ends.clip(first, last).tolist()
            if upright:
                yield Hazard(kind, box._replace(top=start, bottom=end + 1))
            else:
                yield Hazard(kind, box._replace(left=start, right=end + 1))
