"""A world and the edits that were applied to it."""

from dataclasses import dataclass, replace

from terravane.edits.plan import Plan
from terravane.wld.codec import decode, encode
from terravane.world.world import World


@dataclass(frozen=True, eq=False)
class _Step:
    title: str
    suffix: str
    file: bytes


class History:
    """Each edit is kept as the file that it makes.

    That is a fraction of a world in memory, it has passed every check of writing, and the next edit
    starts from just what a command would read.
    """

    def __init__(self, world: World) -> None:
        self._opened = self.world = world
        self._steps: list[_Step] = []
        self._done = 0
        self._saved: _Step | None = None

    @property
    def edits(self) -> list[str]:
        return [step.title for step in self._steps[: self._done]]

    @property
    def undone(self) -> list[str]:
        return [step.title for step in self._steps[self._done :]]

    @property
    def is_unsaved(self) -> bool:
        return self._last is not self._saved

    @property
    def suffix(self) -> str:
        """For the name of a copy."""
        suffixes = {step.suffix for step in self._steps[: self._done]}
        return suffixes.pop() if len(suffixes) == 1 else "edited"

    def apply(self, plan: Plan, title: str) -> None:
        step = _Step(title, plan.suffix, encode(plan.apply()))
        self.world = self._read(step)
        self._steps[self._done :] = [step]
        self._done += 1

    def move(self, steps: int) -> None:
        """Back to undo, or forward to redo, as far as there is anything."""
        done = min(max(self._done + steps, 0), len(self._steps))
        self.world = self._read(self._steps[done - 1]) if done else self._opened
        self._done = done

    def mark_saved(self) -> None:
        self._saved = self._last

    @property
    def _last(self) -> _Step | None:
        return self._steps[self._done - 1] if self._done else None

    def _read(self, step: _Step) -> World:
        mods = self._opened.mods
        return replace(decode(step.file, mods and mods.sidecar), origin=self._opened.origin)
