"""The Aether's place, from the seed alone."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

from terravane.aether.finding.sites import FIRST_WITH_AETHER, Search, Site, center_json
from terravane.game import secrets as secret
from terravane.game.random_kernel import GameRandom
from terravane.game.secrets import Secrets
from terravane.game.versions import GameVersion
from terravane.seeds.reading import parse_seed
from terravane.seeds.replay import Replay
from terravane.seeds.seed import Generation, Seed

# Of the real worlds in docs/accuracy.md: in how many the first site is the Aether, and of how many.
FIRST_SITE_RECORD = 15, 17

_ROLLED = (
    "With this secret seed the game picks a random number of its own to make the world from. "
    "Only the world's file can tell."
)


@dataclass(frozen=True, eq=False)
class AetherPrediction:
    """What a seed gives if one particular version created the world."""

    generation: Generation
    # In the game's order. It takes the first whose square holds no Ebonstone or Crimstone, which
    # a seed alone does not tell.
    sites: tuple[Site, ...] = ()
    exists: bool = True
    reason: str | None = None  # Why there are no sites.

    @property
    def seed(self) -> Seed:
        return self.generation.seed

    @property
    def made_in(self) -> GameVersion:
        return self.generation.made_in

    @property
    def replay(self) -> Replay | None:
        return self.generation.replay

    @property
    def center(self) -> tuple[int, int] | None:
        return self.sites[0].center if self.sites else None

    @property
    def dungeon_side(self) -> str | None:
        if self.replay is None:
            return None
        return "west" if self.replay.dungeon_on_left else "east"

    def to_json(self) -> dict[str, Any]:
        facts = self.generation.to_json() | {"exists": self.exists}
        if self.replay is None or not self.sites:
            return {"x": None, "y": None, **facts, "reason": self.reason}
        layout = self.replay.layout
        return {
            **center_json(layout, self.center),
            **facts,
            "dungeon": self.dungeon_side,
            "world_id": self.replay.world_id,
            "surface": layout.surface,
            "rock": layout.rock,
            "candidates": [
                center_json(layout, site.center) | {"variant": site.variant, "radius": site.radius}
                for site in self.sites
            ],
        }


def predict_aether(
    seed: str | int | Seed,
    *,
    size: str | None = None,
    made_in: str | GameVersion | None = None,
    literal: bool = False,
    candidates: int = 4,
) -> AetherPrediction:
    """The Aether of a pasted seed.

    `made_in` is the version that created the world: by default 1.4.4 for the four-part form, and
    otherwise the newest. Another version can put the Aether at the opposite ocean;
    `prediction.seed.versions()` lists those that are possible.
    """
    seed = seed if isinstance(seed, Seed) else parse_seed(seed, size, literal=literal)
    generation = seed.generation(seed.versions(made_in)[0])
    if reason := why_none_is_built(generation.made_in, generation.secrets):
        return AetherPrediction(generation, exists=False, reason=reason)
    number, replay = generation.number, generation.replay
    if number is None or replay is None:
        return AetherPrediction(generation, reason=_ROLLED)
    party = secret.CELEBRATION in generation.secrets
    search = Search(replay.layout, not replay.dungeon_on_left, generation.made_in, party)
    sites = islice(search.sites(GameRandom(number)), max(candidates, 1))
    return AetherPrediction(generation, tuple(sites))


def why_none_is_built(made_in: GameVersion | None, secrets: Secrets) -> str | None:
    if made_in is None or made_in < FIRST_WITH_AETHER:
        return "Worlds created before 1.4.4 have no Aether, even once a newer game has saved them."
    if secret.DUAL_DUNGEONS in secrets:
        return 'The game builds no Aether in a world with two dungeons ("double daring dangers").'
    if secret.SKYBLOCK in secrets:
        has_pool = secret.FOR_THE_WORTHY not in secrets or secret.CELEBRATION in secrets
        pool = ", only a small pool of shimmer, whose place the seed does not tell" * has_pool
        return f"The game builds no Aether in a Skyblock world{pool}."
    return None
