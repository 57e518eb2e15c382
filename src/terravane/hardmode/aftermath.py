"""Finding the V in a world that is already in Hardmode."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from terravane.biomes.pockets import infected_ids
from terravane.game.biome_records import BlockFamily
from terravane.game.biomes import EVILS, Biome, biome_tables
from terravane.game.ids import id_map
from terravane.game.versions import Era
from terravane.hardmode.chances import Touch
from terravane.hardmode.scenarios import START_SHARES, Scenario
from terravane.hardmode.stripe import SLOPE, Side
from terravane.world.area import Box, Coordinates, Mask
from terravane.world.tiles import Tiles
from terravane.world.world import World

# Below the world's original evil and above the Underworld, the only infection is the V's.
_BELOW_SURFACE = 100
_STEP = 4  # Tiles between samples.
_BANDS = 4  # Of rows, in each of which a stripe should show.
_ROCKS: tuple[BlockFamily, ...] = ("stone", "sand", "ice", "sandstone", "hardened_sand")
# What a sample can be. 0 is anything that no stripe converts.
_PURE = 1
_KIND_OF = {biome: kind for kind, biome in enumerate(Biome, _PURE + 1)}
_KINDS = max(_KIND_OF.values()) + 1
_CORE = 100  # Columns that every stripe fills, however it wandered.
_FEWEST_SAMPLES = 20
# A stripe is mostly infected in most of its length, and stands out from the ground beside it.
_STRIPE_SHARE, _STANDS_OUT_BY = 0.6, 0.35
_WANDER_SHARE = 0.03  # Of the world's width: how far from its start a stripe can seem to begin.
_WIDEST_SHARE = 0.25  # Of the world, after it has spread.
_STILL_THERE_WITHIN = 45
_RELUCTANCE = 0.2  # To move a stripe, as a share of what moving it off pure rock would gain.
# A start fitted to the cavern rows is off by their mean wander: about 40 tiles, one way or another.
SEED_TOLERANCE = 110


class FoundStripe(NamedTuple):
    biome: Biome
    side: Side
    start_x: int  # An estimate, good to about SEED_TOLERANCE.
    width: int  # Today's, with what it has spread.

    def centre(self, y: int) -> int:
        return round(self.start_x + self.side.lean * SLOPE * y)

    def holds_each(self, xs: Coordinates, ys: Coordinates) -> Mask:
        held: Mask = abs(self.start_x + self.side.lean * SLOPE * ys - xs) < self.width / 2
        return held

    def crosses(self, box: Box) -> bool:
        centres = self.centre(box.top), self.centre(box.bottom)
        return (
            min(centres) - self.width / 2 < box.right and max(centres) + self.width / 2 > box.left
        )


class _Fit(NamedTuple):
    score: float
    stripe: FoundStripe


@dataclass(frozen=True)
class Aftermath:
    """The V that a world has had."""

    hallow: FoundStripe | None = None
    evil: FoundStripe | None = None
    follows_seed: bool | None = None  # None where there is no stripe, or the seed says nothing.
    layout: Side | None = None  # If it did: the side that the game took the dungeon to be on.

    @property
    def stripes(self) -> list[FoundStripe]:
        return [stripe for stripe in (self.hallow, self.evil) if stripe]

    def crossing(self, tiles: Tiles, box: Box) -> Touch:
        """Each is 1 if such a stripe crosses the box and is still there, else 0."""
        near = tiles.count(box.grown(_STILL_THERE_WITHIN))
        blocks = set(tiles.palette["block"][near > 0].tolist())
        hallow, evil = (
            float(bool(s and s.crosses(box) and blocks & infected_ids(s.biome)))
            for s in (self.hallow, self.evil)
        )
        return Touch(hallow, evil, max(hallow, evil))


def find_v(world: World, scenarios: Sequence[Scenario]) -> Aftermath:
    """The stripes that the tiles show, whatever the seed says, and then whether the two agree."""
    if not scenarios:
        return Aftermath()
    fits = _fits_in_the_caverns(world)
    hallow = _best(fit for fit in fits if fit.stripe.biome is Biome.HALLOW)
    hallow_side = hallow.side if hallow else None
    evil = _best(f for f in fits if f.stripe.biome in EVILS and f.stripe.side is not hallow_side)

    witness = hallow or evil  # The Hallow is the better one: no world starts with any.
    seeded = [scenario for scenario in scenarios if scenario.seeded]
    if witness is None or not seeded:
        return Aftermath(hallow, evil)
    followed = next((scenario for scenario in seeded if _foretold(scenario, witness)), None)
    return Aftermath(hallow, evil, followed is not None, followed.layout if followed else None)


def near_the_ground(world: World, stripe: FoundStripe) -> FoundStripe:
    """The stripe moved sideways onto the infection above the caverns, from where it wandered."""
    box = Box(0, 0, world.width, _caverns(world).top).within(world.tiles.box)
    kinds = _sampled_kinds(world, box, (*_ROCKS, "grass"))
    counts = _counts_by_start(kinds, box, stripe.side).sum(axis=1)
    starts = stripe.start_x + np.arange(-SEED_TOLERANCE, SEED_TOLERANCE + 1, _STEP)
    edges = (starts + np.array([[-stripe.width], [stripe.width]]) // 2) // _STEP
    pure, own = (
        np.diff(np.cumsum(counts[kind]).take(edges, mode="clip"), axis=0)[0]
        for kind in (_PURE, _KIND_OF[stripe.biome])
    )
    # Pure blocks show where it was not. Infected ones prove less: they may be the world's old evil.
    shifts = abs(starts - stripe.start_x) / stripe.width
    best = np.argmin(pure / max(np.median(own), 1) + _RELUCTANCE * shifts)
    return stripe._replace(start_x=int(starts[best])) if own[best] > pure[best] else stripe


def _caverns(world: World) -> Box:
    top = int(world.layout.surface) + _BELOW_SURFACE
    return Box(0, top, world.width, world.layout.underworld).within(world.tiles.box)


def _sampled_kinds(world: World, box: Box, families: Sequence[BlockFamily]) -> NDArray[np.uint8]:
    table = biome_tables(Era.V1_4_4).block_families
    kinds = {table[name].pure: _PURE for name in families}
    kinds |= {table[name].infected[b]: kind for name in families for b, kind in _KIND_OF.items()}
    by_record = id_map(kinds, 0)[world.tiles.palette["block"]].astype(np.uint8)
    return world.tiles.look_up(by_record, box, _STEP)


def _fits_in_the_caverns(world: World) -> list[_Fit]:
    box = _caverns(world)
    kinds = _sampled_kinds(world, box, _ROCKS)
    fits = []
    for side in Side:
        counts = _counts_by_start(kinds, box, side)
        convertible = counts[_PURE:].sum(axis=0)
        fits += [_fit(counts[kind], convertible, biome, side) for biome, kind in _KIND_OF.items()]
    return [fit for fit in fits if fit]


def _best(fits: Iterable[_Fit]) -> FoundStripe | None:
    best = max(fits, default=None)
    return best.stripe if best else None


def _foretold(scenario: Scenario, stripe: FoundStripe) -> bool:
    said = scenario.stripe_of(stripe.biome)
    spread = (stripe.width - min(said.widths)) // 2  # It may have grown more to one side.
    off_by = abs(said.starts[0] - stripe.start_x)
    return said.side is stripe.side and off_by <= max(SEED_TOLERANCE, spread)


def _counts_by_start(kinds: NDArray[np.uint8], box: Box, side: Side) -> NDArray[np.int64]:
    """Samples `[kind, band of rows, start]`, by the start of the straight stripe through them."""
    columns, rows = kinds.shape
    ys = box.top + _STEP * np.arange(rows)
    starts = np.arange(columns)[:, None] - np.rint(side.lean * SLOPE * ys / _STEP).astype(int)
    bands = np.arange(rows) * _BANDS // max(rows, 1)
    bins = (kinds.astype(int) * _BANDS + bands) * columns + starts
    inside = (starts >= 0) & (starts < columns)
    counts = np.bincount(bins[inside], minlength=_KINDS * _BANDS * columns)
    return counts.reshape(_KINDS, _BANDS, columns)


def _fit(own: NDArray[np.int64], total: NDArray[np.int64], biome: Biome, side: Side) -> _Fit | None:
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
        return None
    outside = np.flatnonzero(profile < (profile[peak] + background) / 2)
    before, after = outside[outside < peak], outside[outside > peak]
    if not (len(before) and len(after)) or after[0] - before[-1] > _WIDEST_SHARE * len(profile):
        return None
    middle, width = (before[-1] + after[0]) // 2, _STEP * (after[0] - before[-1] - 1)
    if not could_start[middle]:
        return None
    share = from_edge[middle].clip(*START_SHARES)
    start = _STEP * len(profile) * (share if side is Side.LEFT else 1 - share)
    score = float(along[peak] + worst[peak])
    return _Fit(score, FoundStripe(biome, side, int(start), int(width)))
