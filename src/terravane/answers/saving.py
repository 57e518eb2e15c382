"""What became of an edit: where it was written, and what to mind now."""

from typing import TYPE_CHECKING

from terravane.answers.answer import Answer, Section
from terravane.notices import Remedy, note

if TYPE_CHECKING:
    from terravane.saves.plans import SavedPlan

_OF_A_COPY = note(
    "The original is untouched. A copy shares its minimap, and beds must be set again."
)
MAY_BE_OVERWRITTEN = note(
    "Steam Cloud, or a game or server with this world open, can overwrite the edit."
)
NOTHING_WRITTEN = {"output": None, "backup": None}


def tell_dry_run() -> Answer:
    said = note("This was a dry run: no world was written.")
    return Answer(headline="", own_notices=[said], facts=NOTHING_WRITTEN)


def tell_download(file_name: str, name: str, *, zipped: bool) -> Answer:
    """Of a copy that a browser was handed. `name` is the world's in the game."""
    move = "Unzip it, and move both of its files" if zipped else "Move it"
    return Answer(
        headline=f"Your browser is downloading {file_name}. {move} to the game's Worlds folder. "
        f'The game then lists it as "{name}".',
        own_notices=[_OF_A_COPY],
    )


def tell_saved(saved: "SavedPlan") -> Answer:
    notices = [_OF_A_COPY] if saved.is_copy else []
    if saved.backup:
        undo = Remedy("undo this", task="restore", world=str(saved.path), latest=True)
        notices += [note("", undo), MAY_BE_OVERWRITTEN]
    elif saved.in_cloud:
        notices.append(note("That is a Steam Cloud folder, where new files may be deleted."))
    sidecar = ", with its .twld" if saved.sidecar else ""
    return Answer(
        headline=f'Written: {saved.path} (in the game, "{saved.name}"){sidecar}',
        sections=[Section(text=[f"Backup: {saved.backup}"])] if saved.backup else [],
        own_notices=notices,
        facts={"output": str(saved.path), "backup": saved.backup and str(saved.backup)},
    )
