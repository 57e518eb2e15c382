"""The shafts that are worth digging before the V is known, and what each one buys."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

from terravane.biomes.towns import HomesAndPylons
from terravane.defence.preparing.exposure import ByDay, Exposure, Futures
from terravane.game.biomes import Biome
from terravane.game.digging import CLEAR_OF_SHIMMER
from terravane.game.ids import Block, Liquid, id_table, tile_set
from terravane.game.pickaxes import Pickaxe, pickaxe_needed
from terravane.hardmode.stripe import Side
from terravane.world.area import Box
from terravane.world.builds import looks_built
from terravane.world.places import Place
from terravane.world.tile import is_solid

WIDTH = 3
WORTH_DIGGING = 0.05  # The least by which a shaft must lower some place's chance.

_ABOVE_GROUND = 6  # Rows of lining, which keep thorns from growing over it.
_THORNS_REACH = 4
_SHALLOW = 40  # Rows.
_BELOW_THE_FAST_ROWS = 25
_LEEWAY = 40  # Columns by which a shaft may move outwards, to easier ground.
_LIQUID_COSTS = 20  # Blocks.
_BEST_PICKAXE = 65  # What can be counted on, and cuts evil stone. More would be the Dungeon.
_NEARLY_AS_GOOD = 0.9
# A shaft can wait for the V if it is seldom needed at all, and very seldom in the first days.
_OFTEN, _OFTEN_SOON = 0.3, 0.1
# In homes, of which a base has a few. The Hallow can be lived in.
_WORTH = {"spawn": 0.5, "pylon": 1.0, "base": 3.0, "jungle": 5.0}
_HALLOW_COSTS = 0.25


@dataclass(frozen=True)
class LinedShaft:
    """Dug out, and lined on the side away from what it guards."""

    box: Box  # From the top of its lining.
    side: Side  # Of the place.
    place: Place
    dig: int  # Blocks.
    pickaxe: Pickaxe | None  # None if any will do.
    liquids: tuple[Liquid, ...]  # That it runs into.

    @property
    def lining(self) -> Box:
        x = self.box.left if self.side is Side.LEFT else self.box.right - 1
        return self.box._replace(left=x, right=x + 1)


class Saving(NamedTuple):
    place: Place
    biome: Biome
    without: ByDay  # The chances of being hit, with only the earlier shafts dug.
    behind: ByDay

    @property
    def gain(self) -> float:
        return self.without[-1] - self.behind[-1]

    @property
    def worth(self) -> float:
        """The loss that it prevents on average, in homes."""
        homes = len(self.place.npcs) or _WORTH[self.place.kind]
        return self.gain * homes * (_HALLOW_COSTS if self.biome is Biome.HALLOW else 1)


class ShaftStep(NamedTuple):
    shaft: LinedShaft
    savings: tuple[Saving, ...]  # The greatest first.

    @property
    def worth(self) -> float:
        return sum(saving.worth for saving in self.savings)

    @property
    def can_wait(self) -> bool:
        """Whether it is better left until the V is known."""
        return all(
            saving.gain < _OFTEN and saving.without[1] - saving.behind[1] < _OFTEN_SOON
            for saving in self.savings
        )

    def to_json(self) -> dict[str, Any]:
        shaft = self.shaft
        return {
            "box": shaft.box._asdict(),
            "lining": shaft.lining._asdict(),
            "dig": shaft.dig,
            "place": shaft.lining.height,
            "pickaxe": shaft.pickaxe and shaft.pickaxe._asdict(),
            "liquids": [liquid.name.lower() for liquid in shaft.liquids],
            "can_wait": self.can_wait,
            "worth": round(self.worth, 3),
            "saves": [
                place.facts | {"biome": biome, "from": round(a[-1], 3), "to": round(b[-1], 3)}
                for place, biome, a, b in self.savings
            ],
        }


def best_shafts(
    futures: Futures, exposures: Sequence[Exposure], settled: HomesAndPylons
) -> Iterator[ShaftStep]:
    """The one that saves the most, then the one that saves the most beside that, and so on."""
    exposed = [
        each
        for each in exposures
        if each.place.kind in (*_WORTH, "town")
        and each.chances[-1] - each.chances[0] >= WORTH_DIGGING
    ]
    siting = _Siting(futures)
    choices = [
        depths
        for place, box in _grounds(futures, exposed, settled)
        for side in Side
        if (depths := siting.beside(place, box, side))
    ]
    chances = cache(Exposure.chances_behind)
    dug: tuple[Box, ...] = ()

    def judged(shaft: LinedShaft) -> ShaftStep:
        barrier = shaft.box._replace(top=0)
        savings = (
            Saving(each.place, each.biome, chances(each, dug), chances(each, (*dug, barrier)))
            for each in exposed
            if each.is_helped_by(barrier)
        )
        told = [saving for saving in savings if saving.gain >= WORTH_DIGGING]
        return ShaftStep(shaft, tuple(sorted(told, key=lambda saving: -saving.worth)))

    while steps := [(step, each) for each in choices if (step := judged(each[0])).savings]:
        best, depths = max(steps, key=lambda pair: pair[0].worth)
        for shallower in map(judged, depths[1:]):
            best = shallower if shallower.worth >= _NEARLY_AS_GOOD * best.worth else best
        yield best
        choices = [each for _, each in steps if each is not depths]
        dug += (best.shaft.box._replace(top=0),)


def _grounds(
    futures: Futures, exposed: Sequence[Exposure], settled: HomesAndPylons
) -> list[tuple[Place, Box]]:
    """What shafts go either side of: places that lie together, with the room that they need."""
    fast = futures.world.tiles.box._replace(bottom=futures.approaches.fast_rows)
    grounds: list[tuple[Place, Box]] = []
    for place, exposure in {each.place: each for each in exposed}.items():
        if not (high_up := exposure.blocks_in(fast)).size:
            continue  # Further down it moves so slowly that digging can always wait.
        if place.kind == "jungle":
            grounds.append((place, Box.of_cells(*high_up.cells)))
            continue
        box = settled.with_room_to_live(high_up).box
        near = [(p, b) for p, b in grounds if b.overlaps(box) and p.kind != "jungle"]
        grounds = [each for each in grounds if each not in near]
        named = max((*(p for p, _ in near), place), key=lambda p: (p.kind == "base", len(p.npcs)))
        grounds.append((named, Box.enclosing([box, *(b for _, b in near)])))
    return grounds


class _Siting:
    def __init__(self, futures: Futures) -> None:
        self._tiles, self._ground = futures.world.tiles, futures.forecast.ground
        self._deep = futures.approaches.fast_rows + _BELOW_THE_FAST_ROWS
        palette = self._tiles.palette
        too_hard = [id_ for id_, needed in pickaxe_needed().items() if needed.power > _BEST_PICKAXE]
        fixed = id_table([*too_hard, *tile_set("containers"), Block.DEMON_ALTAR, Block.HIVE])
        self._forbidden = looks_built(palette) | (fixed | Block.foreign)[palette["block"]]
        self._solid, self._wet = is_solid(palette), palette["liquid_amount"] > 0

    def beside(self, place: Place, box: Box, side: Side) -> list[LinedShaft]:
        """A deep shaft on one side of a box, and a shallow one in the same place if it can be."""
        first = box.left - WIDTH if side is Side.LEFT else box.right
        sites = (self._site(first - side.lean * step) for step in range(_LEEWAY))
        costs = {site: cost for site in sites if site and (cost := self._cost(site)) is not None}
        if not costs:
            return []
        deep = min(costs, key=lambda site: costs[site])
        shallow = deep._replace(bottom=int(self._ground[deep.left : deep.right].max()) + _SHALLOW)
        boxes = [deep, shallow] if shallow.bottom < deep.bottom else [deep]
        return [self._shaft(each, side, place) for each in boxes]

    def _site(self, left: int) -> Box | None:
        box = Box(left, 0, left + WIDTH, self._deep)
        if box.grown(_THORNS_REACH).within(self._tiles.box).width < WIDTH + 2 * _THORNS_REACH:
            return None
        top = int(self._ground[left - _THORNS_REACH : box.right + _THORNS_REACH].min())
        box = box._replace(top=top - _ABOVE_GROUND).within(self._tiles.box)
        return None if box.is_empty else box

    def _cost(self, site: Box) -> int | None:
        tiles = self._tiles
        shimmer = tiles.palette["liquid"] == Liquid.SHIMMER
        if tiles.look_up(self._forbidden, site.grown(1)).any():
            return None
        if tiles.look_up(shimmer, site.grown(CLEAR_OF_SHIMMER)).any():
            return None
        wet = tiles.look_up(self._wet, site.grown(1)).sum()
        return int(tiles.look_up(self._solid, site).sum() + site.height + _LIQUID_COSTS * wet)

    def _shaft(self, box: Box, side: Side, place: Place) -> LinedShaft:
        tiles = self._tiles
        dug = tiles.at_each(*tiles.find(self._solid, box))["block"].tolist()
        pickaxe = max(filter(None, map(pickaxe_needed().get, dug)), default=None)
        liquids = tiles.at_each(*tiles.find(self._wet, box.grown(1)))["liquid"].tolist()
        return LinedShaft(
            box, side, place, len(dug), pickaxe, tuple(map(Liquid, sorted({*liquids})))
        )
