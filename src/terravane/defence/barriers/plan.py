"""A barrier as a plan: what it goes around, whether it holds, and when it may not be built."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from terravane.areas.parsing import Areas
from terravane.defence.barriers import enclosing, materials
from terravane.defence.barriers.barrier import Barrier, DigStep, Leg
from terravane.defence.barriers.costs import DigEffort, GivenUp, effort_of, given_up
from terravane.defence.barriers.planner import Planner
from terravane.defence.barriers.site import within_reach
from terravane.defence.barriers.specks import PlaceToPurify, Specks
from terravane.defence.barriers.stakes import InfectionAhead
from terravane.defence.leaks.crossings import LeakReason
from terravane.defence.leaks.find import inspect, protected_areas
from terravane.defence.leaks.report import LeakReport
from terravane.defence.reach.threat import Threat
from terravane.edits.plan import Plan
from terravane.errors import InputError
from terravane.game.biomes import EVILS, Biome
from terravane.game.ids import Block
from terravane.game.versions import GameVersion
from terravane.notices import Notice, Remedy, note, warning
from terravane.words import counted
from terravane.world.area import Area, Coordinates
from terravane.world.changes import Changes
from terravane.world.world import World

_SUFFIX = "quarantined"


@dataclass(frozen=True, eq=False, kw_only=True)
class QuarantinePlan(Plan):
    """`after` has the barrier built."""

    barrier: Barrier
    held_in: tuple[Biome, ...]  # The biomes that it was asked to contain.
    protects: bool  # Whether it keeps infection out of an area. It can do both.
    bombs: bool
    shut_in: Area = field(repr=False)  # With the infection that it contains.
    protected: Area = field(repr=False)  # With any area that needed no barrier.
    # `find_leaks` on `after`: of the protected area, or of all that lies outside the barrier.
    check: LeakReport = field(repr=False)
    # The infected tiles that a protecting barrier shuts in, and which have to go.
    to_purify: tuple[Coordinates, Coordinates] = field(repr=False)
    places_to_purify: tuple[PlaceToPurify, ...] = ()  # With those that it may get to meanwhile.
    purified: int = 0  # Tiles changed by `purify`.

    @property
    def contains(self) -> bool:
        return bool(self.held_in)

    @property
    def enclosed(self) -> Area:
        return self.shut_in if self.contains else self.protected

    @property
    def infected_inside(self) -> int:
        return len(self.to_purify[0])

    @property
    def steps(self) -> tuple[DigStep, ...]:
        return self.barrier.steps

    @cached_property
    def effort(self) -> DigEffort:
        return effort_of(self.before, self.barrier)

    @cached_property
    def given_up(self) -> GivenUp:
        return given_up(self.before, self.shut_in)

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
        return self.barrier.work.placed

    @property
    def v_may_land_inside(self) -> bool:
        return self.protects and self.check.v_may_land_inside

    @property
    def chance_of_the_v(self) -> float:
        return self.check.chance_of_the_v if self.v_may_land_inside else 0.0

    @property
    def is_within_reach(self) -> bool:
        """Whether a player can get to all of the work: nobody can go right to the world's edge."""
        reachable = within_reach(self.before.tiles)
        return all(leg.box.within(reachable) == leg.box for leg in self.legs)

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
            "steps": len(self.steps),
            "checklist": [step.to_json() for step in self.steps],
            **self.effort.to_json(),
            "given_up": self.given_up._asdict(),
            "infected_inside": self.infected_inside,
            "to_purify": np.transpose(self.to_purify).tolist(),
            "places_to_purify": [place.to_json() for place in self.places_to_purify],
            "purified": self.purified,
            "v_may_land_inside": self.v_may_land_inside,
            "chance_of_the_v": self.chance_of_the_v,
        }

    def _own_notices(self) -> tuple[Notice, ...]:
        notices = [_shuts_in(self.infected_inside)] if self.infected_inside else []
        if self.protects and self.given_up.is_dear:  # Otherwise the first sentence says it.
            text = f"It gives up {self.given_up.in_words}, shut in with the infection."
            notices.append(warning(text))
        if not (self.protects or self.check.sealed):
            notices.append(note("There is other infection outside it, or the V will bring some."))
        return tuple(notices)


def quarantine(world: World, protect: Areas | None = None, **options: Any) -> World:
    """A new world with the barrier of `plan_quarantine` built. The options are the same."""
    return plan_quarantine(world, protect, **options).apply()


def plan_quarantine(
    world: World,
    protect: Areas | None = None,
    *,
    contain: Areas | bool = False,
    purify: bool = False,
    lining: str | int = materials.DEFAULT_LINING,
    bombs: bool = False,
    game: str | GameVersion | None = None,
    progress: Callable[[], None] | None = None,
) -> QuarantinePlan:
    """A barrier that keeps infection out of `protect`, holds in what `contain` names, or both.

    `contain` is True for all infection, a biome's name, "evil", or an area. A protecting barrier
    takes in the ground that homes and pylons count, and `purify` cleanses all that it encloses. Of
    the jungle it takes what is clean and worth the digging. Like `find_leaks`, it goes by
    Hardmode's rules. With `bombs` it allows for their wider holes. `progress` is called after each
    stage of the work.

    A plan can be looked at but not saved if it shuts infection in with what it protects, or if the
    world's modded blocks are unknown.
    """
    if protect is None and contain is False:
        raise InputError("Give either an area to protect, or the infection to contain.")
    if purify and protect is None:
        raise InputError("Only the inside of a protecting barrier can be purified.")
    progress = progress or (lambda: None)
    threat = Threat(world, world.played_in(game))
    planner = Planner(
        threat, materials.lining_block(threat, lining), bombs=bombs, progress=progress
    )
    ahead = InfectionAhead(threat)
    areas = [] if protect is None else protected_areas(world, protect)
    (contained, held_in), yards = enclosing.enclose(planner, ahead, areas, contain)

    walled, barrier = planner.world, planner.barrier
    specks = Specks.none(walled).with_those_in(yards, ahead, barrier, purify=purify)
    # The check is where the most memory is in use.
    protected, shut_in = _packed(Area.union(yard.area for yard in yards)), _packed(contained)
    del yards, contained
    if areas:
        check = inspect(threat, specks.world, areas)
        # A pocket outside counts too, if other walls shut it in with a part of the jungle.
        pockets = Area.union(leak.tiles for leak in check.leaks if leak.reason is LeakReason.INSIDE)
        if pockets.size and (pockets := pockets.without(protected())).size:
            beyond = [enclosing.Yard(pockets, EVILS, None)]
            specks = specks.with_those_in(beyond, ahead, barrier, purify=purify)
            check = inspect(threat, specks.world, areas) if purify else check
    else:
        rest = enclosing.rest_of_the_world(world, shut_in(), barrier)
        check = inspect(threat, specks.world, [rest], find_yards=False)
    progress()
    return _guarded(
        QuarantinePlan(
            before=world,
            after=specks.world,
            game=threat.rules.game,
            suffix=_SUFFIX,
            barrier=barrier,
            held_in=held_in,
            protects=bool(areas),
            bombs=bombs,
            shut_in=shut_in(),
            protected=protected(),
            check=check,
            to_purify=(specks.cells[0], specks.cells[1]),
            places_to_purify=specks.places,
            purified=Changes(walled.tiles, specks.world.tiles).count if purify else 0,
        )
    )


def _packed(area: Area) -> Callable[[], Area]:
    box, name, bits = area.box, area.name, np.packbits(area.mask, axis=1)
    return lambda: Area(box, np.unpackbits(bits, axis=1, count=box.height).view(np.bool_), name)


def _guarded(plan: QuarantinePlan) -> QuarantinePlan:
    shut_in = _shuts_in(plan.infected_inside) if plan.infected_inside else None
    refusal = plan.after.refusal or plan.before.sidecar_problem or shut_in
    return replace(plan, after=replace(plan.after, refusal=refusal))


def _shuts_in(blocks: int) -> Notice:
    return warning(
        f"The barrier protects nothing while it shuts in {counted(blocks, 'infected block')}.",
        Remedy("make purifying the inside part of the plan", purify=True),
    )
