"""The shape that every edit has."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from terravane.edits.consequences import Consequences
from terravane.game.versions import GameVersion
from terravane.notices import Notice
from terravane.world.changes import Changes
from terravane.world.world import World


@dataclass(frozen=True, eq=False, kw_only=True)
class Plan:
    """An edit that has been worked out, and not yet saved.

    A guard either stops the plan from being made, or sets `after.refusal`. The result can then be
    looked at, but no route writes it.
    """

    before: World
    after: World
    game: GameVersion  # Whose rules it follows.
    suffix: str  # Tells a copy from its original, as in "My World (purified)".

    @property
    def world(self) -> World:
        """The same as `after`."""
        return self.after

    @cached_property
    def changes(self) -> Changes:
        return Changes(self.before.tiles, self.after.tiles)

    @property
    def changes_nothing(self) -> bool:
        before, after = self.before, self.after
        same_settings = before.header == after.header and before.powers == after.powers
        return same_settings and not self.changes.count

    @cached_property
    def consequences(self) -> Consequences:
        if self.after.tiles is self.before.tiles:
            return Consequences(self.before.layout)
        from terravane.edits.comparing import compare  # Slow to import, for a switch or a name.

        return compare(self.before, self.changes, self.game)

    @property
    def notices(self) -> tuple[Notice, ...]:
        """All that a player should read before saving it. A refusal comes first."""
        refusal = (self.after.refusal,) if self.after.refusal else ()
        return *refusal, *self.before.notices, *self.consequences.notices, *self._own_notices()

    def apply(self) -> World:
        """The world after the edit, unless a guard refuses it."""
        self.after.require_no_refusal()
        return self.after

    def to_json(self) -> dict[str, Any]:
        return {
            "name": self.before.name,
            "game": str(self.game),
            "changes": self.changes.to_json(),
            "consequences": self.consequences.to_json(),
        }

    def _own_notices(self) -> tuple[Notice, ...]:
        return ()
