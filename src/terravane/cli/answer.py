"""What a command has to say about one world."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from PIL.Image import Image

    from terravane.world.world import World

PROBLEM_FOUND = 3


@dataclass(frozen=True)
class Answer:
    lines: list[str]  # The first is the answer in one sentence; a batch shows it alone.
    data: dict[str, Any]  # The same for --json.
    picture: "Callable[[], Image] | None" = None  # Called only for --map.
    changed: "World | None" = None  # The world to write.
    status: int = 0
    cautions: Sequence[str] = ()  # Follow the lines; a batch says each once, under its rows.
    suffix: str | None = None  # For the name of a copy, where not the command's usual one.
