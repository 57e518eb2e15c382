"""What the app needs to know of a task."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from pkgutil import resolve_name
from typing import Any

from terravane.answers.answer import Answer
from terravane.app.controls import Control, Options, Subject
from terravane.app.hosting import Progress
from terravane.errors import InputError
from terravane.world.world import World


@dataclass(frozen=True)
class Task:
    id: str  # The command's name, which is also what a remedy calls it.
    group: str
    title: str
    about: str
    answer: str  # "module:function", so that it is imported only when it is asked for.
    controls: Sequence[Control] = ()
    _: KW_ONLY
    takes_seeds: bool = False
    apply: str = "Apply"  # On the button that keeps its edit.
    checklist: bool = False  # Its numbered rows are steps to tick off.
    reveals: Sequence[str] = ()  # The covers that asking for it lifts.
    has_handles: bool = False  # A V's starts can be dragged.
    reports_progress: bool = False  # Its function takes the app's `progress`.

    def fits(self, subject: Subject) -> bool:
        return self.takes_seeds or isinstance(subject, World)

    def controls_for(self, subject: Subject) -> list[Control]:
        return [each for each in self.controls if not each.fits or each.fits(subject)]

    def ask(self, subject: Subject, options: Options, progress: Progress) -> Answer:
        for control in self.controls:
            if control.required and control.name not in options:
                raise InputError(f'Fill in "{control.label}" first.')
        more = {"progress": progress} if self.reports_progress else {}
        answer: Answer = resolve_name(f"terravane.{self.answer}")(subject, **options, **more)
        return answer

    def to_json(self, subject: Subject) -> dict[str, Any]:
        return {
            "id": self.id,
            "group": self.group,
            "title": self.title,
            "about": self.about,
            "controls": [control.to_json(subject) for control in self.controls_for(subject)],
            "apply": self.apply,
            "checklist": self.checklist,
            "reveals": self.reveals,
        }
