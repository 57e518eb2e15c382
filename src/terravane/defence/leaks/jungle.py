"""Whether a jungle is safe. It is its grass, which only evil takes.

A jungle has no sharp edge, and evil has often eaten into it, so a barrier leaves some of it out.
It counts as sealed when a good part is out of reach, and no barrier around more of it has a flaw.
"""

import numpy as np

from terravane.defence.leaks.crossings import LeakReason
from terravane.defence.leaks.cut import behind_barriers
from terravane.defence.leaks.findings import (
    Findings,
    crossings,
    patches,
    relied_on,
    tiles_by_biome,
    union,
)
from terravane.defence.leaks.report import Leak
from terravane.defence.reach import squares
from terravane.defence.reach.squares import Bits
from terravane.defence.reach.survey import Survey
from terravane.defence.reach.threat import Threat
from terravane.game.biomes import EVILS, Biome
from terravane.game.ids import Block
from terravane.world.area import Area, dilate
from terravane.world.flood import regions
from terravane.world.world import World

_A_GOOD_PART = 1 / 3  # Nature alone shuts off far less.
_NEARLY_ALL = 0.9
_TRIFLE = 0.02  # Of the grass.
_A_CORNER = 1 / 20  # No barrier is looked for round less, so evil that is walled in there may stay.
_LARGEST_POCKET = 300  # Blocks. More are not purified to save a jungle, but left outside.
# In squares of 4 x 4 tiles.
_BESIDE_IT = 60
_FAR_FROM_IT = 150
_MOST_COMPARED = 500


def is_jungle(area: Area) -> bool:
    return area.name == "jungle"


def clean_grass(world: World, jungle: Area) -> Bits:
    tiles = world.tiles
    window = squares.tiles_of(squares.covering(jungle.box)).within(tiles.box)
    is_grass = tiles.palette["block"] == Block.JUNGLE_GRASS
    (found,) = squares.of_records(tiles, window, [is_grass])
    grass = np.zeros(squares.covering(tiles.box).shape, np.uint16)
    grass[squares.covering(window).slices] = found & squares.pack(jungle, window)
    return grass


def judge_jungle(
    threat: Threat,
    world: World,
    survey: Survey,
    jungle: Area,
    grass: Bits,
    biomes: list[Biome],
    locate: bool,
) -> Findings:
    """`grass` is its `clean_grass`."""
    evils = [biome for biome in biomes if biome in EVILS]
    nothing = survey.nothing

    def share(tiles: Bits) -> float:
        return squares.count(tiles & grass) / max(squares.count(grass), 1)

    pockets = _pockets(union([nothing, *map(survey.sources, evils)]), grass)
    seeds = {biome: survey.sources(biome) & ~pockets for biome in evils}
    struck = threat.struck(survey, world.evil)
    if struck.any():  # A V that lands near by may be behind the barrier, which is no flaw in that.
        far = struck & ~squares.whole(dilate(grass > 0, _FAR_FROM_IT))
        has_other = far.any() or seeds[world.evil].any()
        seeds[world.evil] |= far if has_other else struck & ~survey.pack(jungle)
    reached = survey.reach_each(seeds, nothing, pockets)
    from_outside = tiles_by_biome(reached)
    lost = union(from_outside.values() or [nothing])

    leaks = []
    pockets &= ~lost
    if pockets.any():
        inside = {biome: survey.sources(biome) & pockets for biome in evils}
        from_inside = union(each.tiles for each in survey.reach_each(inside, nothing).values())
        if share(from_inside & ~lost) > _A_CORNER:
            leaks += patches(survey, inside, LeakReason.INSIDE)
        else:
            lost = lost | from_inside

    kept, chance, exposed = 1 - share(lost), 0.0, lost
    flaws: list[Leak] = []
    if locate and (cut := behind_barriers(survey, lost, union(seeds.values() or [nothing]), grass)):
        inner = squares.whole(cut.inside)
        found = crossings(threat, world, survey, grass & inner, reached, seeds, cut)
        if any(leak.is_flaw for leak in found):
            flaws, exposed = found, lost & ~inner

    relies_on: tuple[str, ...] = ()
    if locate and kept >= _A_GOOD_PART:
        relies_on = relied_on(survey, from_outside, nothing, lambda more: share(more) > _TRIFLE)
    # What the Hallow happens to shield is no sign of a barrier.
    enough = _NEARLY_ALL if Biome.HALLOW.label in relies_on else _A_GOOD_PART
    if locate and not flaws and kept < enough:
        flaws, relies_on = [_way_in(survey, seeds, lost & grass)], ()
    if locate and struck.any():
        yard = survey.reach(world.evil, grass & ~lost, lost).tiles & ~lost
        yard = yard if kept >= _A_GOOD_PART else survey.pack(jungle)
        if found := patches(survey, {world.evil: struck & yard}, LeakReason.V):
            leaks += found
            chance = threat.chance_of_the_evil(yard > 0)
    return Findings(
        leaks + flaws, chance, lost & grass, exposed, from_outside, from_outside, relies_on, kept
    )


def _pockets(sources: Bits, grass: Bits) -> Bits:
    """The small patches of evil in and beside the jungle."""
    near, pockets = dilate(grass > 0, _BESIDE_IT), np.zeros_like(sources)
    if not sources[near].any():
        return pockets
    for patch in regions(sources > 0):
        if near[patch].all() and squares.count(sources[patch]) <= _LARGEST_POCKET:
            pockets[patch] = sources[patch]
    return pockets


def _way_in(survey: Survey, seeds: dict[Biome, Bits], grass: Bits) -> Leak:
    """With no barrier, the grass that evil is nearest to."""
    ours, theirs = (np.transpose(squares.occupied(bits)) for bits in (grass, union(seeds.values())))
    ours, theirs = (spots[:: len(spots) // _MOST_COMPARED + 1] for spots in (ours, theirs))
    apart = abs(ours[:, None] - theirs).sum(axis=2)
    our, their = np.unravel_index(apart.argmin(), apart.shape)
    columns, rows = ours[our, :, None]
    xs, ys = squares.tiles_in(grass[columns, rows], columns, rows, survey.window)
    biomes = tuple(biome for biome, bits in seeds.items() if bits[tuple(theirs[their])])
    return Leak(int(xs[0]), int(ys[0]), biomes, LeakReason.OPEN, Area.of_cells(xs, ys))
