"""What an edit costs the player, from one comparison of the world before and after it."""

from dataclasses import dataclass
from typing import Any

from terravane.biomes.towns import HomesAndPylons, count_on
from terravane.game.versions import GameVersion
from terravane.notices import Notice, warning
from terravane.words import listed
from terravane.world.changes import Changes
from terravane.world.records import Pylon, TownNpc
from terravane.world.world import World


@dataclass(frozen=True)
class Consequences:
    homes_lost: tuple[TownNpc, ...]  # So much evil is now near that their homes usually fail.
    pylons_stopped: tuple[Pylon, ...]

    @property
    def summary(self) -> str:
        """A sentence for the headline; empty if nothing is lost."""
        return " ".join(notice.text for notice in self.notices)

    @property
    def notices(self) -> tuple[Notice, ...]:
        evicted = listed(npc.kind for npc in self.homes_lost)
        homes = [warning(f"There is too much evil for the {evicted} to stay.")] if evicted else []
        pylons = (
            warning(f"The {p.name} stops working.", at=(p.x, p.y)) for p in self.pylons_stopped
        )
        return *homes, *pylons

    def to_json(self) -> dict[str, Any]:
        return {
            "homes_lost": [npc.kind for npc in self.homes_lost],
            "pylons_stopped": [pylon.name for pylon in self.pylons_stopped],
        }


def compare(before: World, changes: Changes, game: GameVersion) -> Consequences:
    settled = HomesAndPylons(before, game)
    now, then = count_on(changes.before), count_on(changes.after)
    return Consequences(
        tuple(home.npc for home in settled.homes if settled.is_lost(home, then)),
        tuple(p for p in settled.windows if settled.works(p, now) and not settled.works(p, then)),
    )
