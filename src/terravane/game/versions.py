"""Game versions, the file formats that they write, and the eras that share a set of rules."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any

from terravane.errors import InputError
from terravane.game.datafiles import data_file

OLDEST_FORMAT = 88
NEWEST_FORMAT = 325


class Era(IntEnum):
    """A run of versions with the same rules. The value is its first file format."""

    BEFORE_1_3_4 = 0
    V1_3_4 = 179
    V1_4_0 = 195
    V1_4_4 = 249
    V1_4_5 = 280


def _releases() -> dict[int, dict[str, Any]]:
    return {int(number): row for number, row in data_file("misc")["formats"].items()}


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
        names = {name: number for number, row in _releases().items() for name in row["game"]}
        matches = sorted({cls(n) for name, n in names.items() if f"{name}.".startswith(f"{text}.")})
        if matches and matches[0].era == matches[-1].era:
            return matches[-1]
        if matches:
            raise InputError(
                f'The rules changed within version "{version}". '
                f"Name one such as {matches[0]} or {matches[-1]}."
            )
        if re.fullmatch(r"1\.4\.5\.\d+", text):
            return cls(NEWEST_FORMAT)
        raise InputError(f'"{version}" is not a Terraria version. Try one such as 1.4.4 or 1.4.5.')

    @cached_property
    def era(self) -> Era:
        return max(era for era in Era if era <= self.format)

    @property
    def wall_count(self) -> int:
        return int(self._release["walls"])

    @property
    def block_count(self) -> int:
        return int(self._release["tiles"])

    @property
    def _release(self) -> dict[str, Any]:
        """The last release at or before this format."""
        releases = _releases()
        return releases[max((n for n in releases if n <= self.format), default=min(releases))]

    def __str__(self) -> str:
        name = str(self._release["game"][-1])
        return name if self.format in _releases() else f"format {self.format} (about {name})"


NEWEST_GAME = GameVersion(NEWEST_FORMAT)
