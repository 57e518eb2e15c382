"""A seed as players paste it: copied from the game in either form, or bare."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache

from terravane.errors import InputError
from terravane.game.biomes import Biome
from terravane.game.datafiles import data_file
from terravane.game.ids import squash
from terravane.game.replay import Replay, replay_seed
from terravane.game.seeds import seed_number
from terravane.game.units import Layout
from terravane.game.versions import NEWEST_GAME, Era, GameVersion

SIZES = ("small", "medium", "large")
LAST_1_4_4 = GameVersion(279)

# Each secret seed's header flag and what is typed for it, in the order of the copied form's bits.
SECRET_SEEDS = {
    "drunk": ("5162020",),
    "not_the_bees": ("notthebees",),
    "for_the_worthy": ("fortheworthy",),
    "tenth_anniversary": ("celebrationmk10", "5162021", "5162011"),
    "dont_starve": ("constant", "theconstant", "eye4aneye", "eyeforaneye"),
    "remix": ("dontdigup",),
    "no_traps": ("notraps",),
    "zenith": ("getfixedboi",),
    "skyblock": ("skyblock",),
}
_FLAG_OF_WORD = {word: flag for flag, words in SECRET_SEEDS.items() for word in words}
_ZENITH = frozenset(SECRET_SEEDS) - {"skyblock"}

_LONGEST = 1000
_BLANKS = " \t\r\n\u00a0\u200b\u200e\u200f\u202f\u3000\ufeff"
_CONTROL = re.compile("[\x00-\x1f\x7f]")
_QUOTED = re.compile("[\"'`\u2018\u201c](.*)[\"'`\u2019\u201d]")
_COPIED = re.compile(
    r"(?:seed\s*:?\s*)?([0-9])\s*\.\s*([0-9])\s*\.\s*([0-9])\s*\.(?:\s*([0-9]{1,4})\s*\.(?=.))?(.*)",
    re.IGNORECASE,
)
# The game would hash these as text, but far more often they are a number or a copy gone wrong.
_MANGLED = {
    "a copied seed with a part missing or too long": re.compile(r"[0-9]\.[0-9]\..*"),
    "a number that a spreadsheet has reformatted": re.compile(
        r"-?[0-9]{1,3}([,.' \u202f][0-9]{3})+([.,]0+)?"
        r"|-?[0-9]+[.,]0+|-?[0-9]([.,][0-9]+)?[eE]\+[0-9]+"
    ),
}


@dataclass(frozen=True)
class Seed:
    text: str  # As the world's header stores it.
    size: str
    parts: int = 1  # 4 or 5 in the copied forms.
    game_mode: int = 0
    evil: Biome | None = None
    secrets: frozenset[str] = frozenset()  # Header flags.

    @property
    def has_phrases(self) -> bool:
        """Whether it holds any of 1.4.5's secret phrases."""
        return "|" in self.text

    @property
    def names_a_secret(self) -> bool:
        """Whether the text is a secret seed's name. The game then rolls a number of its own."""
        return bool(self.secrets and _secrets_named(self.text))

    def versions(self, made_in: str | GameVersion | None = None) -> tuple[GameVersion, ...]:
        """The versions that may have created the world, newest first."""
        if made_in is not None:
            return (_version(made_in),)
        if self.parts == 4:
            return (LAST_1_4_4,)
        secret_with_number = self.secrets and not self.names_a_secret
        if self.has_phrases or secret_with_number or "skyblock" in self.secrets:
            return (NEWEST_GAME,)
        return NEWEST_GAME, LAST_1_4_4

    def secrets_in(self, made_in: GameVersion) -> frozenset[str]:
        """Before 1.4.5, "skyblock" was a seed like any other."""
        return self.secrets - {"skyblock"} if made_in.era < Era.V1_4_5 else self.secrets

    def number(self, made_in: GameVersion) -> int | None:
        """What the world was generated from; None where the text does not tell."""
        if self.secrets_in(made_in) and (self.names_a_secret or made_in.era < Era.V1_4_5):
            return None
        return seed_number(self.text, made_in.era)

    def replay(self, made_in: GameVersion) -> Replay | None:
        number = self.number(made_in)
        if number is None:
            return None
        return replay_seed(number, self.size, made_in.era, self.secrets_in(made_in))

    def typical_layout(self) -> Layout:
        """Stands in where there is no replay. Only the width and the height are exact."""
        width, height = data_file("misc")["world_sizes"][self.size]
        rock_percent = 60 if "remix" in self.secrets else 40
        return Layout(width, height, height * 26 // 100 + 25, height * rock_percent // 100)


def parse_seed(pasted: str | int, size: str | None = None, *, own_size_wins: bool = False) -> Seed:
    """Reads `1.1.2.436095035`, `1.1.2.0.436095035`, or a bare number or text with its `size`."""
    # The game hashes what was typed: whole letters and plain spaces, not a web page's.
    text = unicodedata.normalize("NFC", str(pasted)).strip(_BLANKS).replace("\u00a0", " ")
    if quoted := _QUOTED.fullmatch(text):
        text = quoted[1].strip(_BLANKS)
    if not text:
        raise InputError("The seed is empty. Copy it from the game's list of worlds.")
    if len(text) > _LONGEST or _CONTROL.search(text):
        raise InputError(
            "That is not a seed: one is a line of plain text, with no tabs or control codes."
        )
    if size is not None and (size := size.strip().lower()) not in SIZES:
        raise InputError(f'"{size}" is not a size. Choose small, medium or large.')
    if copied := _COPIED.fullmatch(text):
        return _copied_seed(copied, size, own_size_wins)

    for damage, pattern in _MANGLED.items():
        if pattern.fullmatch(text):
            raise InputError(
                f'"{text}" looks like {damage}. Copy the seed from the game again.\n'
                "If it really is the seed's text, put size, difficulty and evil before it, as in "
                f"1.1.1.0.{text}"
            )
    if size is None:
        raise InputError(
            f'The seed "{text}" does not give the world\'s size. Add --size small, medium or large.'
        )
    return Seed(text, size, secrets=_secrets_named(text))


def is_plainly_a_seed(text: str) -> bool:
    """A copied seed or a whole number, and so not one word of a longer seed."""
    return bool(_COPIED.fullmatch(text) or text.isdecimal())


def _copied_seed(copied: re.Match[str], size: str | None, own_size_wins: bool) -> Seed:
    size_digit, difficulty, evil = map(int, copied.groups()[:3])
    special, text = copied[4], copied[5].strip(_BLANKS)
    if not text:
        raise InputError(f'"{copied[0]}" ends before the seed itself. Copy it from the game again.')
    if not (1 <= size_digit <= 3 and 1 <= difficulty <= 4 and 1 <= evil <= 2):
        raise InputError(
            f'"{copied[0]}" is not the seed of a standard world: a copied seed begins with the '
            "size (1 to 3), the difficulty (1 to 4) and the evil (1 or 2)."
        )
    own_size = SIZES[size_digit - 1]
    if size not in (None, own_size) and not own_size_wins:
        raise InputError(f'"{copied[0]}" is a {own_size} world, not {size}. Leave --size out.')
    if special is None:
        secrets = _secrets_named(text)
    elif int(special) >> len(SECRET_SEEDS):
        raise InputError(f'"{copied[0]}" has an unknown secret seed, {special}. Copy it again.')
    else:
        flags = (flag for bit, flag in enumerate(SECRET_SEEDS) if int(special) >> bit & 1)
        secrets = _with_implied(frozenset(flags))
    biome = Biome.CRIMSON if evil == 2 else Biome.CORRUPTION
    return Seed(text, own_size, 4 if special is None else 5, difficulty - 1, biome, secrets)


def _secrets_named(text: str) -> frozenset[str]:
    flag = _FLAG_OF_WORD.get(text.lstrip("0") if text.isdigit() else squash(text))
    return _with_implied(frozenset([flag])) if flag else frozenset()


def _with_implied(secrets: frozenset[str]) -> frozenset[str]:
    return secrets | _ZENITH if "zenith" in secrets else secrets


_version = cache(GameVersion.parse)  # A list of seeds asks for the same one thousands of times.
