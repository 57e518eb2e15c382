"""Whether infection can ever get into an area, and where it would."""

from collections.abc import Iterable, Iterator
from functools import reduce

import numpy as np

from terravane.areas.parsing import Areas, parse_areas
from terravane.defence.leaks.crossings import LeakReason, explain, inner_side
from terravane.defence.leaks.report import Leak, LeakReport
from terravane.defence.reach import squares
from terravane.defence.reach.squares import Bits
from terravane.defence.reach.survey import Reached, Survey
from terravane.defence.reach.threat import Threat
from terravane.errors import InputError
from terravane.game.biomes import Biome
from terravane.game.versions import GameVersion
from terravane.world.area import Area, Box, Coordinates, Mask, dilate
from terravane.world.flood import regions
from terravane.world.world import World

# In squares of 4 x 4 tiles: what lies closer than twice this is one place.
_ONE_LEAK = 1
_ONE_STRETCH = 6
_FOLLOWED_BACK = 6

# In tiles from an area: where a barrier around it is looked for, first near by and then widely.
_NEAR, _FAR = 200, 600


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


def inspect(
    threat: Threat, world: World, areas: list[Area], *, find_yards: bool = True
) -> LeakReport:
    """`world` is the threat's, or an edit of its tiles.

    Without `find_yards`, a V counts as outside wherever it misses the areas themselves.
    """
    area = Area.union(areas)
    survey = threat.survey(world.tiles)
    guarded = survey.pack(area)
    nothing = np.zeros_like(guarded)
    biomes = [biome for biome in reversed(Biome) if threat.seeds(survey, biome).any()]
    purified = survey.any_source & guarded  # The barrier is judged as if the inside were.

    def from_outside(missed_by_the_v: Bits) -> tuple[dict[Biome, Bits], dict[Biome, Reached]]:
        seeds = {
            biome: survey.sources(biome) & ~guarded
            | threat.struck(survey, biome) & ~missed_by_the_v
            for biome in biomes
        }
        return seeds, {b: survey.reach(b, seeds[b], guarded, purified) for b in biomes}

    def all_of(reached: dict[Biome, Reached]) -> Bits:
        return _union([nothing, *(each.tiles for each in reached.values())])

    outer, reached = from_outside(guarded)
    by_any_way, inside, yards = reached, guarded, []
    if threat.landings and find_yards:
        # A V that lands between an area and its barrier is no flaw in that barrier.
        touched = _union([all_of(reached), *(threat.struck(survey, b) for b in threat.landings)])
        if yards := _walled_yards(threat, world, areas, touched):
            behind_barriers = _union([guarded, *map(survey.pack, yards)])
            outer, reached = from_outside(behind_barriers)
            inside = behind_barriers if (touched & guarded).any() else guarded

    infected = {biome: survey.sources(biome) & guarded for biome in biomes}
    struck = {biome: threat.struck(survey, biome) & inside for biome in biomes}
    leaks = _patches(survey, infected, LeakReason.INSIDE)
    holds_infection = bool(leaks)
    leaks += _patches(survey, struck, LeakReason.V)

    exposed = all_of(reached)
    entered = exposed & guarded
    entering = {biome: each for biome, each in reached.items() if (each.tiles & guarded).any()}
    # What lies inside seldom stops at the area's edge, and the rest of it is no flaw in a barrier.
    if holds_infection and entering and _yard(threat, world, area, entering, _NEAR):
        exposed[:] = 0
    elif entering:
        sources = _union(outer[biome] for biome in entering)
        inner, barrier = inner_side(survey, all_of(entering), sources, guarded)
        exposed &= ~squares.whole(inner)
        leaks += _crossings(threat, world, area, entering, outer, inner, barrier)

    return LeakReport(
        world=world,
        game=threat.rules.game,
        area=area,
        leaks=tuple(leaks),
        threats=tuple(biomes),
        chance_of_the_v=threat.chance_of_the_v([*areas, *yards]),
        _entered=entered,
        _exposed=exposed,
        _from_outside={biome: each.tiles for biome, each in reached.items()},
        _by_any_way={biome: each.tiles for biome, each in by_any_way.items()},
    )


def _walled_yards(threat: Threat, world: World, areas: list[Area], touched: Bits) -> list[Area]:
    """The yard of each area that has one, and whose ground is `touched` all the same."""
    yards = []
    for area in areas:
        ground = threat.homes_and_pylons.with_room_to_live(area)
        if (squares.unpack(touched, world.tiles.box, ground.box) & ground.mask).any():
            found = (_yard(threat, world, area, threat.landings, far) for far in (_NEAR, _FAR))
            if yard := next(filter(None, found), None):
                yards.append(yard)
    return yards


def _yard(
    threat: Threat, world: World, area: Area, biomes: Iterable[Biome], distance: int
) -> Area | None:
    """The ground that lies behind one barrier with the area, if nothing from so far can get in."""
    survey = threat.survey(world.tiles, area.box.grown(distance))
    guarded = survey.pack(area)
    outside = np.zeros_like(guarded)
    for biome in biomes:
        ways = survey.ways(biome)
        seeds = survey.rim & (ways.takeable | ways.creeps_lower | survey.any_source)
        outside |= survey.reach(biome, seeds, guarded, survey.any_source).tiles
        if not seeds.any() or (outside & guarded).any():
            return None
    lived_in = survey.pack(threat.homes_and_pylons.with_room_to_live(area)) & ~outside
    own = [survey.reach(b, lived_in & survey.ground, outside, survey.any_source) for b in biomes]
    joined = _union([lived_in, *(each.tiles & ~outside for each in own)])
    # A box, for the loose pieces among it, from which a vine may hang or sand may fall.
    box = Box.of_cells(*squares.cells_of(joined, survey.window))
    return Area(box, ~survey.unpack(outside, box))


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
