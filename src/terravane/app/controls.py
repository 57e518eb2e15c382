"""What a task asks the player, as data. `scripts/form.js` makes the form from it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from enum import StrEnum
from typing import Any

from terravane.errors import InputError
from terravane.seeds.sketch import Sketch
from terravane.world.world import World

Subject = World | Sketch
Options = dict[str, Any]


class Kind(StrEnum):
    CHOICE = "choice"
    SEVERAL = "several"  # Any number of the choices.
    SWITCH = "switch"
    NUMBER = "number"
    TEXT = "text"
    AREAS = "areas"  # Names from a menu, and boxes dragged on the map.
    SPOT = "spot"  # A position, typed or tapped.
    COLUMN = "column"  # Likewise, of which only the Compass reading counts.
    DICE = "dice"  # A random seed. It is kept from one try to the next, until it is rolled again.
    WORLD = "world"  # Another save.


_TYPES = {Kind.SWITCH: (bool,), Kind.NUMBER: (int,), Kind.DICE: (int,), Kind.COLUMN: (str, int)}


class Shown(StrEnum):
    FRONT = "front"
    MORE = "more"  # Under "More options".
    REMEDY = "remedy"  # Out of sight until a remedy sets it.


@dataclass(frozen=True)
class Control:
    name: str  # The library's keyword.
    kind: Kind
    label: str
    _: KW_ONLY
    choices: Sequence[tuple[Any, str]] = ()
    default: Any = None  # Or a function of the world.
    hint: str = ""  # What it stands for while it is empty.
    place: Shown = Shown.FRONT
    required: bool = False  # The task waits for it.
    shared: bool = False  # It keeps its value from one task to the next.
    fits: Callable[[Subject], bool] | None = None

    def takes(self, value: Any) -> bool:
        several = self.kind in (Kind.SEVERAL, Kind.AREAS) and isinstance(value, list | tuple)
        types = [type(each) for each, _ in self.choices] or _TYPES.get(self.kind, (str,))
        return all(type(each) in types for each in (value if several else [value]))

    def to_json(self, subject: Subject | None = None) -> dict[str, Any]:
        return {
            "name": self.name,
            "kind": self.kind,
            "label": self.label,
            "choices": self.choices,
            "default": self.default(subject) if callable(self.default) else self.default,
            "hint": self.hint,
            "place": self.place,
            "required": self.required,
            "shared": self.shared,
        }


def choice(name: str, label: str, choices: Mapping[Any, str], **more: Any) -> Control:
    return Control(name, Kind.CHOICE, label, choices=[*choices.items()], **more)


def on_remedy(name: str, label: str) -> Control:
    return Control(name, Kind.SWITCH, label, place=Shown.REMEDY)


def keywords(controls: Sequence[Control], values: Mapping[str, Any]) -> Options:
    """What a form holds, as the library takes it. Whatever is empty is left to its default."""
    if unknown := values.keys() - {control.name for control in controls}:
        raise InputError(f'There is no option "{min(unknown)}" here.')
    given = {
        name: value
        for name, value in values.items()
        if value is not False and value not in (None, "", [])
    }
    for control in controls:
        if control.name in given and not control.takes(given[control.name]):
            raise InputError(f'"{control.label}" cannot be {given[control.name]}.')
    return given
