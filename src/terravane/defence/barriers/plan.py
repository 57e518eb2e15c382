"""A barrier as a plan: what it goes around, whether it holds, and when it may not be built."""

from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from terravane.areas.parsing import Areas
from terravane.defence.barriers import site, targets
from terravane.defence.barriers.barrier import Barrier, Leg
from terravane.defence.barriers.rings import plan_barrier
from terravane.defence.leaks.find import inspect, protected_areas
from terravane.defence.leaks.report import LeakReport
from terravane.defence.reach.threat import Threat
from terravane.edits.plan import Plan
from terravane.edits.purify import plan_purify
from terravane.errors import InputError, RefusedError
from terravane.game.ids import Block
from terravane.game.versions import GameVersion
from terravane.notices import ASK, Notice, Remedy, note, warning
from terravane.spread.cells import Trait
from terravane.words import counted, listed
from terravane.world.area import Area
from terravane.world.changes import Changes
from terravane.world.places import Place, places
from terravane.world.world import World

DEFAULT_LINING = "Gray Brick"

_SUFFIX = "quarantined"


@dataclass(frozen=True, eq=False, kw_only=True)
class QuarantinePlan(Plan):
    """`after` has the barrier built."""

    barrier: Barrier
    contains: bool  # Whether it holds the infection in, not out.
    enclosed: Area = field(repr=False)  # With any protected area that needed no barrier.
    # `find_leaks` on `after`: of the protected area, or of all that lies outside the barrier.
    check: LeakReport = field(repr=False)
    infected_inside: int = 0  # Blocks that a protecting barrier shuts in, and which have to go.
    purified: int = 0  # Tiles changed by `purify`.

    @property
    def legs(self) -> tuple[Leg, ...]:
        return self.barrier.legs

    @property
    def rings(self) -> tuple[tuple[tuple[int, int], ...], ...]:
        return self.barrier.rings

    @property
    def band(self) -> Area:
        return self.barrier.band

    @property
    def lining(self) -> int:
        return self.barrier.work.lining

    @property
    def dug(self) -> Counter[int]:
        """The solid blocks to dig, by id. That includes those which lining replaces."""
        return self.barrier.work.dug

    @property
    def placed(self) -> int:
        return self.barrier.work.to_place.size

    @property
    def v_may_land_inside(self) -> bool:
        return not self.contains and self.check.v_may_land_inside

    @property
    def chance_of_the_v(self) -> float:
        return self.check.chance_of_the_v if self.v_may_land_inside else 0.0

    @property
    def is_within_reach(self) -> bool:
        """Whether a player can get to all of the work: nobody can go right to the world's edge."""
        reachable = site.within_reach(self.before.tiles)
        return all(leg.box.within(reachable) == leg.box for leg in self.legs)

    @property
    def places_inside(self) -> list[Place]:
        return [p for p in places(self.before) if self.enclosed.within(p.box).mask.any()]

    @property
    def notices(self) -> tuple[Notice, ...]:
        return tuple(dict.fromkeys(super().notices))  # A refusal is one of the others.

    def to_json(self) -> dict[str, Any]:
        return {
            **self.check.to_json(),
            **super().to_json(),
            "contains": self.contains,
            "dig": self.dug.total(),
            "place": self.placed,
            "lining": Block.name(self.lining),
            "dig_by_block": {Block.name(block): tiles for block, tiles in self.dug.most_common()},
            "rings": self.rings,
            "legs": [leg.to_json() for leg in self.legs],
            "steps": sum(len(leg.stretches) for leg in self.legs),
            "infected_inside": self.infected_inside,
            "purified": self.purified,
            "v_may_land_inside": self.v_may_land_inside,
            "chance_of_the_v": self.chance_of_the_v,
        }

    def _own_notices(self) -> tuple[Notice, ...]:
        notices = [_shuts_in(self.infected_inside)] if self.infected_inside else []
        if self.contains and (inside := self.places_inside):
            names = listed(place.name for place in inside)
            text = f"It shuts {names} in with the infection."
            notices.append(warning(text, Remedy("ring a place instead", protect=ASK, contain=None)))
        if self.contains and not self.check.sealed:
            notices.append(note("There is other infection outside it, or the V will bring some."))
        return tuple(notices)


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
    return plan.apply()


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

    `contain` is True for all infection, a biome's name, "evil", or an area. A protecting barrier
    takes in the ground that homes and pylons count, and `purify` cleanses all that it encloses.
    Like `find_leaks`, it goes by Hardmode's rules.

    A plan can be looked at but not saved if it shuts infection in with what it protects, or if the
    world's modded blocks are unknown.
    """
    if (protect is None) == (contain is False):
        raise InputError("Give either an area to protect, or the infection to contain.")
    if purify and protect is None:
        raise InputError("Only the inside of a protecting barrier can be purified.")
    threat = Threat(world, world.played_in(game))
    block = site.lining_block(threat, lining)
    if protect is None:
        return _guarded(_containing(threat, contain, block))
    return _guarded(_protecting(threat, protected_areas(world, protect), block, purify))


def _containing(threat: Threat, contain: Areas | bool, lining: int) -> QuarantinePlan:
    world = threat.world
    barrier = plan_barrier(
        threat, *targets.infection_to_contain(threat, contain), lining, contains=True
    )
    after = world.with_tiles(barrier.tiles)
    rest = Area.of_box(world.tiles.box, "the rest of the world")
    return QuarantinePlan(
        before=world,
        after=after,
        game=threat.rules.game,
        suffix=_SUFFIX,
        barrier=barrier,
        contains=True,
        enclosed=barrier.enclosed,
        check=inspect(
            threat, after, [rest.without(barrier.enclosed, barrier.band)], find_yards=False
        ),
    )


def _protecting(threat: Threat, areas: list[Area], lining: int, purify: bool) -> QuarantinePlan:
    world, game = threat.world, threat.rules.game
    # A barrier far off may let the V land behind it, where one close in would not.
    as_it_is = inspect(threat, world, areas, find_yards=False)
    barrier = _around(threat, as_it_is, targets.in_danger(as_it_is, areas), lining)
    enclosed = Area.union([barrier.enclosed, *areas])
    walled = world.with_tiles(barrier.tiles)
    after = plan_purify(walled, area=enclosed).after if purify else walled
    unchanged = not (barrier.rings or purify)
    sources = after.tiles.look_up(
        threat.rules.each(after.tiles.palette, Trait.SOURCE), enclosed.box
    )
    return QuarantinePlan(
        before=world,
        after=after,
        game=game,
        suffix=_SUFFIX,
        barrier=barrier,
        contains=False,
        enclosed=enclosed,
        check=as_it_is if unchanged and world.hardmode else inspect(threat, after, areas),
        infected_inside=int(np.count_nonzero(sources & enclosed.mask)),
        purified=Changes(walled.tiles, after.tiles).count if purify else 0,
    )


def _around(threat: Threat, report: LeakReport, cores: list[Area], lining: int) -> Barrier:
    """With room for homes and pylons, unless a build is in the way. The check then names them."""
    roomy = [targets.with_room_to_live(threat, core) for core in cores]
    try:
        return plan_barrier(threat, report.threats, roomy, lining, contains=False)
    except RefusedError:
        if roomy == cores:
            raise
    return plan_barrier(threat, report.threats, cores, lining, contains=False)


def _guarded(plan: QuarantinePlan) -> QuarantinePlan:
    shut_in = _shuts_in(plan.infected_inside) if plan.infected_inside else None
    refusal = plan.after.refusal or plan.before.sidecar_problem or shut_in
    return replace(plan, after=replace(plan.after, refusal=refusal))


def _shuts_in(blocks: int) -> Notice:
    return warning(
        f"The barrier protects nothing while it shuts in {counted(blocks, 'infected block')}.",
        Remedy("make purifying the inside part of the plan", purify=True),
    )
