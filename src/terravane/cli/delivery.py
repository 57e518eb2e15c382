"""Carrying an answer out: its picture, its edit, and the lines or JSON that tell of them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, fields
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import click

from terravane.answers.answer import Answer
from terravane.answers.saving import NOTHING_WRITTEN, tell_dry_run, tell_saved
from terravane.cli.terminal import say, write
from terravane.cli.text import answer_lines, notice_text, warning_lines
from terravane.saves.files import write_output

FAILED, _PROBLEM_FOUND = 1, 3


class Result(NamedTuple):
    """An answer that has been carried out. Small, so that it can cross between processes."""

    lines: list[str]
    data: Any
    status: int
    warnings: Sequence[str] = ()  # A batch shows these under the world's row,
    cautions: Sequence[str] = ()  # and these once, at its end.


def finish(result: Result, as_json: bool) -> NoReturn:
    """Prints a result and exits with its status."""
    if as_json:
        write(f"{json.dumps(result.data, indent=2)}\n")
    else:
        say(result.lines)
    click.get_current_context().exit(result.status)


@dataclass(frozen=True)
class Delivery:
    writes: bool
    map_path: Path | None = None
    output: Path | None = None
    in_place: bool = False
    dry_run: bool = False
    overwrite: bool = False

    @classmethod
    def take_from(cls, options: dict[str, Any], writes: bool) -> "Delivery":
        """Removes its own options from those of a command."""
        own = {
            field.name: options.pop(field.name) for field in fields(cls) if field.name in options
        }
        delivery = cls(writes, **own)
        if delivery.output and delivery.in_place:
            raise click.UsageError("Give either --output or --in-place, not both.")
        return delivery

    def import_ahead(self) -> None:
        """Imports what `deliver` will need."""
        if self.writes:
            import_module("terravane.saves.plans")
        if self.map_path:
            import_module("terravane.render.picture")
            import_module("terravane.render.png")

    def deliver(self, answer: Answer) -> Result:
        data = answer.to_json() | (NOTHING_WRITTEN if self.writes else {})
        plan = answer.plan if self.writes and answer.plan else None
        cautions = []
        if plan and not plan.changes_nothing:
            from terravane.saves.plans import destination, save_plan

            # Nothing is drawn if the world is refused, and no world is written if drawing fails.
            how = {"in_place": self.in_place, "overwrite": self.overwrite}
            destination(plan, self.output, **how)
            ending = self._draw(answer, data)
            saved = None if self.dry_run else save_plan(plan, self.output, **how)
            told = tell_saved(saved) if saved else tell_dry_run()
            ending += filter(None, answer_lines(told))
            data |= told.facts
            data["notices"] += told.to_json()["notices"]
            cautions = [notice_text(notice) for notice in told.notices if notice.text]
        else:
            ending = self._draw(answer, data)
        lines = [*answer_lines(answer), *[""] * bool(ending), *ending]
        status = _PROBLEM_FOUND * answer.problem_found
        return Result(lines, data, status, warning_lines(answer), cautions)

    def _draw(self, answer: Answer, data: dict[str, Any]) -> list[str]:
        if self.map_path is None:
            return []
        if answer.layer is None:
            return ["There is nothing to draw, so no picture was written."]
        from terravane.render.picture import render
        from terravane.render.png import png_bytes

        picture = render(answer.layer(), answer.headline)
        write_output(self.map_path, png_bytes(picture), overwrite=self.overwrite)
        data["map"] = str(self.map_path)
        return [f"Picture: {self.map_path}"]
