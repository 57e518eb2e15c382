"""Game versions, the file formats that they write, and the eras that share a set of rules."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property

from terravane.errors import InputError
from terravane.game.misc import Release, misc_tables

OLDEST_FORMAT = 88
NEWEST_FORMAT = 329
_FIRST_OF_1_4_6 = 327


class Era(IntEnum):
    """A run of versions with the same rules. The value is its first file format."""

    BEFORE_1_3_4 = 0
    V1_3_4 = 179
    V1_4_0 = 195
    V1_4_4 = 249
    V1_4_5 = 280  # And all that came after.


@dataclass(frozen=True, order=True)
class GameVersion:
    """A version of the game, identified by the file format that it writes."""

    format: int

    @classmethod
    def parse(cls, version: "str | GameVersion") -> "GameVersion":
        """Reads "1.4.4.9", "1.4.4" (its last patch) or "tModLoader"."""
        if isinstance(version, GameVersion):
            return version
        text = version.strip().lower().removeprefix("v")
        if text in ("tmodloader", "tml"):
            text = "1.4.4"
        matches = _patches_of(text)
        if matches and matches[0].era == matches[-1].era:
            return matches[-1]
        if matches:
            raise InputError(
                f'The rules changed within version "{version}". '
                f"Name one such as {matches[0]} or {matches[-1]}."
            )
        # A patch that came out after this table was written goes by the last one before it.
        if re.fullmatch(r"1\.4\.5\.\d+", text):
            return cls.parse("1.4.5")
        if re.fullmatch(r"1\.4\.[6-9](\.\d+)?", text):
            return cls(NEWEST_FORMAT)
        raise InputError(f'"{version}" is not a Terraria version. Try one such as 1.4.4 or 1.4.6.')

    @classmethod
    def first_of(cls, version: str) -> "GameVersion":
        """The first patch of a version such as "1.4.5"."""
        return _patches_of(version)[0]

    @cached_property
    def era(self) -> Era:
        return max(era for era in Era if era <= self.format)

    @property
    def rules_assumed(self) -> bool:
        """Whether it is only taken to follow 1.4.5's rules: no change is known, or ruled out."""
        return self.format >= _FIRST_OF_1_4_6

    @cached_property
    def short_name(self) -> str:
        """Such as "1.4.4", where that is read as this very patch; else the full name."""
        family = ".".join(str(self).split(".")[:3])
        is_last = self.format in misc_tables().formats and self.parse(family) == self
        return family if is_last else str(self)

    @property
    def wall_count(self) -> int:
        return self._release.walls

    @property
    def block_count(self) -> int:
        return self._release.blocks

    @cached_property
    def _release(self) -> Release:
        """The last release at or before this format."""
        releases = misc_tables().formats
        return releases[max((n for n in releases if n <= self.format), default=min(releases))]

    def __str__(self) -> str:
        name = self._release.game[-1]
        if self.format in misc_tables().formats:
            return name
        return (
            f"format {self.format} ({'after' if self.format > NEWEST_FORMAT else 'about'} {name})"
        )


@cache
def _patches_of(version: str) -> list[GameVersion]:
    return [
        GameVersion(number)
        for number, release in misc_tables().formats.items()
        if any(f"{name}.".startswith(f"{version}.") for name in release.game)
    ]


LAST_1_4_4 = GameVersion(279)
NEWEST_GAME = GameVersion(NEWEST_FORMAT)
