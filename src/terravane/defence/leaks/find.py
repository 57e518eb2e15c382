"""Whether infection can ever get into an area, and where it would."""

from collections.abc import Iterable
from itertools import chain

import numpy as np

from terravane.areas.parsing import Areas, parse_areas
from terravane.defence.leaks.crossings import LeakReason
from terravane.defence.leaks.cut import inner_side
from terravane.defence.leaks.findings import (
    Findings,
    crossings,
    patches,
    relied_on,
    tiles_by_biome,
    union,
)
from terravane.defence.leaks.jungle import clean_grass, is_jungle, judge_jungle
from terravane.defence.leaks.report import LeakReport
from terravane.defence.reach import squares
from terravane.defence.reach.closure import Reached
from terravane.defence.reach.squares import Bits
from terravane.defence.reach.survey import Survey
from terravane.defence.reach.threat import Threat
from terravane.errors import InputError
from terravane.game.biomes import Biome
from terravane.game.versions import GameVersion
from terravane.world.area import Area, Box
from terravane.world.world import World

# In tiles from an area: where a barrier around it is looked for, first near by and then widely.
_NEAR, _FAR = 200, 600


def find_leaks(
    world: World, protect: Areas, *, game: str | GameVersion | None = None
) -> LeakReport:
    """Whether any tile of `protect` can ever be infected, if nobody digs or builds.

    It always judges by Hardmode's rules, with the spread switched on. Before Hardmode, infection is
    assumed wherever the V may land. The jungle is judged by its clean grass, and against evil only.
    """
    return inspect(Threat(world, world.played_in(game)), world, protected_areas(world, protect))


def protected_areas(world: World, protect: Areas) -> list[Area]:
    areas = [area for area in parse_areas(world, protect) if area.mask.any()]
    if not areas:
        raise InputError("The area has no tiles. Give one such as spawn, towns or jungle.")
    return areas


def inspect(
    threat: Threat,
    world: World,
    areas: list[Area],
    *,
    find_yards: bool = True,
    locate: bool = True,
    only: tuple[Biome, ...] = tuple(Biome),
) -> LeakReport:
    """`world` is the threat's, or an edit of its tiles.

    Without `find_yards`, a V counts as outside wherever it misses the areas themselves. Without
    `locate`, the report tells what is reached, but not where a barrier is crossed.
    """
    survey = threat.survey(world.tiles)
    biomes = [b for b in reversed(Biome) if b in only and threat.seeds(survey, b).any()]
    jungles = [area for area in areas if is_jungle(area)]
    grass = clean_grass(world, Area.union(jungles)) if jungles else None
    world.tiles.fold(threat.world.tiles)  # What follows needs the room, and seldom the tiles.
    found = []
    if grass is not None:
        jungle = Area.union(jungles)
        found.append(judge_jungle(threat, world, survey, jungle, grass, biomes, locate))
    if others := [area for area in areas if not is_jungle(area)]:
        found.append(_judge(threat, world, survey, others, biomes, find_yards, locate))
    return LeakReport(
        world=world,
        game=threat.rules.game,
        area=Area.union(areas),
        leaks=tuple(leak for each in found for leak in each.leaks),
        threats=tuple(biomes),
        chance_of_the_v=max(each.chance_of_the_v for each in found),
        relies_on=tuple(dict.fromkeys(name for each in found for name in each.relies_on)),
        jungle_kept=found[0].jungle_kept,
        entered=union(each.entered for each in found),
        _exposed=found[-1].exposed,
        _from_outside=found[-1].from_outside,
        _by_any_way=found[-1].by_any_way,
    )


def plainly_open(threat: Threat, world: World, areas: list[Area]) -> bool:
    """Whether infection from near by gets into each. That spares a look at all of a large world."""
    around = Box.enclosing(area.box for area in areas).grown(_FAR).within(world.tiles.box)
    if 3 * around.width * around.height > world.width * world.height:
        return False
    survey = threat.survey(world.tiles, around)
    guarded, waiting = survey.pack(Area.union(areas)), areas
    for biome in Biome:
        if waiting and (seeds := threat.seeds(survey, biome) & ~guarded).any():
            reached = survey.reach(biome, seeds, guarded).tiles
            waiting = [area for area in waiting if not (reached & survey.pack(area)).any()]
    return not waiting


def _judge(
    threat: Threat,
    world: World,
    survey: Survey,
    areas: list[Area],
    biomes: list[Biome],
    find_yards: bool,
    locate: bool,
) -> Findings:
    """Of areas that no infection may touch."""
    area = Area.union(areas)
    guarded = union(map(survey.pack, areas))

    def outside(missed_by_the_v: Bits) -> dict[Biome, Bits]:
        return {
            biome: survey.sources(biome) & ~guarded
            | threat.struck(survey, biome) & ~missed_by_the_v
            for biome in biomes
        }

    def spread(seeds: dict[Biome, Bits]) -> dict[Biome, Reached]:
        """The barrier is judged as if the inside were purified."""
        return survey.reach_each(seeds, guarded, survey.any_source & guarded)

    def getting_in(reached: dict[Biome, Reached]) -> dict[Biome, Reached]:
        return {biome: each for biome, each in reached.items() if (each.tiles & guarded).any()}

    seeds = outside(guarded)
    reached = spread(seeds)
    by_any_way, inside, yards = tiles_by_biome(reached), guarded, []
    if threat.landings and find_yards:
        # A V that lands between an area and its barrier is no flaw in that barrier.
        struck = (threat.struck(survey, biome) for biome in threat.landings)
        touched = union(chain(by_any_way.values(), struck))
        if yards := _walled_yards(threat, world, areas, touched):
            behind_barriers = union([guarded, *map(survey.pack, yards)])
            inside = behind_barriers if (touched & guarded).any() else guarded
            seeds = outside(behind_barriers)
            reached = spread(seeds)
        del touched

    leaks = patches(survey, {b: survey.sources(b) & guarded for b in biomes}, LeakReason.INSIDE)
    holds_infection = bool(leaks)
    if threat.landings:
        leaks += patches(
            survey, {b: threat.struck(survey, b) & inside for b in biomes}, LeakReason.V
        )

    from_outside, entering = tiles_by_biome(reached), getting_in(reached)
    relies_on: tuple[str, ...] = ()
    shown: Bits | np.uint16 = squares.ALL
    if locate and not entering:
        relies_on = relied_on(
            survey, from_outside, guarded, lambda more: bool((more & guarded).any())
        )
    elif locate and holds_infection and _yard(threat, world, area, entering, _near(area)):
        # What lies inside seldom stops at the area's edge, and the rest is no flaw in a barrier.
        shown = survey.nothing
    elif locate:
        # Where the V may land behind a barrier, only what is there already shows its flaws.
        if threat.landings:
            present = {biome: survey.sources(biome) & ~guarded for biome in entering}
            present = {biome: own for biome, own in present.items() if own.any()}
            if real := getting_in(spread(present)):
                seeds, entering = present, real
        cut = inner_side(
            survey,
            union(each.tiles for each in entering.values()),
            union(seeds[biome] for biome in entering),
            guarded,
        )
        shown = ~squares.whole(cut.inside)
        leaks += crossings(threat, world, survey, guarded, entering, seeds, cut)

    anywhere = union(from_outside.values() or [survey.nothing])
    chance = threat.chance_of_the_v([*areas, *yards]) if locate else 0.0
    return Findings(
        leaks, chance, anywhere & guarded, anywhere & shown, from_outside, by_any_way, relies_on
    )


def _near(area: Area) -> Box:
    return area.box.grown(_NEAR)


def _walled_yards(threat: Threat, world: World, areas: list[Area], touched: Bits) -> list[Area]:
    """The yard of each area that has one, and whose ground is `touched` all the same."""
    yards = []
    for area in areas:
        ground = threat.homes_and_pylons.with_room_to_live(area)
        if (squares.unpack(touched, world.tiles.box, ground.box) & ground.mask).any():
            far = area.box.grown(_FAR)
            # A barrier on one side only has the world's edge for its other.
            windows = _near(area), far, far._replace(left=0), far._replace(right=world.width)
            found = (_yard(threat, world, area, threat.landings, box) for box in windows)
            if yard := next(filter(None, found), None):
                yards.append(yard)
    return yards


def _yard(
    threat: Threat, world: World, area: Area, biomes: Iterable[Biome], window: Box
) -> Area | None:
    """The ground that lies behind one barrier with the area, if nothing beyond a window gets in."""
    survey = threat.survey(world.tiles, window)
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
    joined = union([lived_in, *(each.tiles & ~outside for each in own)])
    # A box, for the loose pieces among it, from which a vine may hang or sand may fall.
    box = Box.of_cells(*squares.cells_of(joined, survey.window))
    return Area(box, ~survey.unpack(outside, box))
