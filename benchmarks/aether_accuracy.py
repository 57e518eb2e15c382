"""How well the Aether is found, predicted and rebuilt, on a folder of real worlds."""

import json
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from markdown import table

import terravane
from terravane import AIR, Block, Box, Liquid, Wall, World
from terravane.aether.building.shape import EAST, LONGEST_TUNNEL, Blueprint
from terravane.aether.building.trees import grow_trees
from terravane.aether.finding.sites import Search, Site
from terravane.game.ids import id_table, tile_set
from terravane.game.random_kernel import GameRandom
from terravane.seeds.stored import generating_numbers, logged_draw, replay_matches
from terravane.world.records import Mods

_AROUND_POOL = Box(-75, -25, 76, 25)
_TRIES = 4
_THIRD_TRY = "third-candidate-v279", (266, 660)  # Among the cases beside the folder.


class Shape(NamedTuple):
    pool_tiles: int
    pool_differences: int
    tree_tiles: int
    tree_tiles_alike: int
    # 1.4.5 logs the generator's next number after each step. None for older worlds.
    same_next_number: bool | None


def worlds(folder: Path) -> Iterator[tuple[str, World, tuple[int, int] | None]]:
    """Each distinct world of `expected.json`, with the centre that another reader found."""
    for name, facts in json.loads((folder / "expected.json").read_bytes()).items():
        if "aether" in facts and ".post." not in name and "stitched" not in name:
            center = facts["aether"] and tuple(facts["aether"])
            yield name.removesuffix(".wld"), terravane.load(folder / name), center
    name, center = _THIRD_TRY
    yield name, terravane.load(folder.resolve().parent / "cases" / f"{name}.wld"), center


def predicted(world: World) -> tuple[bool, int | None]:
    """Whether the seed gives the header, and which of the seed's tries is the Aether.

    1.4.4 does not save a secret seed's number, so that is recovered from the world's id.
    """
    center = terravane.find_aether(world).center
    tries = islice(Search.of(world).sites(GameRandom(generating_numbers(world)[0])), _TRIES)
    number = next((site.attempt + 1 for site in tries if site.center == center), None)
    return bool(replay_matches(world)), number


def lived_in(world: World, x: int, y: int) -> World:
    """Drained, with the basin filled in, a house over it, and a hellevator through both."""
    draft = world.tiles.draft()
    draft.set(liquid=0)
    draft.set(Box(x - 40, y, x + 41, y + 20), block=Block.DIRT)
    draft.set(Box(x - 30, y - 14, x + 12, y), block=Block.WOOD_BLOCK, wall=Wall.WOOD)
    draft.set(Box(x - 29, y - 13, x + 11, y - 1), block=AIR)
    draft.set(Box(x + 15, y - 130, x + 19, y + 130), block=AIR)
    return world.with_tiles(draft.finish())


def rebuilt(world: World) -> Shape:
    """Fills the real Aether in, builds ours at its centre, and compares the two."""
    site = terravane.find_aether(world).site
    draft = world.tiles.draft()
    plain = dict.fromkeys(("wall", "liquid", "shape", "flags", "block_paint"), 0)
    draft.set(site.square.grown(10), block=Block.STONE, **plain)
    bare = replace(world, tiles=draft.finish(), chests=(), signs=(), npcs=(), entities=(), rooms=())
    # It is all stone now, so no missing .twld can hide anything there.
    bare = replace(bare, mods=Mods((), cells_known=True, sidecar=b""))
    ours = terravane.add_aether(bare, at=site.center)

    box = _AROUND_POOL.moved(*site.center)
    real_pool, our_pool = (
        each.tiles.look_up(each.tiles.palette["liquid"] == Liquid.SHIMMER, box)
        for each in (world, ours)
    )
    xs, ys = world.tiles.find(id_table(tile_set("gem_trees"))[world.tiles.palette["block"]], box)
    tiles = world.tiles.at_each(xs, ys)[["block", "frame_x", "frame_y"]].tolist()
    real = {(x, y, *tile) for x, y, tile in zip(xs.tolist(), ys.tolist(), tiles, strict=True)}
    groves = [(len(trees & real), next_number) for trees, next_number in _groves(world, site)]
    alike, _ = max(groves)
    logged = logged_draw(world, "Shimmer")
    return Shape(
        int(real_pool.sum()),
        int((real_pool != our_pool).sum()),
        len(real),
        alike,
        None if logged is None else (alike, logged) in groves,
    )


def _groves(world: World, site: Site) -> Iterator[tuple[set[tuple[int, ...]], int]]:
    """Our trees for every length that the two tunnels can have together.

    The tunnels draw their numbers before the trees do, and ended at caves that later steps of the
    generator have altered. So their length is the one thing that a file no longer tells.
    """
    random = GameRandom(generating_numbers(world)[0])
    next(islice(Search.of(world).sites(random), site.attempt, None))
    box = site.square.grown(10)
    blueprint = Blueprint(site, box, random)
    anywhere = blueprint.shell | True
    for _ in range(2 * LONGEST_TUNNEL):
        blueprint.dig_tunnel(EAST, lambda ahead: False, anywhere)  # One more step.
        trial = copy(blueprint)
        trial.random = copy(random)
        trees = grow_trees(trial, world.made_in.era)
        pieces = {(x + box.left, y + box.top, *rest) for tree in trees for x, y, *rest in tree}
        yield pieces, trial.random.raw()


def tables(folder: Path) -> str:
    found, found_dry, found_built, found_unseeded, none, seeds = ([] for _ in range(6))
    shapes = {}
    for name, world, center in worlds(folder):
        if center is None:
            none.append(terravane.find_aether(world).center is None)
            continue
        draft = world.tiles.draft()
        draft.set(liquid=0)
        found.append(terravane.find_aether(world).center == center)
        found_dry.append(terravane.find_aether(world.with_tiles(draft.finish())).center == center)
        built_over = lived_in(world, *center)
        found_built.append(terravane.find_aether(built_over).center == center)
        unseeded = terravane.find_aether(built_over.with_header(generator_version=0)).center
        found_unseeded.append(bool(unseeded and Box.around(*center, 1).holds(*unseeded)))
        seeds.append(predicted(world))
        shapes[name] = rebuilt(world)

    checks = {
        "From the file: the centre, to the tile": found,
        "The same, with all liquid taken out first": found_dry,
        "The same, with the basin filled, a house and a hellevator too": found_built,
        "The same, with the seed lost as well: within a tile": found_unseeded,
        "From the file: none, where there is none": none,
        "From the seed: world id, dungeon side, surface and rock": [same for same, _ in seeds],
        "From the seed: the first try is the centre": [n == 1 for _, n in seeds],
        "From the seed: the first or the second is": [n in (1, 2) for _, n in seeds],
        "From the seed: one of the first three is": [n in (1, 2, 3) for _, n in seeds],
        "Rebuilt: the generator's next number is the one that 1.4.5 logged": [
            shape.same_next_number
            for shape in shapes.values()
            if shape.same_next_number is not None
        ],
    }
    rates = [[check, f"{sum(results)} of {len(results)}"] for check, results in checks.items()]
    rows = [
        [name, shape.pool_tiles, shape.pool_differences, shape.tree_tiles, shape.tree_tiles_alike]
        for name, shape in shapes.items()
    ]
    pool, wrong, trees, alike = (sum(row[column] for row in rows) for column in range(1, 5))
    rows.append(["All", pool, wrong, trees, f"{alike} ({alike / max(trees, 1):.1%})"])
    heads = ["World", "Pool tiles", "Ours differs in", "Gem-tree tiles", "Same id and frames"]
    return "\n\n".join(
        [
            table(["Check", "Worlds"], rates),
            "One world is a Drunk one from 1.4.4, whose seed's text tells nothing: it is replayed "
            "from the number that its id gives back. `third-candidate-v279` was added because its "
            "first two tries miss.",
            "Each Aether was filled in with stone and built again from its world's seed. The trees "
            "depend on how long the side tunnels were, which a file no longer tells, so that one "
            "number is searched for (202 values).",
            table(heads, rows),
        ]
    )
