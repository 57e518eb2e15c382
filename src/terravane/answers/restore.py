"""A world's backups, and bringing one back."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from terravane.answers.answer import Answer, Row, Section
from terravane.answers.saving import MAY_BE_OVERWRITTEN
from terravane.notices import Notice, Remedy, note, warning
from terravane.saves.backups import Backup
from terravane.saves.restoring import Restored
from terravane.words import counted

_COLUMNS = ("Saved", "World", "Stage", "Kept by", "File")


def tell_backups(path: Path, backups: Sequence[Backup], problem: Notice | None = None) -> Answer:
    """`problem` is what is wrong with the world as it is now."""
    fit = (n for n, each in enumerate(backups, 1) if each.summary and not each.of_another_world)
    notices = [problem] if problem else []
    if number := next(fit, None):
        step = Remedy(f"bring back number {number}", task="restore", world=str(path), number=number)
        notices.append(note("", step))
    return Answer(
        headline=f"{path.name} has {counted(len(backups), 'backup')}. Nothing was changed.",
        sections=[Section(rows=list(map(_row, backups)), columns=_COLUMNS, numbered=True)],
        own_notices=notices,
        facts=_facts(path, backups),
    )


def tell_would_restore(path: Path, backups: Sequence[Backup], chosen: Backup) -> Answer:
    return Answer(
        headline=f"This would restore {path} {_from(chosen)}.",
        facts=_facts(path, backups) | {"restored": None, "backup": None},
    )


def tell_restored(restored: Restored, backups: Sequence[Backup]) -> Answer:
    """`backups` are those that there were before."""
    source, replaced = restored.source, restored.backup
    text = ["Its .twld came with it."] if source.has_sidecar else []
    text += [f"What it replaced is kept as {replaced}"] if replaced else []
    kept = warning(
        "That backup has no sound .twld, so today's was kept: a mod's blocks and items stay as "
        "they were."
    )
    return Answer(
        headline=f"Restored {restored.path} {_from(source)}.",
        sections=[Section(text=text)],
        own_notices=[*[kept] * restored.kept_sidecar, MAY_BE_OVERWRITTEN],
        facts=_facts(restored.path, backups)
        | {"restored": str(source.path), "backup": replaced and str(replaced)},
    )


def _from(backup: Backup) -> str:
    name = f'"{backup.summary.name}" ' if backup.summary else ""
    return f"to {name}as saved on {backup.made:%Y-%m-%d at %H:%M}, from {backup.path.name}"


def _row(backup: Backup) -> Row:
    world, stage = "?", "damaged"
    if summary := backup.summary:
        world = summary.name + " (another world)" * backup.of_another_world
        stage = "Hardmode" if summary.hardmode else "before Hardmode"
    file = backup.path.name + " + .twld" * backup.has_sidecar
    return Row([f"{backup.made:%Y-%m-%d %H:%M:%S}", world, stage, backup.maker, file])


def _facts(path: Path, backups: Sequence[Backup]) -> dict[str, Any]:
    return {"file": str(path), "backups": [backup.to_json() for backup in backups]}
