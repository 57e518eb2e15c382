"""Planning a barrier that a player can dig by hand, around an area or around the infection."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from terravane.areas.parsing import Areas, parse_area
from terravane.defence.barriers import site
from terravane.defence.barriers.digging import DigStep, RingDigger
from terravane.defence.barriers.rings import RingPlanner
from terravane.defence.barriers.route import trimmed
from terravane.defence.leaks.find import LeakReport, inspect, protected_areas
from terravane.defence.reach import squares
from terravane.defence.reach.squares import Bits
from terravane.defence.reach.threat import Threat
from terravane.edits.purify import plan_purify
from terravane.errors import InputError, RefusedError
from terravane.game.biomes import BIOMES_BY_NAME, Biome
from terravane.game.ids import AIR, Block
from terravane.game.versions import GameVersion
from terravane.spread.cells import Trait
from terravane.spread.rules import spreads
from terravane.world.area import Area, Box, dilate
from terravane.world.changes import Changes
from terravane.world.flood import regions
from terravane.world.places import Place, places
from terravane.world.tile import is_solid
from terravane.world.tiles import Tiles
from terravane.world.world import World

DEFAULT_LINING = "Gray Brick"

_CONTAINABLE = BIOMES_BY_NAME | {"all": tuple(Biome)}
_SHARED_RING_WITHIN = 24  # Tiles from each of two places.


@dataclass(frozen=True)
class Leg:
    """One straight side of a barrier, three tiles wide."""

    ring: int  # From 1.
    kind: str  # "shaft" or "tunnel"
    box: Box  # From its first tile of work to its last.
    middle: tuple[int, int]  # A tile of its middle line.
    stretches: tuple[DigStep, ...]
    dug: int
    placed: int


@dataclass(frozen=True, eq=False)
class QuarantinePlan:
    before: World
    world: World  # With the barrier built.
    contains: bool  # Whether it holds the infection in, not out.
    legs: tuple[Leg, ...]  # Clockwise around each ring. Sides that need no work are left out.
    rings: tuple[tuple[tuple[int, int], ...], ...]  # The corners of each one's middle line.
    band: Area = field(repr=False)  # The rings themselves.
    enclosed: Area = field(repr=False)
    lining: int
    # Infected blocks that a protecting barrier shuts in, and which have to go.
    infected_inside: int
    purified: int  # Tiles changed by `purify`.
    v_may_land_inside: bool
    chance_of_the_v: float
    # `find_leaks` on `world`: of the protected area, or of all that lies outside the rings.
    check: LeakReport = field(repr=False)

    @cached_property
    def changes(self) -> Changes:
        return Changes(self.before.tiles, self.world.tiles)

    @cached_property
    def dug(self) -> Counter[int]:
        """The solid blocks to dig, by id. That includes those which lining replaces."""
        solid = Block.having("solid")
        dug: Counter[int] = Counter()
        for (old, new), tiles in self.changes.blocks.items():
            if solid[old] and new in (AIR, self.lining):
                dug[old] += tiles
        return dug

    @property
    def is_within_reach(self) -> bool:
        """Whether a player can get to all of the work: nobody can go right to the world's edge."""
        reachable = site.within_reach(self.before.tiles)
        return all(leg.box.within(reachable) == leg.box for leg in self.legs)

    @property
    def places_inside(self) -> list[Place]:
        return [p for p in places(self.before) if self.enclosed.within(p.box).mask.any()]

    @property
    def placed(self) -> int:
        return sum(tiles for (_, new), tiles in self.changes.blocks.items() if new == self.lining)


def quarantine(
    world: World,
    protect: Areas | None = None,
    *,
    contain: Areas | bool = False,
    purify: bool = False,
    lining: str | int = DEFAULT_LINING,
    game: str | GameVersion | None = None,
) -> World:
    """A new world with the barrier of `plan_quarantine` built."""
    plan = plan_quarantine(world, protect, contain=contain, purify=purify, lining=lining, game=game)
    require_buildable(plan)
    return plan.world


def require_buildable(plan: QuarantinePlan) -> None:
    plan.before.require_known_cells()
    if plan.infected_inside:
        raise RefusedError(
            f"The barrier would shut in {plan.infected_inside:,} infected blocks, and so protect "
            "nothing. Add --purify to cleanse what it encloses."
        )


def plan_quarantine(
    world: World,
    protect: Areas | None = None,
    *,
    contain: Areas | bool = False,
    purify: bool = False,
    lining: str | int = DEFAULT_LINING,
    game: str | GameVersion | None = None,
) -> QuarantinePlan:
    """A barrier that keeps infection out of `protect`, or that holds in what `contain` names.

    `contain` is True for all infection, a biome's name, "evil", or an area. `purify` also cleanses
    what a protecting barrier encloses. Like `find_leaks`, it goes by Hardmode's rules.
    """
    if (protect is None) == (contain is False):
        raise InputError("Give either an area to protect, or the infection to contain.")
    if purify and protect is None:
        raise InputError("Only the inside of a protecting barrier can be purified.")
    threat = Threat(world, world.played_in(game))
    material = _material(threat, lining)
    if protect is not None:
        areas = protected_areas(world, protect)
        check = inspect(threat, world, areas)
        biomes = check.threats
        exposed = [core for core in _grouped(world, areas) if check.needs_a_barrier(core)]
        cores = [_with_room_to_live(threat, core) for core in exposed]
    else:
        biomes, cores = _infection(threat, contain)

    rings, tiles = RingPlanner(threat, biomes, contains=protect is None).seal(cores, material)
    walled = world.with_tiles(tiles)
    band = Area.union(ring.band for ring in rings)
    enclosed = Area.union(ring.enclosed for ring in rings)
    if protect is None:
        areas = [Area.of_box(world.tiles.box, "the rest of the world").without(enclosed, band)]
        clean = Area.of_box(Box(0, 0, 0, 0))
    else:
        clean = enclosed = Area.union([*(ring.enclosed for ring in rings), *areas])
    built = plan_purify(walled, area=clean).world if purify else walled
    if rings or purify or protect is None:
        check = inspect(threat, built, areas)

    sources = built.tiles.look_up(threat.rules.each(built.tiles.palette, Trait.SOURCE), clean.box)
    survey = threat.survey(built.tiles, clean.box)
    struck = any((threat.struck(survey, b) & survey.pack(clean)).any() for b in threat.landings)
    return QuarantinePlan(
        before=world,
        world=built,
        contains=protect is None,
        legs=_legs(rings, world.tiles, walled.tiles, material),
        rings=tuple(tuple(ring.corners) for ring in rings),
        band=band,
        enclosed=enclosed,
        lining=material,
        infected_inside=int(np.count_nonzero(sources & clean.mask)),
        purified=Changes(walled.tiles, built.tiles).count if purify else 0,
        v_may_land_inside=struck,
        chance_of_the_v=threat.chance_of_the_v([r.enclosed for r in rings] or areas) * struck,
        check=check,
    )


def _material(threat: Threat, lining: str | int) -> int:
    block = Block.id(lining)
    record = np.array([(block, 0)], [("block", "i2"), ("flags", "u1")])
    plain = block in Block.entries and not Block.having("frame_important")[block]
    lively = Trait.GROUND | Trait.GRASS | Trait.CHLOROPHYTE
    unfit = threat.rules.each(record, lively) | site.among(record, "falling", "removed_on_load")
    if not (plain and is_solid(record)[0]) or unfit[0]:
        raise InputError(
            f"{Block.name(block)} is no lining: that must be a plain solid block which does not "
            "fall, grow or catch the infection. Try Gray Brick or Wood."
        )
    if block >= GameVersion(threat.world.format).block_count:
        raise InputError(f"This world is from before {Block.name(block)}. Try Gray Brick or Wood.")
    return block


def _with_room_to_live(threat: Threat, core: Area) -> Area:
    """With the ground that its homes and pylons count, where that is clean and will stay so.

    Evil that only comes near evicts an NPC as surely as evil that comes in.
    """
    tiles = threat.world.tiles
    homes, windows = threat.homes_and_pylons.surroundings([core])
    clean = []
    for box in (*homes, *windows):
        survey = threat.survey(tiles, box)
        ground = survey.pack(Area.of_box(box).without(core))
        if not any((threat.seeds(survey, biome) & ground).any() for biome in Biome):
            clean.append(Area.of_box(box))
    return Area.union([core, *clean])


def _grouped(world: World, areas: list[Area]) -> list[Area]:
    """What lies close together shares a ring, and the far-apart pieces of an area do not."""
    pieces = []
    for area in areas:
        for patch in _patches(squares.pack(area, world.tiles.box)):
            piece = area.within(patch.box)
            pieces.append(trimmed(Area(piece.box, piece.mask & patch.mask_over(piece.box))))
    groups: list[Area] = []
    for area in pieces:
        while near := [
            group for group in groups if group.box.grown(2 * _SHARED_RING_WITHIN).overlaps(area.box)
        ]:
            groups = [group for group in groups if group not in near]
            area = Area.union([*near, area])
        groups.append(area)
    return sorted(groups, key=lambda group: group.box.left)


def _infection(threat: Threat, contain: Areas | bool) -> tuple[tuple[Biome, ...], list[Area]]:
    """The biomes to hold in, and the patches that they are in, largest first."""
    world = threat.world
    name = "all" if isinstance(contain, bool) else contain
    named = _CONTAINABLE.get(name.strip().lower()) if isinstance(name, str) else None
    survey = threat.survey(world.tiles)
    where = survey.inner if named else survey.pack(parse_area(world, name))
    seeds = {biome: threat.seeds(survey, biome) & where for biome in named or Biome}
    biomes = tuple(biome for biome, bits in seeds.items() if bits.any())
    if not biomes:
        raise RefusedError("There is no such infection to contain. `terravane info` shows what is.")

    cores = _patches(np.bitwise_or.reduce(list(seeds.values())))
    # Whatever else is shut in with it has to be held too.
    present = tuple(b for b in Biome if b in biomes or survey[spreads(b)].any())
    return present, sorted(cores, key=lambda core: -core.size)


def _patches(bits: Bits) -> list[Area]:
    """Some of a world's tiles, as pieces that lie apart, each with a little room around it."""
    occupied = np.pad(bits > 0, [(0, -size % 2) for size in bits.shape])
    coarse = occupied[::2, ::2] | occupied[1::2, ::2] | occupied[::2, 1::2] | occupied[1::2, 1::2]
    size = 2 * squares.SIDE
    patches = [Area.of_cells(*cells) for cells in regions(dilate(coarse, 1), diagonal=True)]
    return [
        Area(
            Box(*(size * edge for edge in p.box)), p.mask.repeat(size, axis=1).repeat(size, axis=0)
        )
        for p in patches
    ]


def _legs(rings: list[RingDigger], before: Tiles, after: Tiles, material: int) -> tuple[Leg, ...]:
    legs = []
    counted = Area.of_box(Box(0, 0, 0, 0))
    solid = Block.having("solid")
    for number, ring in enumerate(rings, 1):
        for trench in ring.trenches:
            old, new = (
                tiles.at_each(trench.xs.ravel(), trench.ys.ravel()) for tiles in (before, after)
            )
            changed = (old["block"] != new["block"]).reshape(trench.xs.shape)
            # A corner belongs to the first of its two sides.
            changed &= ~counted.holds_each(trench.xs, trench.ys)
            dug = changed & solid[old["block"]].reshape(changed.shape)
            placed = changed & (new["block"] == material).reshape(changed.shape)
            counted = Area.union([counted, Area.of_box(trench.box)])
            if stretches := trench.stretches(dug, placed):
                box = Box.enclosing(stretch.box for stretch in stretches)
                middle = trench.box.center
                kind = "shaft" if trench.vertical else "tunnel"
                legs.append(
                    Leg(
                        number,
                        kind,
                        box,
                        middle,
                        tuple(stretches),
                        int(dug.sum()),
                        int(placed.sum()),
                    )
                )
    return tuple(legs)
