"""`terravane restore`."""

from pathlib import Path

import click

from terravane.answers.restore import tell_backups, tell_restored, tell_would_restore
from terravane.cli.delivery import Result, finish
from terravane.cli.options import JSON
from terravane.cli.text import answer_lines
from terravane.errors import RefusedError
from terravane.saves.backups import backup_files, list_backups, world_of_backup
from terravane.saves.finding import as_path, locate
from terravane.saves.pairs import mismatch
from terravane.saves.restoring import choose_backup, require_restorable, restore


@click.command("restore", params=[JSON])
@click.argument("world")
@click.argument("number", type=click.IntRange(1), required=False)
@click.option("--latest", is_flag=True, help="Restore the newest backup that can be read.")
@click.option("--other-world", is_flag=True, help="Restore it even if it is another world's.")
@click.option("--dry-run", is_flag=True, help="Say which backup it would be, and write nothing.")
def command(
    world: str, number: int | None, latest: bool, other_world: bool, dry_run: bool, as_json: bool
) -> None:
    """List a world's backups, or bring back the one with that NUMBER.

    These are Terravane's own, the game's, tModLoader's and TEdit's. What is replaced becomes a
    backup too. WORLD can also be the backup itself.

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
    if named != path:
        if number or latest:
            raise click.UsageError("Name either a backup, or the world with a NUMBER or --latest.")
        number = next((n for n, b in enumerate(backups, 1) if b.path.name == named.name), None)

    if not (number or latest):
        answer = tell_backups(path, backups, mismatch(path))
    elif dry_run:
        chosen = choose_backup(path, backups, number)
        require_restorable(path, chosen, other_world=other_world)
        answer = tell_would_restore(path, backups, chosen)
    else:
        restored = restore(path, choose_backup(path, backups, number), other_world=other_world)
        answer = tell_restored(restored, backups)
    finish(Result(answer_lines(answer), answer.to_json(), 0), as_json)


def _locate(typed: str) -> Path:
    """The world's path, even where only its backups are left."""
    path = as_path(typed)
    if path.suffix.lower() == ".wld" and any(backup_files(path)):
        return path
    path, *others = locate(typed)
    if others:
        raise click.UsageError("Give one world at a time.")
    return path
