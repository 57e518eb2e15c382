"""Where a command's results go: the picture, the changed world, and the words that say so."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

import click

from terravane.answers.answer import Answer
from terravane.cli.terminal import say
from terravane.cli.text import answer_lines, notice_text
from terravane.errors import RefusedError
from terravane.notices import Level
from terravane.saves.folders import cloud_account
from terravane.world.world import World

if TYPE_CHECKING:
    from terravane.saves.writing import Saved

_PROBLEM_FOUND = 3
_OF_A_COPY = "The original is untouched. A copy shares its minimap, and beds must be set again."
OVERWRITE_WARNING = "Steam Cloud, or a game or server with this world open, can overwrite the edit."


class Result(NamedTuple):
    """An answer that has been carried out. Small, so that it can cross between processes."""

    lines: list[str]
    data: Any
    status: int
    cautions: Sequence[str] = ()
    warnings: Sequence[str] = ()


def finish(result: Result, as_json: bool) -> NoReturn:
    """Prints a result and exits with its status."""
    if as_json:
        click.echo(json.dumps(result.data, indent=2))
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

    def deliver(self, answer: Answer) -> Result:
        lines, data = answer_lines(answer), answer.to_json()
        notes: list[str] = []
        cautions = []
        plan = answer.plan if self.writes else None
        changed = plan.apply() if plan and not plan.changes_nothing else None
        if isinstance(answer.about, World) and answer.about.sidecar_problem:
            data["modded_cells_known"] = False
        if changed and self.output and not self.overwrite:
            from terravane.saves.writing import refuse_existing

            refuse_existing(self.output)  # Before the picture, and in a dry run too.
        # The picture goes first: if it cannot be written, no world has been either.
        if self.map_path and answer.layer:
            from terravane.render.picture import render
            from terravane.render.png import png_bytes
            from terravane.saves.naming import write_output

            picture = render(answer.layer(), answer.headline)
            write_output(self.map_path, png_bytes(picture), overwrite=self.overwrite)
            notes.append(f"Picture: {self.map_path}")
            data["map"] = str(self.map_path)
        elif self.map_path:
            notes.append("There is nothing to draw, so no picture was written.")
        if self.writes:
            data |= {"output": None, "backup": None}
        if changed and self.dry_run:
            cautions.append("This was a dry run: no world was written.")
        elif plan and changed:
            saved = self._write(changed, plan.suffix, notes)
            data |= {"output": str(saved.path), "backup": saved.backup and str(saved.backup)}
            if saved.backup:
                cautions.append(OVERWRITE_WARNING)
            if not (self.in_place or self.output):
                cautions.append(_OF_A_COPY)
            elif cloud_account(saved.path) and not saved.backup:
                cautions.append("That is a Steam Cloud folder, where new files may be deleted.")
        ending = [*notes, *cautions]
        status = _PROBLEM_FOUND * answer.problem_found
        warnings = [notice_text(n) for n in answer.notices if n.level is Level.WARNING]
        return Result([*lines, "", *ending] if ending else lines, data, status, cautions, warnings)

    def _write(self, world: World, suffix: str, notes: list[str]) -> "Saved":
        from terravane.saves.naming import as_copy
        from terravane.saves.writing import as_save_error, save

        if self.in_place:
            if world.origin is None:
                raise RefusedError("This world has no file to change. Leave --in-place out.")
            path = world.origin.path
        elif self.output:
            path = self.output
        else:
            world, path = as_copy(world, suffix)
            with as_save_error(path):
                path.parent.mkdir(parents=True, exist_ok=True)
        saved = save(world, path, overwrite=self.in_place or self.overwrite)
        sidecar = ", with its .twld" if saved.sidecar else ""
        notes.append(f'Written: {path} (in the game, "{world.name}"){sidecar}')
        if saved.backup:
            notes.append(f"Backup: {saved.backup} (`terravane restore` brings it back)")
        return saved
