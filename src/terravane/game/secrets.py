"""Secret seeds: the special seeds, which have a bit in a copied seed, and 1.4.5's phrases."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, NamedTuple

from terravane.game.misc import misc_tables
from terravane.game.versions import Era, GameVersion

# A special seed goes by its header flag, and a phrase by its wording.
Secrets = frozenset[str]

DRUNK = "drunk"
NOT_THE_BEES = "not_the_bees"
FOR_THE_WORTHY = "for_the_worthy"
CELEBRATION = "tenth_anniversary"
CONSTANT = "dont_starve"
DONT_DIG_UP = "remix"
GET_FIXED_BOI = "zenith"
SKYBLOCK = "skyblock"

BRING_A_TOWEL = "bring a towel"
DUAL_DUNGEONS = "double daring dangers"
MOLE_PEOPLE = "mole people"
SUCH_GREAT_HEIGHTS = "such great heights"
TOO_EASY = "too easy"

MOLE_SURFACE = 25
_IGNORED = re.compile("[^a-z0-9]")


class _Special(NamedTuple):
    name: str
    typed: tuple[str, ...]


# In the order of the copied form's bits.
_SPECIALS = {
    DRUNK: _Special("Drunk", ("5162020",)),
    NOT_THE_BEES: _Special("Not the bees", ("notthebees",)),
    FOR_THE_WORTHY: _Special("For the worthy", ("fortheworthy",)),
    CELEBRATION: _Special("Celebrationmk10", ("celebrationmk10", "5162021", "5162011")),
    CONSTANT: _Special("The Constant", ("constant", "theconstant", "eye4aneye", "eyeforaneye")),
    DONT_DIG_UP: _Special("Don't dig up", ("dontdigup",)),
    "no_traps": _Special("No traps", ("notraps",)),
    GET_FIXED_BOI: _Special("Get fixed boi", ("getfixedboi",)),
    SKYBLOCK: _Special("Skyblock", ("skyblock",)),
}
SPECIAL_BITS = len(_SPECIALS)
_SPECIAL_OF_WORD = {word: flag for flag, special in _SPECIALS.items() for word in special.typed}
_IN_GET_FIXED_BOI = frozenset(_SPECIALS) - {GET_FIXED_BOI, SKYBLOCK}

# The phrases that a header shows by a flag of their own.
_FLAG_OF_PHRASE = {
    DUAL_DUNGEONS: "dual_dungeons_seed",
    "purify this": "infected_seed",
    "what a horrible night to have a curse": "vampire_seed",
    "royale with cheese": "team_spawns_seed",
}


@cache
def specials_of_bits(bits: int) -> Secrets:
    """The fourth part of a copied seed. The game ignores bits that it has no use for."""
    return _with_implied(flag for bit, flag in enumerate(_SPECIALS) if bits >> bit & 1)


def specials_named(text: str, game: GameVersion) -> Secrets:
    """What typing `text` as the whole seed turns on."""
    flag = _SPECIAL_OF_WORD.get(text.lstrip("0") if text.isdigit() else _compared(text))
    is_known = flag is not None and (flag != SKYBLOCK or game.era >= Era.V1_4_5)
    return _with_implied([flag] if flag and is_known else [])


def phrase_named(text: str, game: GameVersion) -> str | None:
    """The phrase that `text` is, to this version of the game."""
    phrase, since = _phrases().get(_compared(text), (None, game))
    return phrase if game >= since else None


def split_phrases(text: str, game: GameVersion) -> tuple[Secrets, str]:
    """The phrases at the left of `phrase|phrase|seed`, and the rest."""
    phrases = set()
    while "|" in text:
        piece, rest = text.split("|", 1)
        if not (phrase := phrase_named(piece, game)):
            break
        phrases.add(phrase)
        text = rest
    return frozenset(phrases), text


def secrets_in_header(header: Mapping[str, Any], made_in: GameVersion | None) -> Secrets:
    """The seed's text can name a phrase that was off, so flags and layers have the last word."""
    phrases = split_phrases(str(header.get("seed", "")), made_in)[0] if made_in else frozenset()
    shown = {phrase: header[flag] for phrase, flag in _FLAG_OF_PHRASE.items() if flag in header}
    if made_in and made_in.era >= Era.V1_4_5:
        shown[MOLE_PEOPLE] = header["world_surface"] == MOLE_SURFACE
    shown |= {flag: header.get(flag, False) for flag in _SPECIALS}
    if not header["hardmode"]:
        shown[TOO_EASY] = False
    return frozenset(secret for secret in {*phrases, *shown} if shown.get(secret, True))


def header_flags(secrets: Secrets) -> list[str]:
    """The flags that these secrets set in a new world."""
    flags = [_FLAG_OF_PHRASE.get(s, s) for s in secrets if s in _SPECIALS or s in _FLAG_OF_PHRASE]
    return flags + ["hardmode"] * (TOO_EASY in secrets)


def secret_names(secrets: Secrets) -> list[str]:
    """As players know them: the special seeds, then the phrases."""
    specials = [special.name for flag, special in _SPECIALS.items() if flag in secrets]
    return specials + sorted(secrets - _SPECIALS.keys())


def _with_implied(flags: Iterable[str]) -> Secrets:
    """Get fixed boi is the seven before it, and those together are Get fixed boi."""
    specials = frozenset(flags)
    if GET_FIXED_BOI in specials or specials >= _IN_GET_FIXED_BOI:
        return specials | _IN_GET_FIXED_BOI | {GET_FIXED_BOI}
    return specials


def _compared(text: str) -> str:
    return _IGNORED.sub("", text.lower())


@cache
def _phrases() -> dict[str, tuple[str, GameVersion]]:
    return {
        _compared(phrase): (phrase, GameVersion.first_of(since))
        for phrase, since in misc_tables().secret_phrases.items()
    }
