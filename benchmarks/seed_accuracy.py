"""What a seed tells of its land, against the files of real worlds."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import numpy as np
from markdown import table

import terravane
from terravane import Block, Box, Sketch, World
from terravane.game.ids import id_table
from terravane.game.versions import NEWEST_GAME
from terravane.hardmode.risks import STRUCK_FROM
from terravane.hardmode.scenarios import scenarios
from terravane.hardmode.stripe import SLOPE, Side
from terravane.seeds.guesses import Guesses, shaft_edges
from terravane.seeds.seed import Seed
from terravane.seeds.stored import generating_numbers, replay_matches
from terravane.world.places import region

VS = 200
_ROW_STEP = 4
_GAP = 100  # Columns without jungle grass, beyond which any more is a patch of its own.
_MADE_OF = {
    "jungle": "JUNGLE_GRASS CORRUPT_JUNGLE_GRASS CRIMSON_JUNGLE_GRASS",
    "snow": "SNOW_BLOCK ICE_BLOCK CORRUPT_ICE FLESH_ICE HALLOWED_ICE",
    "desert": "SANDSTONE HARDENED_SAND CORRUPT_SANDSTONE CRIMSON_SANDSTONE HALLOW_SANDSTONE "
    "CORRUPT_HARDENED_SAND CRIMSON_HARDENED_SAND HALLOW_HARDENED_SAND",
    "evil": "CORRUPT_GRASS CRIMSON_GRASS EBONSTONE CRIMSTONE EBONSAND CRIMSAND",
    "cloud": "CLOUD RAIN_CLOUD",
}
_SAID = (0, 0.1), (0.1, 0.5), (0.5, 0.9), (0.9, 1.01)


def worlds(folder: Path) -> Iterator[tuple[World, Sketch]]:
    """Each distinct world that an ordinary seed made in 1.4.4 or later, with that seed's sketch."""
    for name, facts in json.loads((folder / "expected.json").read_bytes()).items():
        if facts.get("aether") and ".post." not in name:
            world = terravane.load(folder / name)
            if replay_matches(world) and not world.flag("drunk"):
                yield world, sketch_of(world)


def sketch_of(world: World) -> Sketch:
    """By its number alone, so that a phrase that changes no biome does not hide them."""
    (number,) = generating_numbers(world)
    seed = Seed(str(number), world.size_name, 4, evil=world.evil)
    return terravane.sketch_world(seed, made_in=world.made_in)


def blocks_of(world: World, name: str) -> np.ndarray:
    ids = id_table([getattr(Block, block) for block in _MADE_OF[name].split()])
    return world.tiles.look_up(ids[world.tiles.palette["block"]])


def surface_jungle(world: World) -> tuple[int, int]:
    """The edges that a player would read: of the jungle grass above the Underground."""
    columns, _ = np.nonzero(blocks_of(world, "jungle")[:, : int(world.layout.surface)])
    widest = max(np.split(columns, np.flatnonzero(np.diff(columns) > _GAP) + 1), key=len)
    return int(widest[0]), int(widest[-1])


def straight_vs(world: World) -> np.ndarray:
    """`[V, stripe, west or east, row]`, for random Vs without their wander.

    The first half are laid for the world's own dungeon, and the rest for one on the other side.
    """
    dice, rows = Random(0), np.arange(0, world.height, _ROW_STEP)
    own = Side.LEFT if world.dungeon_on_left else Side.RIGHT
    edges = []
    for side in (own, own.other):
        scenario = scenarios(world, NEWEST_GAME, dungeon_side=side)[0]
        for stripe in (scenario.hallow, scenario.evil) * (VS // 2):
            middle = dice.choice(stripe.starts) + stripe.side.lean * SLOPE * rows
            half = dice.choice(stripe.widths) / 2
            edges.append([middle - half, middle + half])
    return np.clip(edges, 0, world.width).astype(int).reshape(VS, 2, 2, -1)


def shares_of_tiles(tiles: np.ndarray, vs: np.ndarray) -> np.ndarray:
    sums = np.pad(tiles[:, ::_ROW_STEP].cumsum(axis=0), ((1, 0), (0, 0)))
    rows = np.arange(sums.shape[1])
    return (sums[vs[:, :, 1], rows] - sums[vs[:, :, 0], rows]).sum(axis=(1, 2)) / sums[-1].sum()


def shares_of_guesses(biome: Guesses, vs: np.ndarray) -> np.ndarray:
    """`[V, guess]`"""
    wests, easts = biome.below_ground(np.arange(vs.shape[-1], dtype=np.int32) * _ROW_STEP)
    covered = [
        np.maximum(np.minimum(v[:, 1:], easts) - np.maximum(v[:, :1], wests), 0).sum(axis=(0, 2))
        for v in vs
    ]
    return np.array(covered) / (easts - wests).sum(axis=1)


def compared(
    world: World, sketch: Sketch
) -> Iterator[tuple[str, np.ndarray, np.ndarray, np.ndarray]]:
    """For each biome and V: the shares of its guesses, and in the file of its blocks and area."""
    vs = straight_vs(world)
    given = sketch.with_jungle(*surface_jungle(world)).land.jungle
    named = [(biome.name.capitalize(), biome) for biome in sketch.biomes]
    for title, biome in (*named, ("Jungle, its edges given", given)):
        area = region(world, biome.name).mask_over(world.tiles.box)
        real = (shares_of_tiles(tiles, vs) for tiles in (blocks_of(world, biome.name), area))
        yield title, shares_of_guesses(biome, vs), *real


def landmarks(world: World, sketch: Sketch) -> dict[str, float]:
    land, header = sketch.land, world.header
    middle = np.mean(surface_jungle(world))
    shaft = np.mean(shaft_edges(land.first_mass_of_mud, land.replay.setup, world.width), axis=0)
    desert_x = np.median(np.nonzero(blocks_of(world, "desert"))[0])
    patch, (island_x, island_y) = land.evil_patch, land.island
    evil = blocks_of(world, "evil")[patch.box.slices[0], : patch.box.bottom].any(axis=1)
    cloud = blocks_of(world, "cloud")[Box(-60, -30, 60, 60).moved(island_x, island_y).slices]
    ores = [header[f"ore_{ore}"] for ore in ("copper", "iron", "silver", "gold")]
    return {
        "jungle": land.jungle_middles[0] <= middle <= land.jungle_middles[1],
        "shaft": np.quantile(shaft, 0.1) <= middle <= np.quantile(shaft, 0.9),
        "jungle_off": abs(middle - np.median(np.mean(land.jungle.at_the_surface, axis=0))),
        "desert": abs(desert_x - land.likeliest_desert.box.center[0]) < 40,
        "desert_said": land.likeliest_desert.chance,
        "evil": evil.mean() >= 0.8,
        "evil_said": patch.chance,
        "island": cloud.sum() > 100,
        "dungeon_off": abs(header["dungeon_x"] - sketch.header["dungeon_x"]),
        "ores": ores == [getattr(Block, ore.upper()) for ore in land.ores],
        "by_chance": land.evil_by_chance is world.evil,
    }


def tables(folder: Path) -> str:
    biomes, marks = defaultdict(list), defaultdict(list)
    for world, sketch in worlds(folder):
        for title, *shares in compared(world, sketch):
            guessed, blocks, area = shares
            biomes[title].append(
                (guessed.mean(axis=1), (guessed >= STRUCK_FROM).mean(axis=1), blocks, area)
            )
        for name, value in landmarks(world, sketch).items():
            marks[name].append(value)

    errors, calibration = [], []
    for title, each in biomes.items():
        share, chance, blocks, area = np.concatenate(each, axis=1)
        error = 100 * abs(share - blocks)
        own_side = error.reshape(len(each), 2, -1)[:, 0]
        figures = (
            error.mean(),
            np.quantile(error, 0.9),
            own_side.mean(),
            100 * abs(share - area).mean(),
        )
        errors.append([title, *(f"{figure:.1f}" for figure in figures)])
        bins = [(low <= chance) & (chance < high) for low, high in _SAID]
        struck = area >= STRUCK_FROM
        cells = (
            f"{chance[b].mean():.0%} / {struck[b].mean():.0%} ({b.sum():,})" if b.any() else "-"
            for b in bins
        )
        calibration.append([title, *cells])

    def count(name: str) -> str:
        return f"{sum(marks[name])} of {len(marks[name])}"

    def columns(name: str) -> str:
        return f"median {np.median(marks[name]):.0f} columns, worst {max(marks[name]):.0f}"

    places = [
        ["The jungle's middle is in the guesses' middle 80%", count("jungle")],
        ["The same for the shaft alone, without what widens the guesses", count("shaft")],
        ["The jungle's middle, from the middling guess", columns("jungle_off")],
        [
            "The desert is within 40 columns of its likeliest place",
            f"{count('desert')}; {sum(marks['desert_said']):.1f} expected",
        ],
        [
            "Evil is in 80% of the first patch's columns",
            f"{count('evil')}; {sum(marks['evil_said']):.1f} expected",
        ],
        ["The first island is there", count("island")],
        ["The dungeon's entrance", columns("dungeon_off")],
        ["All four ores", count("ores")],
        ["The evil is the one that chance picks (a player may have chosen)", count("by_chance")],
    ]
    said = [f"Said {low:.0%} to {min(high, 1):.0%}" for low, high in _SAID]
    return "\n\n".join(
        [
            table(
                [
                    "Share in the V",
                    "Mean error",
                    "90th percentile",
                    "Mean, own side's Vs",
                    "Mean, by area",
                ],
                errors,
            ),
            table(["Struck: said / happened (Vs)", *said], calibration),
            table(["Place", "Result"], places),
        ]
    )
