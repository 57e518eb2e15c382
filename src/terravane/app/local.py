"""A workspace on the player's own computer, where it can also list, save and restore worlds."""

from collections.abc import Sequence
from pathlib import Path

from terravane.answers.restore import tell_backups, tell_restored
from terravane.answers.saving import tell_saved
from terravane.answers.worlds import tell_worlds
from terravane.app.controls import Options
from terravane.app.workspace import Reply, Workspace
from terravane.errors import RefusedError
from terravane.notices import Notice
from terravane.saves.backups import (
    Backup,
    backup_files,
    list_backups,
    load_save,
    with_backup_offered,
)
from terravane.saves.finding import search_for_worlds
from terravane.saves.pairs import mismatch
from terravane.saves.plans import save_edited
from terravane.saves.reading import load
from terravane.saves.restoring import restore
from terravane.web.words import pack_answer
from terravane.world.world import World


class LocalWorkspace(Workspace):
    """It touches no world but those that it has listed, and those that it was `given`."""

    def __init__(self, given: Sequence[Path] = ()) -> None:
        super().__init__()
        self._allowed = {str(path): path for path in given}

    def do_list_worlds(self) -> Reply:
        search = search_for_worlds()
        self._allowed |= {str(world.path): world.path for world in search.worlds}
        worlds = [world.to_json() for world in search.worlds]
        return Reply({"headline": tell_worlds(search).headline, "worlds": worlds})

    def do_open_path(self, path: str) -> Reply:
        return self._open(load(self._path(path)), self._path(path).name)

    def do_save(self, in_place: bool) -> Reply:
        history = self._edited
        origin = history.world.origin
        if origin is None:
            raise RefusedError("This world has no file on this computer. Download it instead.")
        path = origin.path if in_place else None
        saved = save_edited(history.world, history.suffix, path, overwrite=in_place)
        history.mark_saved()
        return Reply({"answer": pack_answer(tell_saved(saved)), **self._state()})

    def do_list_backups(self, path: str) -> Reply:
        world = self._path(path)
        backups = list_backups(world)
        told = pack_answer(tell_backups(world, backups, mismatch(world)))
        return Reply({"answer": told, "backups": [backup.to_json() for backup in backups]})

    def do_restore(self, path: str, backup: str, other_world: bool = False) -> Reply:
        """The backup is named, not numbered, since the game may have made another meanwhile."""
        world = self._path(path)
        backups = list_backups(world)
        chosen: Backup | None = next((b for b in backups if str(b.path) == backup), None)
        if chosen is None:
            raise RefusedError(f"That is not a backup of {world.name}.")
        restored = restore(world, chosen, other_world=other_world)
        return Reply({"answer": pack_answer(tell_restored(restored, backups))})

    def _path(self, path: str) -> Path:
        if path not in self._allowed:
            raise RefusedError("That is not one of the worlds that Terravane has listed.")
        return self._allowed[path]

    def _other_save(self, name: str) -> World:
        """Also a backup of the open world, as a remedy names it."""
        origin = self._edited.world.origin
        backups = {str(path): path for path, _ in backup_files(origin.path)} if origin else {}
        return load_save(backups[name]) if name in backups else super()._other_save(name)

    def _offered(
        self, notices: Sequence[Notice], task: str | None, given: Options | None = None
    ) -> list[Notice]:
        if self._history:
            notices = [with_backup_offered(notice, self._history.world) for notice in notices]
        return super()._offered(notices, task, given)

    def _can_do(self, task: str | None, options: set[str]) -> bool:
        is_restoring = (task == "restore" and "world" in options) or options == {"other_world"}
        return is_restoring or super()._can_do(task, options)
