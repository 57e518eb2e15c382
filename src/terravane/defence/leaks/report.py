"""What a search for leaks finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from terravane.defence.leaks.crossings import LeakReason
from terravane.defence.leaks.homes import AtRisk, at_risk
from terravane.defence.reach import squares
from terravane.defence.reach.squares import Bits
from terravane.game.biomes import Biome, biome_tables
from terravane.game.versions import GameVersion
from terravane.spread.rules import MODS_MAY_SPREAD
from terravane.words import capitalised
from terravane.world.area import Area, Box
from terravane.world.world import World

_FIXES = {
    LeakReason.INSIDE: "Purify or dig out all that is on this side of the barrier.",
    LeakReason.V: "No barrier stops the V. Purify afterwards, or protect a place out of its way.",
    LeakReason.OPEN: "Dig or build a barrier three tiles wide.",
    LeakReason.BRIDGE: "Dig it out to a gap of three, or replace it with brick or wood.",
    LeakReason.SOIL: "Dig out the bare dirt or mud, or replace it with brick or wood.",
    LeakReason.GAP_OF_ONE: "Widen it to three tiles.",
    LeakReason.GAP_OF_TWO: "Widen it to three tiles.",
    LeakReason.MUD: "Replace the bare mud with brick or wood, or dig it back to a gap of three.",
    LeakReason.SAND: "Put brick or wood right under the sand, or dig the sand out.",
    LeakReason.PLANT: "Cover the grass under it with brick or wood, or make the gap four high.",
    LeakReason.VINE: "Line the ceiling with brick or wood, or make the gap 13 high.",
    LeakReason.THORN: "Line the infected side with brick or wood, to six tiles above the ground.",
    LeakReason.JUNGLE_THORN: "Line the jungle's side with brick or wood, or both if it is on both.",
}
_CAUSES = {
    LeakReason.INSIDE: "infected blocks are already inside",
    LeakReason.V: "the V may land inside",
    LeakReason.OPEN: "nothing stands in the way",
    LeakReason.BRIDGE: "blocks that can be infected bridge the barrier",
    LeakReason.SOIL: "grass will creep across on bare dirt or mud",
    LeakReason.GAP_OF_ONE: "a gap of one, and the spread reaches three",
    LeakReason.GAP_OF_TWO: "a gap of two, and the spread reaches three",
    LeakReason.MUD: "bare mud within reach will grow grass",
    LeakReason.SAND: "infected sand will fall across the gap",
    LeakReason.PLANT: "an infected plant will grow within reach of the other side",
    LeakReason.VINE: "an infected vine will hang within reach of the other side",
    LeakReason.THORN: "thorns will grow within reach of the other side",
    LeakReason.JUNGLE_THORN: "jungle thorns will grow into the gap, and can be infected",
}


@dataclass(frozen=True, eq=False)
class Leak:
    x: int
    y: int
    biomes: tuple[Biome, ...]  # Evil first.
    reason: LeakReason
    # The first tiles to be infected past the barrier. Brick in all of them stops this leak.
    tiles: Area = field(repr=False)

    @property
    def biome(self) -> Biome:
        return self.biomes[0]

    @property
    def box(self) -> Box:
        return self.tiles.box

    @property
    def cause(self) -> str:
        return _CAUSES[self.reason]

    @property
    def fix(self) -> str:
        return _FIXES[self.reason]

    @property
    def is_crossing(self) -> bool:
        """False where the infection starts inside."""
        return self.reason not in (LeakReason.INSIDE, LeakReason.V)

    @property
    def is_flaw(self) -> bool:
        """Whether it is a fault in a barrier, and not the lack of one."""
        return self.is_crossing and self.reason is not LeakReason.OPEN

    def to_json(self) -> dict[str, Any]:
        return {
            "x": self.x,
            "y": self.y,
            "biome": self.biome,
            "biomes": self.biomes,
            "reason": self.reason,
            "cause": self.cause,
            "fix": self.fix,
            "box": self.box._asdict(),
            "tiles": self.tiles.size,
        }


@dataclass(frozen=True, eq=False)
class LeakReport:
    """An area, judged by Hardmode's rules."""

    world: World
    game: GameVersion
    area: Area
    # What is inside first, then flaws in a barrier, then open ground, each from the west.
    leaks: tuple[Leak, ...]
    threats: tuple[Biome, ...]  # The biomes that the world has, or will get from its V.
    chance_of_the_v: float  # That it lands inside.
    # "sunflowers", "Chlorophyte" or "Hallow": it holds only thanks to them.
    relies_on: tuple[str, ...]
    # If the jungle is protected: the share of its clean grass that no evil from outside can reach.
    jungle_kept: float | None
    entered: Bits = field(repr=False)  # The area's tiles that can be reached, by squares.
    _exposed: Bits = field(repr=False)
    # What each biome reaches: without a V that lands behind the area's barrier, and with one.
    _from_outside: Mapping[Biome, Bits] = field(repr=False)
    _by_any_way: Mapping[Biome, Bits] = field(repr=False)

    @property
    def sealed(self) -> bool:
        """Whether no tile of the area can be infected. Its homes can be `at_risk` all the same."""
        return not self.leaks

    @property
    def v_may_land_inside(self) -> bool:
        return any(leak.reason is LeakReason.V for leak in self.leaks)

    @property
    def holds_but_for_the_v(self) -> bool:
        """Whether it is sealed, or will be once the V has landed elsewhere."""
        return all(leak.reason is LeakReason.V for leak in self.leaks)

    @property
    def infected_inside(self) -> int:
        return sum(leak.tiles.size for leak in self.leaks if leak.reason is LeakReason.INSIDE)

    @property
    def worst_first(self) -> list[Leak]:
        """Flaws in a barrier, since they can be mended; then the rest, the largest of each kind."""
        order = [LeakReason.INSIDE, LeakReason.OPEN, LeakReason.V]
        others = [leak for leak in self.leaks if not leak.is_flaw]
        others.sort(key=lambda leak: (order.index(leak.reason), -leak.tiles.size))
        return [leak for leak in self.leaks if leak.is_flaw] + others

    @cached_property
    def at_risk(self) -> AtRisk:
        """The area's homes and pylons that infection can harm without getting in."""
        judged = partial(at_risk, self.world, self.game, self.area)
        from_outside = judged(self._from_outside)
        if self.world.hardmode or self.v_may_land_inside:
            return from_outside
        return replace(judged(self._by_any_way), only_by_the_v=not from_outside)

    def needs_a_barrier(self, part: Area | None = None) -> bool:
        """Whether any infection outside the area can get into it, or into a part of it."""
        part = part or self.area
        return bool(
            (squares.unpack(self.entered, self.world.tiles.box, part.box) & part.mask).any()
        )

    def exposed(self, box: Box) -> Area:
        """The tiles of a box that infection from outside can get to, up to the barrier."""
        box = box.within(self.world.tiles.box)
        return Area(box, squares.unpack(self._exposed, self.world.tiles.box, box))

    @property
    def other_ways_in(self) -> tuple[str, ...]:
        """What can infect a block behind any barrier."""
        ways = [MODS_MAY_SPREAD] if self.world.is_modded else []
        if biome_tables(self.game.era).special_spread.altars_infect:
            ways.append(
                "Before 1.4.4, smashing an altar can infect one stone block anywhere in the "
                "caverns, behind any barrier."
            )
        return tuple(ways)

    @property
    def limits(self) -> tuple[str, ...]:
        """What can go wrong even behind a barrier that these rules call tight."""
        if self.sealed and self.at_risk:
            return *self.other_ways_in, f"{capitalised(self.at_risk.in_words)}."
        return self.other_ways_in

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.world.name,
            "game": str(self.game),
            "sealed": self.sealed,
            "leaks": [leak.to_json() for leak in self.leaks],
            "v_may_land_inside": self.v_may_land_inside,
            "chance_of_the_v": self.chance_of_the_v,
            "relies_on": self.relies_on,
            "jungle_kept": self.jungle_kept,
            "homes_at_risk": [npc.kind for npc in self.at_risk.npcs],
            "pylons_at_risk": [pylon.name for pylon in self.at_risk.pylons],
            "limits": self.limits,
        }
