"""The stripe's geometry, against the rules written out as plainly and slowly as can be."""

import numpy as np
import pytest
from support import flat_world

from terravane import Biome, Box, GameVersion, forecast
from terravane.game.random_kernel import GameRandom
from terravane.hardmode.scenarios import scenarios
from terravane.hardmode.stripe import Side, Stripe, stripe_edges

BOUNDS = Box(0, 0, 900, 400)


def transcribed(stripe, rolls):
    """Each tile's state after every stamp has had its roll, and its exact chance on this path."""
    wander = GameRandom(stripe.seed)
    x, y, speed, half = float(stripe.start_x), 0.0, 3.0 * stripe.side.lean, stripe.width / 2
    converted, missed = np.zeros(BOUNDS.shape, bool), np.ones(BOUNDS.shape)
    while y <= BOUNDS.height + stripe.width:
        box = Box(int(x - half), int(y - half), int(x + half), int(y + half)).within(BOUNDS)
        columns, rows = np.ogrid[box.slices]
        distance = abs(columns - x) + abs(rows - y)
        converted[box.slices] |= distance < half * (1 + 0.015 * rolls.integers(-10, 11, box.shape))
        missed[box.slices] *= np.mean(
            [distance >= half * (1 + 0.015 * r) for r in range(-10, 11)], axis=0
        )
        x, y = x + speed, y + 5
        speed += 0.05 * wander.between(-10, 11)
        speed = min(max(speed, 3 * stripe.side.lean - 1), 3 * stripe.side.lean + 1)
    return converted, 1 - missed


@pytest.mark.parametrize(
    ("side", "start", "width"),
    [
        (Side.LEFT, 200, 227),
        (Side.RIGHT, 700, 200),
        (Side.LEFT, 30, 249),
        (Side.RIGHT, 600, 451),
        (Side.LEFT, 400, 9),
    ],
)
def test_same_interior_and_statistically_the_same_fringe(side, start, width):
    stripe = Stripe(Biome.HALLOW, side, start, width, seed=width)
    ours = stripe.area(BOUNDS).mask_over(BOUNDS)
    theirs, chance = transcribed(stripe, np.random.default_rng(0))
    assert ours[chance == 1].all()
    assert not ours[chance == 0].any()
    for low, high in ((0, 0.2), (0.2, 0.5), (0.5, 0.8), (0.8, 1)):
        band = (low < chance) & (chance <= high) & (chance < 1)
        spread = np.sqrt((chance[band] * (1 - chance[band])).sum())
        assert abs(ours[band].sum() - chance[band].sum()) <= 4 * spread + 1
        assert abs(ours[band].sum() - theirs[band].sum()) <= 6 * spread + 1


@pytest.mark.parametrize("side", Side)
@pytest.mark.parametrize("width", [200, 498])
def test_the_forecasts_intervals_hold_the_conversions_tiles(side, width):
    seeds, widths = np.arange(1, 61, dtype=np.int32) * 99991, np.full(60, width, np.int32)
    bounds = Box(0, 0, 2000, 400)
    lefts, rights = stripe_edges(seeds, side, widths, 399)
    widest = stripe_edges(seeds, side, widths, 399, widest=True)
    masks = [
        Stripe(Biome.HALLOW, side, 1000, width, seed).area(bounds).mask_over(bounds)
        for seed in seeds
    ]
    middle_rows = np.array(masks)[:, :, 2::5]
    assert middle_rows.sum(axis=1).mean() == pytest.approx((rights - lefts).mean(), abs=1)
    columns = np.arange(2000)[None, :, None] - 1000
    # One tile of play, for an edge that falls exactly on a column and is rounded either way.
    outside = (columns < widest[0][:, None] - 1) | (columns > widest[1][:, None])
    assert not (middle_rows & outside).any()


@pytest.mark.parametrize(
    ("width", "dungeon_x", "left", "right", "widths"),
    [
        (4200, 500, (840, 1255), (2524, 2940), (200, 249)),
        (4200, 3700, (1260, 1675), (2944, 3360), (200, 249)),
        (6400, 500, (1280, 1913), (3846, 4480), (304, 379)),
        (6400, 5900, (1920, 2553), (4486, 5120), (304, 379)),
        (8400, 500, (1680, 2511), (5048, 5880), (400, 498)),
        (8400, 7900, (2520, 3351), (5888, 6720), (400, 498)),
    ],
)
def test_starts_and_widths_fill_their_ranges(width, dungeon_x, left, right, widths):
    world = flat_world(width, 4, ground=1, dungeon_x=dungeon_x)
    for scenario in scenarios(world, GameVersion.parse("1.4.5")):
        for stripe in (scenario.hallow, scenario.evil):
            assert stripe.start_x == (left if stripe.side is Side.LEFT else right)
            assert (min(stripe.widths), max(stripe.widths), len({*stripe.starts})) == (*widths, 100)

    layout = Side.LEFT if dungeon_x < width // 2 else Side.RIGHT
    seeded = [
        scenarios(world.with_header(seed=str(n**2)), GameVersion(279), dungeon_side=layout)[0]
        for n in range(900)
    ]
    for side, expected in ((Side.LEFT, left), (Side.RIGHT, right)):
        starts = [
            stripe.starts[0] for s in seeded for stripe in (s.hallow, s.evil) if stripe.side is side
        ]
        assert (min(starts), max(starts)) == expected
    assert {s.hallow.widths[0] for s in seeded} == {*seeded[0].evil.widths}


@pytest.mark.parametrize(
    ("seed", "draws"), [("0", (372, 281, 227)), ("1395236827", (343, 280, 238))]
)
def test_the_seed_gives_sides_starts_and_the_hallows_width(seed, draws):
    inner, outer, width = draws
    likeliest = forecast(flat_world(4200, 4, ground=1, seed=seed)).scenarios[0]
    assert (likeliest.hallow.side, likeliest.hallow.widths) == ("left", (width,))
    assert likeliest.hallow.starts == (int(4200 * (outer * 0.001)),)
    assert likeliest.evil.starts == (int(4200 * (1 - inner * 0.001)),)


def test_the_wander_is_as_wide_as_the_rules_make_it():
    seeds = np.random.default_rng(0).integers(0, 2**31 - 1, 3000, np.int32)
    lefts, rights = stripe_edges(seeds, Side.LEFT, np.full(3000, 220, np.int32), 2200)
    deviations = ((lefts + rights) / 2).std(axis=0)[[50, 120, 200, 320, 440]]
    assert deviations == pytest.approx([19, 32, 43, 55, 65], rel=0.07)
