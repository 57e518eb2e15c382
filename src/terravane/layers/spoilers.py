"""What is held back from a player who wants to explore."""

from enum import StrEnum


class Spoils(StrEnum):
    """What a mark, or a part of an answer, gives away."""

    NOTHING = "nothing"
    UNDERGROUND = "underground"  # Only what lies below the surface is held back.
    AETHER = "aether"  # All of it is.
