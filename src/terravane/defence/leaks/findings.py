"""What the search for leaks finds for one kind of area, and the steps that both kinds share."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, reduce
from typing import NamedTuple

import numpy as np

from terravane.defence.leaks.crossings import LeakReason, explain
from terravane.defence.leaks.cut import Bridge, Cut
from terravane.defence.leaks.report import Leak
from terravane.defence.reach import squares
from terravane.defence.reach.closure import Reached
from terravane.defence.reach.squares import Bits
from terravane.defence.reach.survey import Survey
from terravane.defence.reach.threat import Threat
from terravane.game.biomes import Biome
from terravane.spread.cells import Trait
from terravane.world.area import Area, Box, Coordinates, Mask, dilate
from terravane.world.flood import regions
from terravane.world.world import World

# In squares of 4 x 4 tiles: what lies closer than twice this is one place.
_ONE_LEAK = 1
_ONE_STRETCH = 6
_FOLLOWED_BACK = 6
_LOOKED_AT_TOGETHER = 50

# In tiles.
_BESIDE_A_LEAK, _ON_ITS_WAY = 8, 300
_SURELY_DUG = 36  # Of flank.
_MOST_TRIED = 6


class Findings(NamedTuple):
    """The fields are those of a `LeakReport`."""

    leaks: list[Leak]
    chance_of_the_v: float
    entered: Bits
    exposed: Bits
    from_outside: Mapping[Biome, Bits]
    by_any_way: Mapping[Biome, Bits]
    relies_on: tuple[str, ...] = ()
    jungle_kept: float | None = None


def relied_on(
    survey: Survey, reached: Mapping[Biome, Bits], stops: Bits, matters: Callable[[Bits], bool]
) -> tuple[str, ...]:
    """What a player might take away, and without which more would be reached than `matters`."""
    by_ore = dilate(survey[Trait.CHLOROPHYTE] > 0, 2)

    def in_the_way(biome: Biome) -> Iterator[tuple[str, Bits]]:
        shielded = survey.shielded(biome)
        yield "sunflowers", shielded * ~by_ore
        yield "Chlorophyte", shielded * by_ore
        del shielded
        yield from ((other.label, survey.sources(other)) for other in Biome if other not in reached)

    found = []
    for biome, tiles in reached.items():
        for name, also in in_the_way(biome):
            seeds = tiles & squares.whole(dilate(also > 0, 1)) & ~stops if also.any() else also
            if seeds.any():
                known = stops | tiles & ~seeds
                found += [name] * matters(survey.reach(biome, seeds, known, also).tiles & ~tiles)
    return tuple(dict.fromkeys(found))


def crossings(
    threat: Threat,
    world: World,
    survey: Survey,
    area: Bits,
    reached: dict[Biome, Reached],
    seeds: dict[Biome, Bits],
    cut: Cut,
) -> list[Leak]:
    """Where the cut is crossed. A bridge over a shaft or tunnel is named before any other place."""
    leaks = [
        leak
        for around in _stretches(cut.inside)
        for leak in _over_the_cut(threat.survey(world.tiles, around), area, reached, seeds, cut)
    ]
    leaks.sort(key=lambda leak: not leak.is_flaw)
    tries = _MOST_TRIED

    def closes(bridge: Bridge, leak: Leak) -> bool:
        nonlocal tries
        tries -= 1
        plug = squares.of_box(Box.around(bridge.x, bridge.y, 1), survey.window)
        beyond = survey.pack(leak.tiles) & ~plug
        return not any((survey.reach(b, seeds[b], plug).tiles & beyond).any() for b in leak.biomes)

    def at_its_bridge(leak: Leak) -> Leak:
        apart = {b: max(abs(b.x - leak.x), abs(b.y - leak.y)) for b in cut.bridges if b.is_whole}
        beside = [b for b in apart if leak.box.grown(_BESIDE_A_LEAK).holds(b.x, b.y)]
        # The narrowest place may be further on than the bridge that lets the infection get there.
        sure = [b for b in apart if apart[b] < _ON_ITS_WAY and b.flanks >= _SURELY_DUG]
        suspects = dict.fromkeys([*beside, *sure])
        bridge = next((b for b in suspects if tries and closes(b, leak)), None)
        if not (bridge := bridge or min(beside, key=apart.__getitem__, default=None)):
            return leak
        spot = Box.around(bridge.x, bridge.y)
        is_soil = survey.unpack(survey[Trait.SOIL], spot).any()
        tiles = leak.tiles if bridge in beside else Area.of_box(spot.grown(1))
        reason = LeakReason.SOIL if is_soil else LeakReason.BRIDGE
        return Leak(bridge.x, bridge.y, leak.biomes, reason, tiles)

    leaks = [at_its_bridge(leak) if leak.is_flaw else leak for leak in leaks]
    return list({(leak.x, leak.y): leak for leak in leaks}.values())


def _stretches(inside: Mask) -> Iterator[Box]:
    """Boxes of tiles around the squares inside, from the west. Towns can lie a world apart."""
    by_column = inside.max(axis=1, keepdims=True)
    for columns, _ in regions(dilate(by_column, _LOOKED_AT_TOGETHER)):
        first, last = int(columns.min()), int(columns.max())
        around = squares.extent(inside[first : last + 1]).moved(first, 0)
        yield squares.tiles_of(around.grown(_FOLLOWED_BACK + 1))


def _over_the_cut(
    survey: Survey,
    area: Bits,
    reached: dict[Biome, Reached],
    seeds: dict[Biome, Bits],
    cut: Cut,
) -> list[Leak]:
    """Spreads each biome again over the last stretch, to see which tiles it takes first inside."""
    inside, barrier, _ = cut
    part = squares.covering(survey.window).slices
    stops, far = squares.whole(inside[part]), squares.whole(~dilate(inside[part], _FOLLOWED_BACK))
    guarded = np.ascontiguousarray(area[part])
    purified = survey.any_source & guarded
    starts = {biome: seeds[biome][part] | each.tiles[part] & far for biome, each in reached.items()}
    outer = survey.reach_each(starts, stops, purified)
    entries = {biome: each.tiles & stops for biome, each in outer.items()}

    at_barrier = squares.whole(barrier[part])
    whole_way = cache(lambda biome: reached[biome].part(part))
    leaks = []
    for tiles, x, y, biomes in _groups(survey, entries, at_barrier, _ONE_LEAK):
        ends = seeds[biomes[0]][part], guarded
        reason, x, y = explain(
            survey, whole_way(biomes[0]), outer[biomes[0]].tiles & ~stops, ends, x, y
        )
        leaks.append(Leak(x, y, biomes, reason, tiles))
    for tiles, x, y, biomes in _groups(survey, entries, ~at_barrier, _ONE_STRETCH):
        leaks.append(Leak(x, y, biomes, LeakReason.OPEN, tiles))
    return leaks


def patches(survey: Survey, found: dict[Biome, Bits], reason: LeakReason) -> list[Leak]:
    groups = _groups(survey, found, squares.ALL, _ONE_STRETCH) if found else ()
    return [Leak(x, y, biomes, reason, tiles) for tiles, x, y, biomes in groups]


def _groups(
    survey: Survey, found: dict[Biome, Bits], among: Bits | np.uint16, nearness: int
) -> Iterator[tuple[Area, int, int, tuple[Biome, ...]]]:
    """Tiles that lie close together, one of them near their middle, and the biomes among them."""
    bits = union(found.values()) & among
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


def tiles_by_biome(reached: Mapping[Biome, Reached]) -> dict[Biome, Bits]:
    return {biome: each.tiles for biome, each in reached.items()}


def union(sets: Iterable[Bits]) -> Bits:
    """One set alone is returned as it is, and not as a copy."""
    return reduce(np.bitwise_or, sets)
