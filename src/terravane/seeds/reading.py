"""A seed as players paste it: copied from the game in either form, or bare, and often with litter.

The game hashes any text into a seed, so one stray character gives another world without a word.
Litter that can only be litter is taken off here. What might be either is refused.
"""

import re
import unicodedata
from dataclasses import replace

from terravane.errors import InputError
from terravane.game.biomes import Biome
from terravane.game.ids import squash
from terravane.game.secrets import SPECIAL_BITS, split_phrases
from terravane.game.seeds import whole_number
from terravane.game.versions import NEWEST_GAME
from terravane.notices import ASK, Remedy
from terravane.seeds.seed import SIZES, Seed, cut

_LONGEST = 1000
_SIZE_OF_WORD = {word: size for size in SIZES for word in (size, size[0])}
_BLANKS = " \t\r\n\u00a0\u200b\u200e\u200f\u202f\u3000\ufeff"
_CLEAN_NUMBER = re.compile("[0-9]{1,10}")
_CONTROL = re.compile("[\x00-\x1f\x7f]")
_QUOTED = re.compile("[\"'`\u2018\u201c](.*)[\"'`\u2019\u201d]")
_COPIED = re.compile(
    r"([0-9])\s*\.\s*([0-9])\s*\.\s*([0-9])\s*\.(?:\s*([0-9]{1,4})\s*\.(?=.))?\s*(.*)"
)

_PLAIN_SEED = r"-?[0-9]+$|[0-9]\s*\.\s*[0-9]\s*\.\s*[0-9]\s*\."
_LABEL = re.compile(rf"(?:world )?seed(?:\s*[:=]\s*|\s*(?={_PLAIN_SEED}))", re.IGNORECASE)
# The spaced-out "1. 1. 2. 436095035" is a copied seed, and "1. 1.1.2.436095035" a list's first.
LIST_MARK = re.compile(r"(?:[-*\u2022\u2013]|[0-9]{1,5}\)|[0-9]{1,5}\.(?!\s*[0-9]\.\s))\s+")
_SIZE_REMARK = re.compile(rf"\s*[(\[]({'|'.join(SIZES)})(?: world)?[)\]]\.?$", re.IGNORECASE)
# A short number and a dot may be the special seeds of a five-part seed that was cut off.
_FULL_STOP = re.compile(r"(?:(?<=[0-9]{5})|(?<=[0-9][\"'\u2019\u201d]))[.,;!?]$")

# What the last piece of a seed's text may be instead of text, first the likeliest.
_DOUBTS = {
    "a number that a spreadsheet has reformatted": re.compile(
        r"-?[0-9]{1,3}([,.' _\u202f][0-9]{3})+([.,]0+)?"
        r"|-?[0-9]+[.,]0+|-?[0-9]([.,][0-9]+)?[eE]\+[0-9]+"
    ),
    "a copied seed with a part missing, or with something added": re.compile(
        r"(.*\W)?[0-9]\s*[.,]\s*[0-9]\s*[.,].+|[0-9]{1,2}\.[0-9]\.[0-9]\..+|.*([0-9]\.){3}[0-9].*"
    ),
    "a number with stray characters": re.compile(
        r"[\W_]*\d[\W\d_]*|(.*[\W_])?\d{6,}([\W_].*)?|.*\d{1,3}([,.]\d{3}){2,}.*"
    ),
}


def parse_seed(pasted: str | int, size: str | None = None, *, literal: bool = False) -> Seed:
    """Reads `1.1.2.436095035`, `1.1.2.0.436095035`, or a bare number or text with its `size`.

    `literal` takes every character as part of the seed, however much it looks like a slip.
    """
    return read_seed(str(pasted), size, None, literal=literal)


def read_seed(pasted: str, size: str | None, usual_size: str | None, *, literal: bool) -> Seed:
    """The same. `size` must agree with the seed's own; `usual_size` serves if it has none."""
    if _CLEAN_NUMBER.fullmatch(pasted) and (known := size or usual_size):
        return Seed(pasted, _size(known))  # Most of a long list.
    typed = _one_line(pasted)
    text, remarked_size = (typed, None) if literal else _tidied(typed)
    sizes = {_size(each) for each in (size, remarked_size) if each is not None}
    seed = _copied_seed(text, literal)
    if not literal:
        _refuse_doubtful(seed.text if seed else text, typed)
    sizes |= {seed.size} if seed else set()
    if len(sizes) > 1:
        own = seed.size if seed else _size(remarked_size or "")
        raise InputError(
            f'"{typed}" is a {own} world, not {min(sizes - {own})}.',
            *([Remedy("go by the seed's own size", size=None)] if size else []),
        )
    if not (sizes or usual_size):
        raise InputError(
            f'The seed "{text}" does not tell whether the world is small, medium or large.',
            Remedy("say which", size=ASK),
        )
    seed = seed or Seed(text, sizes.pop() if sizes else _size(usual_size or ""))
    return seed if text == typed else replace(seed, tidied_from=typed)


def is_plainly_a_seed(text: str) -> bool:
    """A copied seed or a whole number, and so not one word of a longer seed."""
    return bool(_COPIED.fullmatch(text) or text.isdecimal())


def _one_line(pasted: str) -> str:
    # The game hashes what was typed: whole letters and plain spaces, not a web page's.
    text = unicodedata.normalize("NFC", pasted).strip(_BLANKS).replace("\u00a0", " ")
    if not text:
        raise InputError("The seed is empty. Copy it from the game's list of worlds.")
    if len(text) > _LONGEST or _CONTROL.search(text):
        raise InputError(
            "That is not a seed: one is a line of plain text, with no tabs or control codes."
        )
    return text


def _tidied(text: str) -> tuple[str, str | None]:
    """Without quotes, a label, a list's mark or a full stop; and the size that stood after it."""
    if (mark := LIST_MARK.match(text)) and re.match(_PLAIN_SEED, text[mark.end() :]):
        text = text[mark.end() :]
    remark = _SIZE_REMARK.search(text)
    text = _FULL_STOP.sub("", text[: remark.start()] if remark else text)
    if label := _LABEL.match(text):
        text = text[label.end() :]
    if quoted := _QUOTED.fullmatch(text):
        text = quoted[1]
    return _one_line(text), remark[1] if remark else None


def _size(typed: str) -> str:
    word = typed if typed in SIZES else squash(unicodedata.normalize("NFKC", typed))
    size = _SIZE_OF_WORD.get(word.removesuffix("world"))
    if size is None:
        raise InputError(f'"{typed}" is not a size. Choose small, medium or large.')
    return size


def _copied_seed(text: str, literal: bool) -> Seed | None:
    """None for what the game takes as typed text."""
    copied = _COPIED.fullmatch(text)
    if copied is None:
        return None
    size, difficulty, evil = map(int, copied.groups()[:3])
    special, rest = copied[4], copied[5].strip(_BLANKS)
    if not (1 <= size <= 3 and 1 <= difficulty <= 4 and 1 <= evil <= 2):
        if literal:
            return None
        raise InputError(
            f'"{text}" is not the seed of a standard world: a copied seed begins with the '
            "size (1 to 3), the difficulty (1 to 4) and the evil (1 or 2).",
            _AS_TYPED,
        )
    unfinished = re.fullmatch(r"([0-9]+)\.", rest) if special is None else None
    if not rest or (unfinished and int(unfinished[1]) < 1 << SPECIAL_BITS):
        raise InputError(f'"{text}" ends before the seed itself. Copy it from the game again.')
    unphrased = split_phrases(rest, NEWEST_GAME)[1]
    if special is not None and cut(unphrased) != unphrased:
        return None
    biome = Biome.CRIMSON if evil == 2 else Biome.CORRUPTION
    parts = 4 if special is None else 5
    return Seed(rest, SIZES[size - 1], parts, difficulty - 1, biome, int(special or 0))


def _refuse_doubtful(text: str, typed: str) -> None:
    last_piece = split_phrases(text, NEWEST_GAME)[1]
    if re.search(r"[^\W\d].*\|", last_piece):  # Perhaps a phrase of a later game.
        last_piece = last_piece.rpartition("|")[2]
    # A number that is too long is text to the game, but people do type those.
    if whole_number(text) is not None or re.fullmatch("-?[0-9]+", last_piece):
        return
    for doubt, pattern in _DOUBTS.items():
        if pattern.fullmatch(last_piece):
            raise InputError(
                f'"{typed}" looks like {doubt}, which would make it quite another world. '
                "Copy the seed from the game again.",
                _AS_TYPED,
            )


_AS_TYPED = Remedy("take it as a text seed, exactly as typed", literal=True)
