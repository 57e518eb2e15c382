"""Whether infection can ever get into an area, and where it would."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, reduce

import numpy as np

from terravane.areas.parsing import Areas, parse_areas
from terravane.defence.leaks.crossings import LeakReason, explain, inner_side
from terravane.defence.reach import squares
from terravane.defence.reach.squares import Bits
from terravane.defence.reach.survey import Reached, Survey
from terravane.defence.reach.threat import Threat
from terravane.errors import InputError
from terravane.game.biomes import Biome, biome_tables
from terravane.game.versions import GameVersion
from terravane.world.area import Area, Box, Coordinates, Mask, dilate
from terravane.world.flood import regions
from terravane.world.places import housed_npcs
from terravane.world.world import World

# In squares of 4 x 4 tiles: what lies closer than twice this is one place.
_ONE_LEAK = 1
_ONE_STRETCH = 6
_FOLLOWED_BACK = 6

_FAR_OFF = 200  # Tiles.

_FIXES = {
    LeakReason.INSIDE: "Purify or dig out all that is on this side of the barrier.",
    LeakReason.V: "No barrier stops the V. Purify afterwards, or protect a place out of its way.",
    LeakReason.OPEN: "Dig or build a barrier three tiles wide.",
    LeakReason.BRIDGE: "Dig it out to a gap of three, or replace it with brick or wood.",
    LeakReason.SOIL: "Dig out the bare dirt or mud, or replace it with brick or wood.",
    LeakReason.GAP_OF_ONE: "Widen it to three tiles.",
    LeakReason.GAP_OF_TWO: "Widen it to three tiles.",
    LeakReason.MUD: "Replace the bare mud with brick or wood, or dig it back to a gap of three.",
    LeakReason.SAND: "Put brick or wood right under the sand, or dig the sand out.",
    LeakReason.PLANT: "Cover the grass under it with brick or wood, or make the gap four high.",
    LeakReason.VINE: "Line the ceiling with brick or wood, or make the gap 13 high.",
    LeakReason.THORN: "Line the infected side with brick or wood, to six tiles above the ground.",
    LeakReason.JUNGLE_THORN: "Line the jungle's side with brick or wood, or both if it is on both.",
}
_CAUSES = {
    LeakReason.INSIDE: "infected blocks are already inside",
    LeakReason.V: "the V may land inside",
    LeakReason.OPEN: "nothing stands in the way",
    LeakReason.BRIDGE: "blocks that can be infected bridge the barrier",
    LeakReason.SOIL: "grass will creep across on bare dirt or mud",
    LeakReason.GAP_OF_ONE: "a gap of one, and the spread reaches three",
    LeakReason.GAP_OF_TWO: "a gap of two, and the spread reaches three",
    LeakReason.MUD: "bare mud within reach will grow grass",
    LeakReason.SAND: "infected sand will fall across the gap",
    LeakReason.PLANT: "an infected plant will grow within reach of the other side",
    LeakReason.VINE: "an infected vine will hang within reach of the other side",
    LeakReason.THORN: "thorns will grow within reach of the other side",
    LeakReason.JUNGLE_THORN: "jungle thorns will grow into the gap, and can be infected",
}


@dataclass(frozen=True, eq=False)
class Leak:
    x: int
    y: int
    biomes: tuple[Biome, ...]  # Evil first.
    reason: LeakReason
    # The first tiles to be infected past the barrier. Brick in all of them stops this leak.
    tiles: Area = field(repr=False)

    @property
    def biome(self) -> Biome:
        return self.biomes[0]

    @property
    def box(self) -> Box:
        return self.tiles.box

    @property
    def cause(self) -> str:
        return _CAUSES[self.reason]

    @property
    def fix(self) -> str:
        return _FIXES[self.reason]

    @property
    def is_crossing(self) -> bool:
        """False where the infection starts inside."""
        return self.reason not in (LeakReason.INSIDE, LeakReason.V)


@dataclass(frozen=True, eq=False)
class LeakReport:
    """An area, judged by Hardmode's rules."""

    world: World
    game: GameVersion
    area: Area
    # What is inside first, then flaws in a barrier, then open ground, each from the west.
    leaks: tuple[Leak, ...]
    threats: tuple[Biome, ...]  # The biomes that the world has, or will get from its V.
    chance_of_the_v: float  # That it lands inside.
    _entered: Bits = field(repr=False)
    _reached: Bits = field(repr=False)

    @property
    def sealed(self) -> bool:
        return not self.leaks

    def needs_a_barrier(self, part: Area | None = None) -> bool:
        """Whether any infection outside the area can get into it, or into a part of it."""
        part = part or self.area
        return bool(
            (squares.unpack(self._entered, self.world.tiles.box, part.box) & part.mask).any()
        )

    def exposed(self, box: Box) -> Area:
        """The tiles of a box that infection from outside can get to, up to the barrier."""
        box = box.within(self.world.tiles.box)
        return Area(box, squares.unpack(self._reached, self.world.tiles.box, box))

    @cached_property
    def limits(self) -> tuple[str, ...]:
        """What can go wrong even behind a barrier that these rules call tight."""
        limits = []
        if self.world.mods:
            limits.append("This world has mods, and mods can add ways to spread of their own.")
        if biome_tables(self.game.era).special_spread.altars_infect:
            limits.append(
                "Before 1.4.4, smashing an altar can infect one stone block anywhere in the "
                "caverns, behind any barrier."
            )
        homes = [Box.around(npc.home_x, npc.home_y) for npc in housed_npcs(self.world)]
        reach = biome_tables(self.game.era).house.margin.left
        if self.sealed and any(
            self.area.within(home).mask.any() and self.exposed(home.grown(reach)).mask.any()
            for home in homes
        ):
            limits.append(
                f"Evil within {reach} tiles of a room can evict its NPC, and infection can come "
                'that close. A margin such as "towns+60" keeps it farther off.'
            )
        return tuple(limits)


def find_leaks(
    world: World, protect: Areas, *, game: str | GameVersion | None = None
) -> LeakReport:
    """Whether any tile of `protect` can ever be infected, if nobody digs or builds.

    It always judges by Hardmode's rules, with the spread switched on. Before Hardmode, infection is
    assumed wherever the V may land.
    """
    return inspect(Threat(world, world.played_in(game)), world, protected_areas(world, protect))


def protected_areas(world: World, protect: Areas) -> list[Area]:
    areas = [area for area in parse_areas(world, protect) if area.mask.any()]
    if not areas:
        raise InputError("The area has no tiles. Give one such as spawn, towns or jungle.")
    return areas


def inspect(threat: Threat, world: World, areas: list[Area]) -> LeakReport:
    """`world` is the threat's, or an edit of its tiles."""
    area = Area.union(areas)
    survey = threat.survey(world.tiles)
    guarded = survey.pack(area)
    seeds = {biome: threat.seeds(survey, biome) for biome in reversed(Biome)}
    seeds = {biome: bits for biome, bits in seeds.items() if bits.any()}

    infected = {biome: survey.sources(biome) & guarded for biome in seeds}
    struck = {biome: threat.struck(survey, biome) & guarded for biome in seeds}
    leaks = [
        *_patches(survey, infected, LeakReason.INSIDE),
        *_patches(survey, struck, LeakReason.V),
    ]

    # The barrier is judged as if the inside had been purified.
    purified = survey.any_source & guarded
    outer = {biome: bits & ~guarded for biome, bits in seeds.items()}
    reached = {biome: survey.reach(biome, outer[biome], guarded, purified) for biome in seeds}
    exposed = _union([np.zeros_like(guarded), *(each.tiles for each in reached.values())])
    entered = exposed & guarded
    entering = {biome: each for biome, each in reached.items() if (each.tiles & guarded).any()}
    # What lies inside seldom stops at the area's edge, and the rest of it is no flaw in a barrier.
    if leaks and entering and _is_walled_in(threat, world, area, entering):
        exposed[:] = 0
    elif entering:
        sources = _union(outer[biome] for biome in entering)
        ways_in = _union(each.tiles for each in entering.values())
        inside, barrier = inner_side(survey, ways_in, sources, guarded)
        exposed &= ~squares.whole(inside)
        leaks += _crossings(threat, world, area, entering, outer, inside, barrier)

    chance = threat.chance_of_the_v(areas)
    found = tuple(leaks), tuple(seeds), chance, entered
    return LeakReport(world, threat.rules.game, area, *found, exposed)


def _is_walled_in(threat: Threat, world: World, area: Area, biomes: Iterable[Biome]) -> bool:
    """Whether nothing can come to the area from far off."""
    survey = threat.survey(world.tiles, area.box.grown(_FAR_OFF))
    guarded = survey.pack(area)
    for biome in biomes:
        ways = survey.ways(biome)
        seeds = survey.rim & (ways.takeable | ways.creeps_lower | survey.any_source)
        reached = survey.reach(biome, seeds, guarded, survey.any_source).tiles
        if not seeds.any() or (reached & guarded).any():
            return False
    return True


def _crossings(
    threat: Threat,
    world: World,
    area: Area,
    reached: dict[Biome, Reached],
    seeds: dict[Biome, Bits],
    inside: Mask,
    barrier: Mask,
) -> list[Leak]:
    """Spreads each biome again over the last stretch, to see which tiles it takes first inside."""
    around = squares.extent(inside).grown(_FOLLOWED_BACK + 1)
    survey = threat.survey(world.tiles, squares.tiles_of(around))
    part = squares.covering(survey.window).slices
    stops, far = squares.whole(inside[part]), squares.whole(~dilate(inside[part], _FOLLOWED_BACK))
    guarded = survey.pack(area)
    purified = survey.any_source & guarded
    outer = {
        biome: survey.reach(biome, seeds[biome][part] | each.tiles[part] & far, stops, purified)
        for biome, each in reached.items()
    }
    entries = {biome: each.tiles & stops for biome, each in outer.items()}

    at_barrier = squares.whole(barrier[part])
    leaks = []
    for tiles, x, y, biomes in _groups(survey, entries, at_barrier, _ONE_LEAK):
        whole_way = Reached(*(bits[part] for bits in reached[biomes[0]]))
        ends = seeds[biomes[0]][part], guarded
        reason, x, y = explain(survey, whole_way, outer[biomes[0]].tiles & ~stops, ends, x, y)
        leaks.append(Leak(x, y, biomes, reason, tiles))
    for tiles, x, y, biomes in _groups(survey, entries, ~at_barrier, _ONE_STRETCH):
        leaks.append(Leak(x, y, biomes, LeakReason.OPEN, tiles))
    return leaks


def _patches(survey: Survey, found: dict[Biome, Bits], reason: LeakReason) -> list[Leak]:
    groups = _groups(survey, found, squares.ALL, _ONE_STRETCH) if found else ()
    return [Leak(x, y, biomes, reason, tiles) for tiles, x, y, biomes in groups]


def _groups(
    survey: Survey, found: dict[Biome, Bits], among: Bits | np.uint16, nearness: int
) -> Iterator[tuple[Area, int, int, tuple[Biome, ...]]]:
    """Tiles that lie close together, one of them near their middle, and the biomes among them."""
    bits = _union(found.values()) & among
    if not bits.any():
        return
    extent = squares.extent(bits > 0)
    occupied = bits[extent.slices] > 0
    for columns, rows in regions(dilate(occupied, nearness), diagonal=True):
        held = occupied[columns, rows]
        columns, rows = columns[held] + extent.left, rows[held] + extent.top
        xs, ys = squares.tiles_in(bits[columns, rows], columns, rows, survey.window)
        biomes = tuple(
            biome
            for biome, own in found.items()
            if (own[columns, rows] & bits[columns, rows]).any()
        )
        yield Area.of_cells(xs, ys), *_middle(xs, ys), biomes


def _middle(xs: Coordinates, ys: Coordinates) -> tuple[int, int]:
    nearest = (abs(xs - xs.mean()) + abs(ys - ys.mean())).argmin()
    return int(xs[nearest]), int(ys[nearest])


def _union(sets: Iterable[Bits]) -> Bits:
    return reduce(np.bitwise_or, sets)
