"""A seed, and what each version of the game makes of it."""

from dataclasses import dataclass, field
from functools import cache, cached_property

from terravane.game import secrets as secret
from terravane.game.biomes import Biome
from terravane.game.misc import misc_tables
from terravane.game.secrets import Secrets
from terravane.game.seeds import seed_number, whole_number
from terravane.game.units import Layout
from terravane.game.versions import LAST_1_4_4, NEWEST_GAME, Era, GameVersion
from terravane.seeds.replay import Replay, replay_seed

SIZES = ("small", "medium", "large")
LONGEST_TYPED = 40  # In UTF-16 units.


@dataclass(frozen=True)
class Seed:
    text: str  # Without the numbers that a copied seed begins with.
    size: str
    parts: int = 1  # 4 or 5 in the copied forms.
    game_mode: int = 0
    evil: Biome | None = None
    special: int = 0  # The five-part form's bits.
    # What was pasted, if something had to be taken off it.
    tidied_from: str | None = field(default=None, compare=False)

    def __str__(self) -> str:
        """In the form that it came in."""
        if self.parts == 1:
            return self.text
        numbers = SIZES.index(self.size) + 1, self.game_mode + 1, 1 + (self.evil is Biome.CRIMSON)
        return ".".join(map(str, (*(*numbers, self.special)[: self.parts - 1], self.text)))

    def versions(self, made_in: str | GameVersion | None = None) -> tuple[GameVersion, ...]:
        """The versions that may have created the world, newest first."""
        if made_in is not None:
            return (_version(made_in),)
        if self.needs_1_4_5:
            return (NEWEST_GAME,)
        return (LAST_1_4_4,) if self.parts == 4 else (NEWEST_GAME, LAST_1_4_4)

    @property
    def needs_1_4_5(self) -> bool:
        """Whether it has secrets that no older game could have given a world."""
        if self.parts > 1 and secret.split_phrases(self.text, NEWEST_GAME)[0]:
            return True
        if self.parts == 5:  # Up to 1.4.4, the text alone turned special seeds on.
            named = secret.specials_named(self.text, LAST_1_4_4)
            return named != secret.specials_of_bits(self.special)
        return False

    def generation(self, made_in: GameVersion) -> "Generation":
        """How one version makes a world of it."""
        text = self.text
        if self.parts > 1 and made_in.era >= Era.V1_4_5:
            phrases, rest = secret.split_phrases(text, made_in)
            if cut(rest) == rest:
                secrets = secret.specials_of_bits(self.special) | phrases
                return Generation(self, made_in, text, secrets, rolled=not rest)
            text = cut(str(self))  # Too long for a copied seed: all of it counts as typed.
        elif self.parts == 1:
            text = cut(text)
        secrets = secret.specials_named(text, made_in) | secret.specials_of_bits(self.special)
        if phrase := secret.phrase_named(text, made_in):
            secrets = frozenset([phrase])
        return Generation(self, made_in, text, secrets, rolled=bool(secrets))


@dataclass(frozen=True)
class Generation:
    """What one version of the game makes of a seed."""

    seed: Seed
    made_in: GameVersion
    text: str  # What the number comes from, and what the header stores.
    secrets: Secrets
    rolled: bool  # The game rolls a number of its own in place of the text's.

    @property
    def is_text(self) -> bool:
        return whole_number(self.text) is None

    @property
    def made_in_or_alike(self) -> str:
        """The version's name where it is only a guess: 1.4.5 makes the same of nearly any seed."""
        if self.made_in == NEWEST_GAME and self.secrets == self._secrets_in("1.4.5"):
            return "1.4.5 or later"
        return self.made_in.short_name

    def _secrets_in(self, version: str) -> Secrets:
        return self.secrets and self.seed.generation(_version(version)).secrets

    @property
    def number(self) -> int | None:
        """What the world is generated from; None where the text does not tell."""
        return None if self.rolled else seed_number(self.text, self.made_in.era)

    @cached_property
    def replay(self) -> Replay | None:
        number = self.number
        if number is None:
            return None
        return replay_seed(number, self.seed.size, self.made_in.era, self.secrets)

    @property
    def layout(self) -> Layout:
        """Without a replay, the layers are only typical ones."""
        if self.replay:
            return self.replay.layout
        width, height = misc_tables().world_sizes[self.seed.size]
        surface = secret.MOLE_SURFACE if secret.MOLE_PEOPLE in self.secrets else height * 0.26 + 25
        rock_share = 0.6 if secret.DONT_DIG_UP in self.secrets else 0.4
        return Layout(width, height, round(surface), round(height * rock_share))

    def to_json(self) -> dict[str, object]:
        return {
            "seed": self.seed.text,
            "seed_as_read": str(self.seed),
            "seed_is_text": self.is_text,
            "size": self.seed.size,
            "made_in": self.made_in.short_name,
            "secret_seeds": secret.secret_names(self.secrets) if self.secrets else [],
        }


def cut(text: str) -> str:
    """As much as the game takes of a typed seed. It never splits a character in two."""
    return text.encode("utf-16-le", "replace")[: 2 * LONGEST_TYPED].decode("utf-16-le", "ignore")


_version = cache(GameVersion.parse)  # A list of seeds asks for the same one thousands of times.
