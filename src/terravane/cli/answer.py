"""Lines of text as an answer, for the commands whose words are not yet in `answers`."""

from collections.abc import Callable, Sequence
from typing import Any

from terravane.answers import answer
from terravane.edits.plan import Plan
from terravane.notices import note
from terravane.world.world import World

PROBLEM_FOUND = 3


class _Written(Plan):
    changes_nothing = False
    notices = ()


class Answer(answer.Answer):
    def __new__(  # type: ignore[misc]
        cls,
        lines: list[str],
        data: dict[str, Any],
        picture: Callable[[], Any] | None = None,
        changed: World | None = None,
        status: int = 0,
        cautions: Sequence[str] = (),
        suffix: str = "",
    ) -> answer.Answer:
        return answer.Answer(
            headline=lines[0],
            sections=[answer.Section(text=lines[1 + (lines[1:2] == [""]) :])],
            own_notices=[note(caution) for caution in cautions],
            facts=data,
            layer=picture,
            plan=_Written(before=changed, after=changed, game=changed.played_in(), suffix=suffix)
            if changed
            else None,
            problem_found=bool(status),
        )

    def __init__(self, *args: Any, **kwargs: Any) -> None: ...
