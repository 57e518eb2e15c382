"""The forecast and the conversion, measured against worlds saved before and after Hardmode."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import median
from typing import NamedTuple

import numpy as np
from markdown import table

import terravane
from terravane import MODDED, Biome, Block, Box, Wall, World
from terravane.biomes.growth import settle_growth
from terravane.biomes.swaps import Swaps, solution_swaps, stripe_swaps
from terravane.game.biomes import biome_tables
from terravane.game.ids import id_map, id_table
from terravane.game.versions import Era
from terravane.hardmode.forecast import Forecast
from terravane.hardmode.scenarios import stripe_bounds
from terravane.hardmode.stripe import Stripe
from terravane.world.area import Area

_SCORED = (
    Block.STONE,
    Block.SAND,
    Block.SILT,
    Block.ICE_BLOCK,
    Block.SANDSTONE,
    Block.HARDENED_SAND,
)
_CASES = ("no-such-stripe-v270", "v-off-seed-v230")  # In a folder beside that of the worlds.
_BELOW_SURFACE = 100
_SLACK = 120  # The real stripes wandered their own way.


class Pair(NamedTuple):
    name: str
    pre: World
    post: World


class Score(NamedTuple):
    overlap: float
    brier: float


def pairs(folder: Path) -> Iterator[Pair]:
    for pre in sorted(folder.glob("*.pre.wld")):
        name = pre.name.removesuffix(".pre.wld")
        yield Pair(name, terravane.load(pre), terravane.load(pre.with_name(f"{name}.post.wld")))


def score(outlook: Forecast, pair: Pair) -> Score:
    """Over the pure rock of the caverns that is still there, in any biome, in the later save."""
    layout = pair.pre.layout
    box = Box(0, int(layout.surface) + _BELOW_SURFACE, layout.width, layout.underworld)
    xs, ys = pair.pre.tiles.find(id_table(_SCORED)[pair.pre.tiles.palette["block"]], box)
    was, now = (world.tiles.at_each(xs, ys)["block"] for world in (pair.pre, pair.post))
    became = {b: now == id_map(stripe_swaps(b, Era.V1_4_4).blocks)[was] for b in Biome}
    real = np.array([became[Biome.HALLOW], became[Biome.CORRUPTION] | became[Biome.CRIMSON]])
    survives = (now == was) | real.any(axis=0)
    real, chances = real[:, survives], np.array(outlook.chances(xs[survives], ys[survives]))
    likely = chances >= 0.5
    overlaps = (likely & real).sum(axis=1) / (likely | real).sum(axis=1)
    return Score(float(overlaps.mean()), float(((chances - real) ** 2).mean(axis=1).sum()))


def scores(pair: Pair) -> tuple[bool, str, Score, Score, Score]:
    """Whether the V followed the seed, the side taken for the dungeon, and three scores."""
    aftermath = terravane.forecast(pair.post).aftermath
    assert aftermath is not None
    dungeon_side = aftermath.layout or "left"
    own_side = terravane.forecast(pair.pre, layout="left" if pair.pre.dungeon_on_left else "right")
    ranges = tuple(replace(s, probability=0.5) for s in own_side.scenarios if not s.seeded)
    outlooks = (
        terravane.forecast(pair.pre, layout=dungeon_side),
        terravane.forecast(pair.pre),
        replace(own_side, scenarios=ranges),
    )
    fixed, default, wiki = (score(outlook, pair) for outlook in outlooks)
    return bool(aftermath.follows_seed), dungeon_side, fixed, default, wiki


def forecast_table(all_pairs: list[Pair]) -> str:
    rows, followed = [], []
    for pair in all_pairs:
        follows, dungeon_side, *three = scores(pair)
        followed += [three] if follows else []
        verdict = f"yes, dungeon taken as {dungeon_side}" if follows else "**no: a miss**"
        cells = [f"{each.overlap:.2f} / {each.brier:.3f}" for each in three]
        rows.append(
            [
                pair.name,
                verdict,
                *cells,
            ]
        )
    medians = [
        f"**{median(s.overlap for s in column):.2f} / {median(s.brier for s in column):.3f}**"
        for column in zip(*followed, strict=True)
    ]
    rows.append([f"**Median of the {len(followed)} that followed**", "", *medians])
    return table(["Pair", "Followed its seed", "Side given", "Default", "Wiki's ranges"], rows)


def found_table(folder: Path) -> str:
    rows = []
    cases = [folder.parent / "cases" / f"{name}.wld" for name in _CASES]
    for path in [*sorted(folder.glob("*.wld")), *filter(Path.exists, cases)]:
        try:
            world = terravane.load(path)
        except terravane.WorldFileError:
            continue
        outlook = terravane.forecast(world)
        if found := outlook.aftermath:
            seeded = [s for s in outlook.scenarios if s.seeded and found.layout in (None, s.layout)]
            said = f"{seeded[0].hallow.side} {seeded[0].hallow.starts[0]}" if seeded else "no seed"
            stripes = [
                f"{s.side} {s.start_x}, {s.width} wide" if s else "none"
                for s in (found.hallow, found.evil)
            ]
            follows = {True: "yes", False: "**no**", None: ""}[found.follows_seed]
            rows.append([path.stem, *stripes, said, follows])
    return table(["World", "Hallow found", "Evil found", "Seed's Hallow", "Agrees"], rows)


def changes_under(area: Area, before: World, after: World, field: str) -> Counter[tuple[int, int]]:
    old, new = (world.tiles.at_each(*area.cells)[field] for world in (before, after))
    return Counter(zip(old[old != new].tolist(), new[old != new].tolist(), strict=True))


def conversion_tables(all_pairs: list[Pair]) -> str:
    """Every kind of change to or from a biome's ids, ours beside the game's, under our stripes."""
    tables = biome_tables(Era.V1_4_4)
    families = tables.wall_families
    cave_walls = [families[name].infected[b] for name in tables.patches.families for b in Biome]
    infected = {
        "block": {id_ for b in Biome for id_ in tables.dryad.counted[b]},
        "wall": {family.infected[b] for family in families.values() for b in Biome} - {*cave_walls},
    }
    counts: dict[str, dict[tuple[int, int], dict[str, str]]] = {"block": {}, "wall": {}}
    patches = []
    for pair in all_pairs:
        follows, dungeon_side, *_ = scores(pair)
        plan = terravane.plan_hardmode(pair.pre, layout=dungeon_side, random_seed=1)
        painted = [
            int(w.tiles.count()[id_table(cave_walls)[w.tiles.palette["wall"]]].sum())
            for w in (pair.pre, plan.world, pair.post)
        ]
        patches.append([pair.name, *(f"{tiles - painted[0]:,}" for tiles in painted[1:])])
        if not follows:
            continue
        under = Area.union(area.grown(_SLACK, pair.pre.tiles.box) for area in plan.areas.values())
        for field, by_kind in counts.items():
            ours, real = (changes_under(under, pair.pre, w, field) for w in (plan.world, pair.post))
            for kind in ours.keys() | real.keys():
                if kind[1] in infected[field] or (kind in ours and kind[1] not in cave_walls):
                    by_kind.setdefault(kind, {})[pair.name] = f"{ours[kind]:,} / {real[kind]:,}"

    names = [
        pair.name for pair in all_pairs if any(pair.name in row for row in counts["block"].values())
    ]
    parts = [table(["Pair", "Our patch tiles", "Real patch tiles"], patches)]
    for field, catalog in (("block", Block), ("wall", Wall)):
        rows = [
            [f"{catalog.name(old)} to {catalog.name(new)}", *(row.get(name, "") for name in names)]
            for (old, new), row in sorted(counts[field].items(), key=lambda item: item[0][::-1])
        ]
        parts.append(table([f"{field.capitalize()}s: ours / real", *names], rows))
    return "\n\n".join(parts)


class Calibration(NamedTuple):
    chances: np.ndarray  # [biome, point]
    hit_rates: np.ndarray


def calibrate(outlook: Forecast, xs: np.ndarray, ys: np.ndarray, conversions: int) -> Calibration:
    """How often points are covered by the conversion's own stripes, with scenarios by weight."""
    dice = Random(1)
    bounds = stripe_bounds(outlook.world, outlook.game)._replace(bottom=int(ys.max()) + 1)
    weights = [scenario.probability for scenario in outlook.scenarios]
    hits = np.zeros((2, len(xs)))
    for scenario in dice.choices(outlook.scenarios, weights, k=conversions):
        hallow, evil = (
            Stripe(
                Biome.HALLOW,
                s.side,
                dice.choice(s.starts),
                dice.choice(s.widths),
                dice.getrandbits(31),
            )
            .area(bounds)
            .holds_each(xs, ys)
            for s in (scenario.hallow, scenario.evil)
        )
        hits += [hallow & ~evil, evil]
    return Calibration(np.array(outlook.chances(xs, ys)), hits / conversions)


def calibration_table(world: World, conversions: int = 1000) -> str:
    xs, ys = (
        axis.ravel().astype(np.int32)
        for axis in np.mgrid[0 : world.width : 7, 250 : world.height - 5 : 53]
    )
    rows = []
    for game in ("1.4.4", "1.4.5"):
        chances, rates = calibrate(terravane.forecast(world, game=game), xs, ys, conversions)
        for low, high in (
            (0, 0.001),
            (0.001, 0.05),
            (0.05, 0.2),
            (0.2, 0.4),
            (0.4, 0.6),
            (0.6, 0.8),
            (0.8, 1.01),
        ):
            if (chosen := (low <= chances) & (chances < high)).any():
                given = chances[chosen].mean()
                error = np.sqrt(given * (1 - given) / conversions)
                span = f"{low:.1%} to {min(high, 1):.1%}"
                rows.append(
                    [
                        game,
                        span,
                        f"{chosen.sum():,}",
                        f"{given:.1%}",
                        f"{rates[chosen].mean():.1%}",
                        f"{error:.1%}",
                    ]
                )
    return table(
        ["Rules", "Forecast", "Places", "Mean chance", "Hit", "Standard error of one place"], rows
    )


def growth_outcomes(pair: Pair) -> Counter[tuple[int, int, bool]]:
    """Given the game's own changes of ground: (was, ours, the save agrees) for what grew there."""
    pre, post = pair.pre.tiles, pair.post.tiles
    draft = pre.draft()
    for biome in Biome:
        swaps = solution_swaps(biome, pair.pre.played_in().era).blocks
        grounds = {old: new for old, new in swaps.items() if Block.having("solid")[old]}
        converted = post.block == id_map(grounds, MODDED - 1)[pre.block]
        Swaps(grounds, {}).apply(draft, Area(pre.box, converted))
    settle_growth(draft, pair.pre.played_in())
    xs, ys = draft.find(~Block.having("solid")[draft.palette["block"]])
    was, ours, real = (tiles.at_each(xs, ys) for tiles in (pre, draft, post))
    settled = was != ours
    # The game draws a stalactite's look anew among three, and we do not compare other frames.
    same_style = ours["frame_x"] // 54 == real["frame_x"] // 54
    agrees = (ours["block"] == real["block"]) & (same_style | (ours["block"] != Block.STALACTITE))
    return Counter(
        zip(
            *(column[settled].tolist() for column in (was["block"], ours["block"], agrees)),
            strict=True,
        )
    )


def growth_table(all_pairs: list[Pair]) -> str:
    eras = sorted({pair.pre.played_in().era for pair in all_pairs})
    by_era = [
        sum((growth_outcomes(p) for p in all_pairs if p.pre.played_in().era is era), Counter())
        for era in eras
    ]
    rows = []
    for was, ours in sorted({key[:2] for outcomes in by_era for key in outcomes}):
        counts = [(c[was, ours, True], c[was, ours, True] + c[was, ours, False]) for c in by_era]
        change = (
            f"{Block.name(was)}, restyled"
            if was == ours
            else f"{Block.name(was)} to {Block.name(ours)}"
        )
        rows.append(
            [change, *(f"{same:,} of {total:,}" if total else "" for same, total in counts)]
        )
    return table(
        ["Our change", *(f"Same in the save, {era.name[1:].replace('_', '.')} on" for era in eras)],
        rows,
    )
