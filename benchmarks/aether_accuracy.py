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
from terravane import Block, Box, Liquid, World
from terravane.aether.building.shape import EAST, LONGEST_TUNNEL, Blueprint
from terravane.aether.building.trees import grow_trees
from terravane.aether.finding.sites import Search, Site
from terravane.game.ids import id_table, tile_set
from terravane.game.random_kernel import GameRandom
from terravane.seeds.stored import generating_numbers

_AROUND_POOL = Box(-75, -25, 76, 25)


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


def predicted(world: World) -> tuple[bool, int | None] | None:
    """Whether the seed gives the header, and which candidate is the Aether. None if secret."""
    prediction = terravane.predict_aether(world.seed, size=world.size_name, made_in=world.made_in)
    if (replay := prediction.replay) is None:
        return None
    header = world.header["world_id"], world.dungeon_on_left, world.layout
    center = terravane.find_aether(world).center
    number = next((site.attempt + 1 for site in prediction.sites if site.center == center), None)
    return (replay.world_id, replay.dungeon_on_left, replay.layout) == header, number


def rebuilt(world: World) -> Shape:
    """Fills the real Aether in, builds ours at its centre, and compares the two."""
    site = terravane.find_aether(world).site
    draft = world.tiles.draft()
    plain = dict.fromkeys(("wall", "liquid", "shape", "flags", "block_paint"), 0)
    draft.set(site.square.grown(10), block=Block.STONE, **plain)
    bare = replace(world, tiles=draft.finish(), chests=(), signs=(), npcs=(), entities=(), rooms=())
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
    logged = _logged_number(world)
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


def _logged_number(world: World) -> int | None:
    steps = json.loads(world.header.get("manifest") or "{}").get("GenPassResults") or []
    return next((step["RandNext"] for step in steps if step["Name"] == "Shimmer"), None)


def tables(folder: Path) -> str:
    found, found_dry, none, seeds, shapes = [], [], [], [], {}
    for name, world, center in worlds(folder):
        if center is None:
            none.append(terravane.find_aether(world).center is None)
            continue
        draft = world.tiles.draft()
        draft.set(liquid=0)
        found.append(terravane.find_aether(world).center == center)
        found_dry.append(terravane.find_aether(world.with_tiles(draft.finish())).center == center)
        seeds += filter(None, [predicted(world)])
        shapes[name] = rebuilt(world)

    checks = {
        "From the file: the centre, to the tile": found,
        "The same, with all liquid taken out first": found_dry,
        "From the file: none, where there is none": none,
        "From the seed: world id, dungeon side, surface and rock": [same for same, _ in seeds],
        "From the seed: the first candidate is the centre": [n == 1 for _, n in seeds],
        "From the seed: the first or the second is": [n in (1, 2) for _, n in seeds],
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
            "Each Aether was filled in with stone and built again from its world's seed. The trees "
            "depend on how long the side tunnels were, which a file no longer tells, so that one "
            "number is searched for (202 values).",
            table(heads, rows),
        ]
    )
