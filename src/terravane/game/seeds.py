"""From a seed's text to the number that starts the game's random generator."""

import os
import re
import zlib
from functools import lru_cache

from terravane.errors import InputError
from terravane.game.versions import Era

LARGEST_SEED = 2**31 - 1

# Stricter than int(), which also takes underscores and other scripts' digits.
_INTEGER = re.compile(r"\s*([+-]?)0*(\d{1,10})\s*", re.ASCII)


@lru_cache(maxsize=16)  # One seed is asked about several times.
def whole_number(text: str) -> int | None:
    """None for what the game takes as text, which includes a number that is too long."""
    integer = _INTEGER.fullmatch(text)
    number = int(integer[1] + integer[2]) if integer else None
    return number if number is not None and -LARGEST_SEED - 1 <= number <= LARGEST_SEED else None


def seed_number(text: str, era: Era) -> int | None:
    """The number that a game of `era` makes of a seed, or None where that cannot be known."""
    if era < Era.V1_3_4:
        return None
    number = whole_number(text)
    if number is None:
        if era < Era.V1_4_0:
            return None  # 1.3 hashed text in a way that differs from one computer to the next.
        checksum = zlib.crc32(text.encode("utf-16-le", "surrogatepass")[::2])
        number = int.from_bytes(checksum.to_bytes(4), signed=True)
    return min(abs(number), LARGEST_SEED)


def pick_random_seed(chosen: int | None) -> int:
    """The seed of our own dice: the one that the user chose, or a fresh one, short to retype."""
    if chosen is None:
        return int.from_bytes(os.urandom(4)) % 1_000_000
    if not 0 <= chosen <= LARGEST_SEED:
        raise InputError(f"A random seed is a whole number from 0 to {LARGEST_SEED}.")
    return chosen
