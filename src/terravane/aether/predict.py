"""The Aether's place, from the seed alone."""

from dataclasses import dataclass
from itertools import islice

from terravane.aether.sites import FIRST_WITH_AETHER, Search, Site
from terravane.game.pasted import Seed, parse_seed
from terravane.game.random_kernel import GameRandom
from terravane.game.replay import Replay
from terravane.game.versions import Era, GameVersion

# Of the real worlds in docs/accuracy.md: in how many the first site is the Aether, and of how many.
FIRST_SITE_RECORD = 14, 15

TOO_OLD = "Worlds created before 1.4.4 have no Aether, even once a newer game has saved them."
SKYBLOCK = "The game builds no Aether in a Skyblock world."
_ROLLED_IN_1_4_4 = (
    "For a secret seed, 1.4.4 rolls a number of its own and does not show it, so the text "
    "cannot tell. The world's file can."
)
_ROLLED_IN_1_4_5 = (
    "For a secret seed, the game rolls a number of its own, so the name alone cannot tell. "
    "The world's file can."
)
_OTHER_TERRAIN = (
    "This secret seed shapes the land by rules of its own, so the text cannot tell. "
    "The world's file can."
)


@dataclass(frozen=True, eq=False)
class Prediction:
    """What a seed gives if one particular version created the world."""

    seed: Seed
    made_in: GameVersion
    replay: Replay | None = None
    # In the game's order. It takes the first whose square holds no Ebonstone or Crimstone, which
    # a seed alone does not tell.
    sites: tuple[Site, ...] = ()
    exists: bool = True
    reason: str | None = None  # Why there are no sites.

    @property
    def center(self) -> tuple[int, int] | None:
        return self.sites[0].center if self.sites else None

    @property
    def measured(self) -> bool:
        """False for secret seeds and phrases, on which the replay has barely been checked."""
        return not (self.seed.secrets_in(self.made_in) or self.seed.has_phrases)


def predict_aether(
    seed: str | int | Seed,
    *,
    size: str | None = None,
    made_in: str | GameVersion | None = None,
    candidates: int = 4,
) -> Prediction:
    """The Aether of a pasted seed.

    `made_in` is the version that created the world: by default 1.4.4 for the four-part form, and
    otherwise the newest. Another version can put the Aether at the opposite ocean;
    `prediction.seed.versions()` lists those that are possible.
    """
    seed = seed if isinstance(seed, Seed) else parse_seed(seed, size)
    version = seed.versions(made_in)[0]
    if version < FIRST_WITH_AETHER:
        return Prediction(seed, version, exists=False, reason=TOO_OLD)
    if "skyblock" in seed.secrets_in(version):
        return Prediction(seed, version, exists=False, reason=SKYBLOCK)
    number = seed.number(version)
    if number is None:
        reason = _ROLLED_IN_1_4_4 if version.era is Era.V1_4_4 else _ROLLED_IN_1_4_5
        return Prediction(seed, version, reason=reason)
    replay = seed.replay(version)
    if replay is None:
        return Prediction(seed, version, reason=_OTHER_TERRAIN)
    search = Search(replay.layout, not replay.dungeon_on_left, version)
    sites = islice(search.sites(GameRandom(number)), max(candidates, 1))
    return Prediction(seed, version, replay, tuple(sites))
