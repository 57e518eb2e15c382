"""The shafts as a checklist: their order, their digging, and what lies on the way."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.defence.spraying.passes import SprayPass, Sweep, runs
from terravane.defence.spraying.shafts import Shaft
from terravane.defence.spraying.targets import TileList
from terravane.defence.spraying.ways_in import WayIn
from terravane.game.biomes import Biome
from terravane.game.digging import CLEAR_OF_SHIMMER
from terravane.game.ids import Liquid, id_table, tile_set
from terravane.game.pickaxes import Pickaxe, pickaxe_needed
from terravane.game.sprayers import Sprayer
from terravane.world.area import Area, Box, Mask
from terravane.world.builds import looks_built
from terravane.world.places import coarse_region, places
from terravane.world.tile import is_solid
from terravane.world.world import World

_NEAR_A_BUILD = 6
_NEAR_SHIMMER = 3 * CLEAR_OF_SHIMMER
_NEAR = {"lava": 1, "water": 1, "honey": 1, "build": _NEAR_A_BUILD, "shimmer": _NEAR_SHIMMER}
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
    """One shaft: the way to it, its digging, and its spraying."""

    shaft: Box
    passes: tuple[SprayPass, ...]
    sweeps: tuple[Sweep, ...]
    swept: tuple[Area, ...] = field(repr=False, compare=False)  # By all of those, with a true aim.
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
            "sweeps": [one._asdict() for one in self.sweeps],
            "hazards": [{"kind": kind, "box": box._asdict()} for kind, box in self.hazards],
            "threats": [threat._asdict() for threat in self.threats],
            "mushroom_grass": self.mushroom_grass,
        }


def make_steps(
    world: World,
    shimmer: TileList,
    sprayer: Sprayer,
    shafts: Sequence[Shaft],
    ways: Mapping[int, WayIn],
    infection: Mapping[Biome, TileList],
    mushrooms: TileList,
) -> Iterator[SprayStep]:
    swept = [tuple(one.swept(sprayer) for one in shaft.shots) for shaft in shafts]
    wholes = [Box.enclosing(area.box for area in areas) for areas in swept]
    stakes = _Stakes(world)
    threats = [stakes.threats(*each, infection) for each in zip(swept, wholes, strict=True)]
    places = {number: place for place, number in enumerate(_order(wholes, threats, ways), 1)}
    site, standing = _Site(world, shimmer), np.ones(len(mushrooms.xs), np.bool_)
    for number in places:
        way, shots = ways[number], shafts[number].shots
        dug = site.dig(way.boxes)
        columns = mushrooms.columns_of(wholes[number])
        near = mushrooms.where(columns)
        hit = _held(swept[number], near) & standing[columns]
        standing[columns] &= ~hit
        grass = near.where(hit)
        hard = (block for block in sorted(dug) if block in pickaxe_needed())
        yield SprayStep(
            way.shaft,
            tuple(one for one in shots if isinstance(one, SprayPass)),
            tuple(one for one in shots if isinstance(one, Sweep)),
            swept[number],
            way.tunnel,
            way.start,
            from_step=None if way.parent is None else places[way.parent],
            dig=dug.total(),
            solution=sum(one.solution(sprayer) for one in shots),
            hardest=max(hard, key=pickaxe_needed().__getitem__, default=None),
            hazards=tuple(site.hazards(way)),
            threats=threats[number],
            mushroom_grass=len(grass.xs),
            mushrooms=Box.of_cells(*grass) if len(grass.xs) else None,
        )


def _held(areas: Sequence[Area], cells: TileList) -> Mask:
    held = np.zeros(len(cells.xs), np.bool_)
    for area in areas if len(held) else ():
        held |= area.holds_each(*cells)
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
        jungle = coarse_region(world, "jungle")
        middles = jungle.sampled(_SAMPLING)
        corner = np.array(jungle.box[:2]) + _SAMPLING // 2
        spots += [("the jungle", x, y) for x, y in _SAMPLING * np.argwhere(middles) + corner]
        self._names = [name for name, _, _ in spots]
        self._spots = np.array([spot for _, *spot in spots], np.int32).reshape(-1, 2)

    def threats(
        self, swept: Sequence[Area], whole: Box, infection: Mapping[Biome, TileList]
    ) -> tuple[Danger, ...]:
        threats = []
        for biome, cells in infection.items():
            cells = cells.where(cells.columns_of(whole))
            xs, ys = cells.where(_held(swept, cells))
            spots = self._spots[: self._settled if biome is Biome.HALLOW else None]
            if len(xs) and len(spots):
                step = len(xs) // 32 + 1  # A few are enough to find the nearest spot.
                nearest = _nearest(spots, TileList(xs[::step], ys[::step]))
                distance = int(_squared_distances(xs, ys, *spots[nearest]).min() ** 0.5)
                if nearest >= self._settled:
                    distance = max(distance - _SAMPLING // 2, 0)
                threats.append(Danger(biome, self._names[nearest], distance))
        return tuple(sorted(threats, key=lambda threat: threat.rank))


def _nearest(spots: NDArray[np.int32], cells: TileList) -> int:
    """Only those are measured that are as near to the cells' box as some spot is to one cell."""
    xs, ys = spots.T
    left, top, right, bottom = Box.of_cells(*cells)
    at_least = _squared_distances(xs, ys, xs.clip(left, right - 1), ys.clip(top, bottom - 1))
    first = at_least.argmin()
    near = np.flatnonzero(at_least <= _squared_distances(*cells, xs[first], ys[first]).min())
    apart = _squared_distances(*cells, xs[near, None], ys[near, None])
    return int(near[apart.min(axis=1).argmin()])


def _squared_distances(xs: Any, ys: Any, to_xs: Any, to_ys: Any) -> Any:
    return np.square(xs - to_xs, dtype=np.int64) + np.square(ys - to_ys, dtype=np.int64)


def _order(
    boxes: Sequence[Box], threats: Sequence[Sequence[Danger]], ways: Mapping[int, WayIn]
) -> list[int]:
    """The most urgent patch first, and all of it: what is left would take back what is cleaned."""
    left, top, right, bottom = np.array(boxes).reshape(-1, 4).T
    ranks = np.array([each[0].rank if each else np.inf for each in threats])
    is_evil = np.array([any(t.biome is not Biome.HALLOW for t in each) for each in threats], bool)
    waiting, touched = np.ones(len(boxes), np.bool_), np.zeros(len(boxes), np.bool_)
    order: list[int] = []
    while waiting.any():
        pressing = waiting & is_evil if (waiting & is_evil).any() else waiting
        choices = waiting & touched & np.isinf(ranks), pressing & touched, pressing
        among = np.flatnonzero(next(filter(np.any, choices)))
        number: int | None = int(among[ranks[among].argmin()])
        place = len(order)
        while number is not None and waiting[number]:  # It comes after those that lead to it.
            order.insert(place, number)
            waiting[number], box = False, boxes[number]
            touched |= (
                (left < box.right) & (box.left < right) & (top < box.bottom) & (box.top < bottom)
            )
            number = ways[number].parent
    return order


class _Site:
    """The world as the steps dig through it."""

    def __init__(self, world: World, shimmer: TileList) -> None:
        self._tiles, self._shimmer = world.tiles, shimmer
        palette = world.tiles.palette
        self._solid = is_solid(palette)
        self._dug: set[int] = set()
        liquid = np.where(self._solid, Liquid.NONE, palette["liquid"])
        hazards = {
            **{each.name.lower(): liquid == each for each in Liquid if each is not Liquid.NONE},
            "build": looks_built(palette),
            "sand": id_table(tile_set("falling"))[palette["block"]],
        }
        self._bits = {kind: 1 << bit for bit, kind in enumerate(hazards)}
        self._hazards = np.packbits([*hazards.values()], axis=0, bitorder="little")[0]

    def dig(self, boxes: Sequence[Box]) -> Counter[int]:
        """The blocks in these boxes that no earlier one took."""
        tiles = self._tiles
        cells: set[int] = set()
        for box in boxes:
            xs, ys = np.nonzero(tiles.look_up(self._solid, box))
            cells.update(((xs + box.left) * tiles.height + ys + box.top).tolist())
        cells = {cell for cell in cells if cell not in self._dug}
        self._dug |= cells
        return Counter(tiles.palette["block"][tiles.grid.take(list(cells))].tolist())

    def hazards(self, way: WayIn) -> Iterator[Hazard]:
        for box in way.boxes:
            columns = self._shimmer.columns_of(box.grown(_NEAR_SHIMMER))
            widest = _NEAR_SHIMMER if columns.start < columns.stop else _NEAR_A_BUILD
            seen = box.grown(widest).within(self._tiles.box)
            bits = self._tiles.look_up(self._hazards, seen)
            present = int(np.bitwise_or.reduce(bits, axis=None))
            zones = {kind: box.grown(margin) for kind, margin in _NEAR.items()}
            if box is way.tunnel:
                zones["sand"] = box._replace(top=box.top - 1, bottom=box.top)
            for kind, zone in zones.items():
                if bit := present & self._bits[kind]:
                    zone = zone.within(seen)
                    yield from self._along(box, kind, bits[zone.slices_in(seen)] & bit != 0, zone)

    @staticmethod
    def _along(box: Box, kind: str, found: Mask, around: Box) -> Iterator[Hazard]:
        """The stretches of a shaft or tunnel that have such tiles round them."""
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
