"""Finding the V in a world that is already in Hardmode."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.biomes.pockets import infected_ids
from terravane.game.biomes import EVILS, Biome, biome_tables
from terravane.game.ids import id_map
from terravane.game.versions import Era
from terravane.hardmode.scenarios import START_SHARES, Scenario
from terravane.hardmode.stripe import SLOPE, Side
from terravane.world.area import Box
from terravane.world.tiles import Tiles
from terravane.world.world import World

# Below the world's original evil and above the Underworld, the only infection is the V's.
_BELOW_SURFACE = 100
_STEP = 4
_BANDS = 4
_FAMILIES = ("stone", "sand", "ice", "sandstone", "hardened_sand")
_CORE = 100  # Columns that every stripe fills, however it wandered.
_FEWEST_SAMPLES = 20
# A stripe is mostly infected in most of its length, and stands out from the ground beside it.
_STRIPE_SHARE, _STANDS_OUT_BY = 0.6, 0.35
_WANDER_SHARE = 0.03  # Of the world's width: how far from its start a stripe can seem to begin.
_WIDEST_SHARE = 0.25  # Of the world, after it has spread.
_STILL_THERE_WITHIN = 45
# A start fitted to the cavern rows is off by their mean wander: about 40 tiles, one way or another.
SEED_TOLERANCE = 110


class FoundStripe(NamedTuple):
    biome: Biome
    side: Side
    start_x: int  # An estimate, good to about SEED_TOLERANCE.
    width: int  # Today's, with what it has spread.

    def centre(self, y: int) -> int:
        return round(self.start_x + self.side.lean * SLOPE * y)

    def crosses(self, box: Box) -> bool:
        centres = self.centre(box.top), self.centre(box.bottom)
        return (
            min(centres) - self.width / 2 < box.right and max(centres) + self.width / 2 > box.left
        )


@dataclass(frozen=True)
class Aftermath:
    hallow: FoundStripe | None
    evil: FoundStripe | None
    follows_seed: bool | None  # None where there is no stripe, or the seed says nothing.
    layout: Side | None  # In which it followed the seed.

    @property
    def stripes(self) -> list[FoundStripe]:
        return [stripe for stripe in (self.hallow, self.evil) if stripe]

    def crossing(self, tiles: Tiles, box: Box) -> tuple[float, float]:
        """For the Hallow and the evil, 1 if the stripe crosses a box and is still there, else 0."""
        near = tiles.count(box.grown(_STILL_THERE_WITHIN))
        blocks = set(tiles.palette["block"][near > 0].tolist())
        hallow, evil = (
            float(bool(s and s.crosses(box) and blocks & infected_ids(s.biome)))
            for s in (self.hallow, self.evil)
        )
        return hallow, evil


def find_v(world: World, scenarios: Sequence[Scenario]) -> Aftermath:
    """The stripes that the tiles show, whatever the seed says, and then whether the two agree."""
    if not scenarios:
        return Aftermath(None, None, None, None)
    families = biome_tables(Era.V1_4_4)["block_families"]
    keys = ["pure", *(biome.key for biome in Biome)]
    kind_of = id_map(
        {families[name][key]: n for name in _FAMILIES for n, key in enumerate(keys, 1)}, 0
    )
    top = int(world.layout.surface) + _BELOW_SURFACE
    box = Box(0, top, world.width, world.layout.underworld).within(world.tiles.box)
    kinds = world.tiles.look_up(kind_of[world.tiles.palette["block"]].astype(np.uint8), box, _STEP)

    found = {biome: list[tuple[float, FoundStripe]]() for biome in Biome}
    for side in Side:
        counts = _counts_by_start(kinds, box, side, len(keys) + 1)
        for biome in Biome:
            own = counts[keys.index(biome.key) + 1]
            found[biome] += _fit(own, counts[1:].sum(axis=0), biome, side)
    _, hallow = max(found[Biome.HALLOW], default=(0, None))
    evils = [
        fit for evil in EVILS for fit in found[evil] if not hallow or fit[1].side is not hallow.side
    ]
    _, evil = max(evils, default=(0, None))

    seeded = [scenario for scenario in scenarios if scenario.seeded]
    # The Hallow is the better witness: no world starts with any.
    witness = hallow or evil
    if witness is None or not seeded:
        return Aftermath(hallow, evil, None, None)
    for scenario in seeded:
        said = scenario.hallow if hallow else scenario.evil
        spread = (witness.width - min(said.widths)) // 2  # It may have grown more to one side.
        off_by = abs(said.starts[0] - witness.start_x)
        if said.side is witness.side and off_by <= max(SEED_TOLERANCE, spread):
            return Aftermath(hallow, evil, True, scenario.layout)
    return Aftermath(hallow, evil, False, None)


def _counts_by_start(
    kinds: NDArray[np.uint8], box: Box, side: Side, kind_count: int
) -> NDArray[np.int64]:
    """Samples `[kind, band of rows, start]`, by the start of the straight stripe through them."""
    columns, rows = kinds.shape
    ys = box.top + _STEP * np.arange(rows)
    starts = np.arange(columns)[:, None] - np.rint(side.lean * SLOPE * ys / _STEP).astype(int)
    bands = np.arange(rows) * _BANDS // max(rows, 1)
    bins = (kinds.astype(int) * _BANDS + bands) * columns + starts
    inside = (starts >= 0) & (starts < columns)
    counts = np.bincount(bins[inside], minlength=kind_count * _BANDS * columns)
    return counts.reshape(kind_count, _BANDS, columns)


def _fit(
    own: NDArray[np.int64], total: NDArray[np.int64], biome: Biome, side: Side
) -> list[tuple[float, FoundStripe]]:
    """The best stripe of a biome on a side with its score, if there is one."""
    core = np.ones(min(_CORE // _STEP, own.shape[1]))
    own_near, total_near = (
        np.array([np.convolve(band, core, "same") for band in counts]) for counts in (own, total)
    )
    shares = own_near / np.maximum(total_near, _FEWEST_SAMPLES)
    # The second worst band: one may be the jungle's mud, the Dungeon or a player's quarry.
    worst, second_worst = np.sort(shares, axis=0)[:2]
    from_edge = (np.arange(len(worst)) / len(worst))[:: side.lean]
    could_start = abs(from_edge - from_edge.clip(*START_SHARES)) < _WANDER_SHARE
    along = np.where(could_start, second_worst, 0)
    peak = int(along.argmax())
    profile = own_near.sum(axis=0) / np.maximum(total_near.sum(axis=0), 1)
    background = float(np.median(profile))
    if along[peak] < _STRIPE_SHARE or profile[peak] - background < _STANDS_OUT_BY:
        return []
    outside = np.flatnonzero(profile < (profile[peak] + background) / 2)
    before, after = outside[outside < peak], outside[outside > peak]
    if not (len(before) and len(after)) or after[0] - before[-1] > _WIDEST_SHARE * len(profile):
        return []
    middle, width = (before[-1] + after[0]) // 2, _STEP * (after[0] - before[-1] - 1)
    if not could_start[middle]:
        return []
    share = from_edge[middle].clip(*START_SHARES)
    start = _STEP * len(profile) * (share if side is Side.LEFT else 1 - share)
    score = float(along[peak] + worst[peak])
    return [(score, FoundStripe(biome, side, int(start), int(width)))]
