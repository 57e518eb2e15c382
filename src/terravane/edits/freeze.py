"""The game's own switch against the spread."""

from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Any

from terravane.edits.plan import Plan
from terravane.errors import RefusedError
from terravane.notices import Notice, note
from terravane.world.world import SPREAD_STOPPED, World


@dataclass(frozen=True, eq=False, kw_only=True)
class FreezePlan(Plan):
    def to_json(self) -> dict[str, Any]:
        return super().to_json() | {"frozen": self.after.frozen}

    def _own_notices(self) -> tuple[Notice, ...]:
        if not self.after.frozen:
            return ()
        creeping = note(
            "Near the surface, infected grass still grows onto bare dirt and mud, and sprouts "
            "plants, thorns and vines. Stone, sand, ice, other grass and walls are safe."
        )
        the_v = note("The switch does not stop the V that comes when Hardmode begins.")
        return (creeping,) if self.after.hardmode else (creeping, the_v)


def freeze(world: World, *, undo: bool = False) -> World:
    """A new world with Journey mode's no-spread switch set, or with `undo` cleared."""
    return plan_freeze(world, undo=undo).apply()


def plan_freeze(world: World, *, undo: bool = False) -> FreezePlan:
    """The same, as a plan."""
    world.unread.require_records(["powers"])
    if SPREAD_STOPPED not in world.powers:
        raise RefusedError(
            f"A world of Terraria {world.played_in()} has no switch for the spread. "
            "Open and save it once in 1.4 or later."
        )
    after = replace(world, powers=MappingProxyType({**world.powers, SPREAD_STOPPED: not undo}))
    suffix = "unfrozen" if undo else "frozen"
    return FreezePlan(before=world, after=after, game=world.played_in(), suffix=suffix)
