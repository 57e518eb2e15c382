"""`terravane restore`."""

from pathlib import Path
from typing import Any

import click

from terravane.cli.delivery import OVERWRITE_WARNING, Result, finish
from terravane.cli.options import JSON
from terravane.cli.terminal import table
from terravane.errors import InputError, RefusedError
from terravane.saves.backups import Backup, list_backups, restore, world_of_backup
from terravane.saves.finding import as_path, locate
from terravane.words import counted


@click.command("restore", params=[JSON])
@click.argument("world")
@click.argument("number", type=click.IntRange(1), required=False)
@click.option("--latest", is_flag=True, help="Restore the newest backup that can be read.")
@click.option("--dry-run", is_flag=True, help="Say which backup it would be, and write nothing.")
def command(world: str, number: int | None, latest: bool, dry_run: bool, as_json: bool) -> None:
    """List a world's backups, or bring back the one with that NUMBER.

    These are Terravane's own and the game's .bak files. What is replaced becomes a backup too.
    WORLD can also be the backup itself.

    \b
    terravane restore My_World
    terravane restore My_World 1
    """
    if latest and number:
        raise click.UsageError("Give either a NUMBER or --latest, not both.")
    named = _locate(world)
    path = world_of_backup(named)
    backups = list_backups(path)
    if not backups:
        raise RefusedError(f"{path} has no backups. One is made whenever a world is replaced.")
    data: dict[str, Any] = {"file": str(path), "backups": [_data(backup) for backup in backups]}
    if named != path:
        if number or latest:
            raise click.UsageError("Name either a backup, or the world with a NUMBER or --latest.")
        number = next((n for n, b in enumerate(backups, 1) if b.path.name == named.name), None)
    if not (number or latest):
        finish(Result(_listing(path, backups), data, 0), as_json)
    if number and number > len(backups):
        raise InputError(f"{path.name} has only {counted(len(backups), 'backup')}.")
    chosen = backups[number - 1] if number else next((b for b in backups if b.summary), backups[0])
    data |= {"restored": None if dry_run else str(chosen.path), "backup": None}
    if dry_run:
        finish(Result([f"This would restore {path} from {chosen.path.name}."], data, 0), as_json)

    saved = restore(path, chosen)
    lines = [f"Restored {path} from {chosen.path.name}, made {chosen.made:%Y-%m-%d %H:%M}."]
    if saved.sidecar:
        lines.append(
            "Its .twld came with it."
            if chosen.has_sidecar
            else "That backup has no sound .twld, so today's was kept."
        )
    if saved.backup:
        data["backup"] = str(saved.backup)
        lines.append(f"What it replaced is kept as {saved.backup}")
    finish(Result([*lines, OVERWRITE_WARNING], data, 0), as_json)


def _locate(typed: str) -> Path:
    """The world's path, even where only its backups are left."""
    path = as_path(typed)
    if path.suffix.lower() == ".wld" and list_backups(path):
        return path
    path, *others = locate(typed)
    if others:
        raise click.UsageError("Give one world at a time.")
    return path


def _listing(path: Path, backups: list[Backup]) -> list[str]:
    rows = [
        [
            str(number),
            f"{backup.made:%Y-%m-%d %H:%M:%S}",
            "the game's" if backup.by_the_game else "Terravane's",
            ("Hardmode" if backup.summary.hardmode else "before Hardmode")
            if backup.summary
            else "damaged",
            backup.path.name + (" + .twld" if backup.has_sidecar else ""),
        ]
        for number, backup in enumerate(backups, 1)
    ]
    return [
        f"{path.name} has {counted(len(backups), 'backup')}. Nothing was changed.",
        *table(rows, right=[0]),
        f'To bring one back, add its number: terravane restore "{path}" 1',
    ]


def _data(backup: Backup) -> dict[str, Any]:
    return {
        "file": str(backup.path),
        "made": backup.made.isoformat(timespec="seconds"),
        "by_the_game": backup.by_the_game,
        "has_sidecar": backup.has_sidecar,
        "readable": backup.summary is not None,
    }
