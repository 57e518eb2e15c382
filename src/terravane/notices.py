"""What a player should know beside an answer, and what they can do about it."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

# In a remedy, the value of an option that only the player can supply.
ASK = ...


class Level(StrEnum):
    WARNING = "warning"  # Something will be lost, or the answer may mislead.
    NOTE = "note"  # What the answer rests on, or a next step.


@dataclass(frozen=True, init=False)
class Remedy:
    """A way forward, as data: the command line shows it as flags, and the app as a button.

    `purpose` completes "To ...". `options` are library keywords to ask again with: None leaves one
    out, and ASK wants a value from the player. `task` names another task to run, such as "restore".
    """

    purpose: str
    task: str | None
    options: tuple[tuple[str, Any], ...]

    def __init__(self, purpose: str, *, task: str | None = None, **options: Any) -> None:
        vars(self).update(purpose=purpose, task=task, options=tuple(options.items()))

    def __str__(self) -> str:
        """As a Python programmer needs it."""
        keywords = ", ".join(
            f"{name}={'...' if value is ASK else repr(value)}" for name, value in self.options
        )
        how = [f'use "{self.task}"'] * bool(self.task) + [f"pass {keywords}"] * bool(keywords)
        return f"To {self.purpose}, {' and '.join(how)}."

    def to_json(self) -> dict[str, Any]:
        return {
            "purpose": self.purpose,
            "task": self.task,
            "options": {name: value for name, value in self.options if value is not ASK},
            "ask": [name for name, value in self.options if value is ASK],
        }


@dataclass(frozen=True)
class Notice:
    level: Level
    text: str  # Empty where its remedies are all that it has to say.
    remedies: tuple[Remedy, ...] = ()
    at: tuple[int, int] | None = None  # The tile that it is about.

    def __str__(self) -> str:
        return " ".join(filter(None, (self.text, *map(str, self.remedies))))

    def to_json(self) -> dict[str, Any]:
        return {
            "level": self.level,
            "text": self.text,
            "remedies": [remedy.to_json() for remedy in self.remedies],
            "at": self.at,
        }


def warning(text: str, *remedies: Remedy, at: tuple[int, int] | None = None) -> Notice:
    return Notice(Level.WARNING, text, remedies, at)


def note(text: str, *remedies: Remedy, at: tuple[int, int] | None = None) -> Notice:
    return Notice(Level.NOTE, text, remedies, at)
