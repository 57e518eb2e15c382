"""One open world, its history and its pending edit, behind one call."""

import json
import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from terravane.answers.answer import Answer
from terravane.answers.saving import tell_download
from terravane.app.controls import Kind, Options, Subject, keywords
from terravane.app.history import History
from terravane.app.hosting import Progress
from terravane.app.requests import read_request
from terravane.app.task import Task
from terravane.app.tasks import SEED_CONTROLS, TASKS, first_task
from terravane.edits.plan import Plan
from terravane.errors import InputError, NewerFormatWarning, RefusedError, TerravaneError
from terravane.game.preloading import preload_tables
from terravane.layers.layer import Layer, Pin
from terravane.notices import Notice, Remedy
from terravane.saves.archives import zipped
from terravane.saves.given import read_given
from terravane.saves.naming import file_stem, name_copy, stem_of
from terravane.seeds.sketch import sketch_world, terrain_of
from terravane.web.exhibit import Exhibit
from terravane.web.parcel import Json, Parcel
from terravane.web.words import pack_answer
from terravane.wld.codec import decode, encode
from terravane.world.places import places
from terravane.world.world import World

if TYPE_CHECKING:
    from terravane.app.seed_search import RunningSearch


class Reply(NamedTuple):
    data: Json
    buffers: Sequence[Any] = ()


class _Preview(NamedTuple):
    task: Task
    options: Options
    plan: Plan


class Workspace:
    """A request is `{"do": NAME, ...}`, and goes to the method `do_NAME` with the rest as keywords.

    Any `progress` may cancel the call, so nothing is changed before the last one.
    """

    def __init__(self) -> None:
        self._subject: Subject | None = None
        self._history: History | None = None
        self._file_name: str | None = None
        self._exhibit: Exhibit | None = None
        self._preview: _Preview | None = None
        self._other_saves: dict[str, list[tuple[str, bytes]]] = {}
        self._search: RunningSearch | None = None
        self._files: list[bytes] = []
        self._progress: Progress = lambda _fraction, _stage: None

    def call(
        self, request_json: str, buffers: list[bytes], progress: Progress
    ) -> tuple[str, Sequence[Any]]:
        """The reply as JSON, and its buffers. What cannot be done is a reply with a `problem`."""
        request: dict[str, Any] = {}
        self._files, self._progress = buffers, progress
        try:
            method, request = read_request(request_json, self)
            with warnings.catch_warnings(action="ignore", category=NewerFormatWarning):
                reply = method(**request)
        except TerravaneError as error:
            (notice,) = self._offered([error.notice], request.get("task"))
            reply = Reply({"problem": notice.to_json()})
        finally:
            self._files = []
        return json.dumps(reply.data, default=lambda number: number.item()), reply.buffers

    def do_warm_up(self) -> Reply:
        """While the player looks for a file, loads what the first answer will need."""
        import terravane.answers.forecast
        import terravane.app.handles
        import terravane.layers.hardmode  # noqa: F401

        preload_tables()
        # A browser compiles what runs often, so a rehearsal makes the first real map come sooner.
        blank = terrain_of(sketch_world("1.1.1.1"))
        _packed(Exhibit(decode(encode(blank))).world())
        return Reply({})

    def do_open_files(self, names: list[str]) -> Reply:
        name, world = read_given(self._with_files(names))
        return self._open(world, name)

    def do_open_seed(self, seed: str, options: Options) -> Reply:
        return self._open(sketch_world(seed, **keywords(SEED_CONTROLS, options)))

    def do_open_demo(self) -> Reply:
        from terravane.demo.build import demo_world

        return self._open(demo_world())

    def do_add_save(self, names: list[str]) -> Reply:
        """A second save, for a task to compare with. Its files take less memory than its world."""
        files = self._with_files(names)
        name, _ = read_given(files)
        self._other_saves[name], self._preview = files, None
        return Reply({"name": name})

    def do_area_names(self) -> Reply:
        from terravane.areas.names import area_names

        return Reply({"names": area_names(self._edited.world)})

    def do_ask(self, task: str, options: Options) -> Reply:
        subject, asked, exhibit = self._shown, _task(task), self._exhibit
        assert exhibit
        self._preview = None  # It holds a whole world.
        given = keywords(asked.controls, options)
        answer = self._answer(asked, given)
        self._progress(0, "Drawing")
        layer = exhibit.layer(answer.layer() if answer.layer else _plain_layer(subject))
        # With the dice as they fell, asking again gives the same.
        rolled = {c.name: answer.facts.get(c.name) for c in asked.controls if c.kind is Kind.DICE}
        given = keywords(asked.controls, given | rolled)
        notices = self._offered(answer.notices, task, given)
        plan = answer.plan
        can_apply = bool(plan and not plan.changes_nothing and not plan.after.refusal)
        data = {
            "answer": exhibit.answer(answer) | {"notices": [each.to_json() for each in notices]},
            "layer": layer.data,
            "handles": _handles(subject, given, answer) if asked.has_handles else [],
            "rolled": rolled,
            "canApply": can_apply,
        }
        self._preview = _Preview(asked, given, plan) if plan and can_apply else None
        return Reply(data, layer.buffers())

    def do_plain_map(self) -> Reply:
        """The layer for when there is no answer to show."""
        plain = _plain_layer(self._shown)
        assert self._exhibit
        layer = self._exhibit.layer(plain)
        return Reply({"layer": layer.data}, layer.buffers())

    def do_apply(self, task: str, options: Options) -> Reply:
        asked, preview = _task(task), self._preview
        given = keywords(asked.controls, options)
        is_previewed = preview and (preview.task, preview.options) == (asked, given)
        plan = preview.plan if preview and is_previewed else self._answer(asked, given).plan
        if plan is None or plan.changes_nothing:
            raise RefusedError("That would change nothing.")
        self._edited.apply(plan, asked.title)
        return self._show(self._edited.world)

    def do_undo(self) -> Reply:
        self._edited.move(-1)
        return self._show(self._edited.world)

    def do_redo(self) -> Reply:
        self._edited.move(1)
        return self._show(self._edited.world)

    def do_download(self) -> Reply:
        """A checked copy. A modded one comes zipped, so that no browser renames half of it."""
        history = self._edited
        copy = name_copy(history.world, history.suffix, original=self._file_name)
        name, contents = copy.file_name, encode(copy.world)
        sidecar = copy.world.mods and copy.world.mods.sidecar
        if sidecar is not None:
            contents = zipped({name: contents, copy.sidecar_name: sidecar})
            name = f"{file_stem(name)}.zip"
        history.mark_saved()
        told = tell_download(name, copy.world.name, zipped=sidecar is not None)
        return Reply({"name": name, "answer": pack_answer(told), **self._state()}, [contents])

    def do_report(self, options: Options) -> Reply:
        from terravane.report.build import report_page

        self._progress(0, "Making the report")
        shared = [control for task in TASKS.values() for control in task.controls if control.shared]
        return Reply({}, [report_page(self._shown, **keywords(shared, options)).encode()])

    def do_search_seeds(self, options: Options) -> Reply:
        from terravane.app.seed_search import SEARCH_CONTROLS, RunningSearch

        try:
            self._search = RunningSearch(keywords(SEARCH_CONTROLS, options))
        except TerravaneError as error:
            return Reply({"problem": error.notice.to_json()})  # Its remedies are all of the search.
        return Reply({})

    def do_more_seeds(self) -> Reply:
        return Reply(self._searching.advance())

    def do_seeds_found(self) -> Reply:
        return Reply({"answer": pack_answer(self._searching.answer)})

    def do_seed_map(self, number: int) -> Reply:
        world, layer = self._searching.map_of(number)
        data = {"world": world.data, "layer": layer.data, "worldBuffers": len(world.planes)}
        return Reply(data, world.buffers() + layer.buffers())

    @property
    def _shown(self) -> Subject:
        if self._subject is None:
            raise InputError("Open a world first.")
        return self._subject

    @property
    def _edited(self) -> History:
        if self._history is None:
            raise InputError("Open a world's file first.")
        return self._history

    @property
    def _searching(self) -> "RunningSearch":
        if self._search is None:
            raise InputError("Start a search first.")
        return self._search

    def _with_files(self, names: list[str]) -> list[tuple[str, bytes]]:
        if len(names) != len(self._files):
            raise InputError("The files did not arrive whole. Choose them again.")
        return [*zip(names, self._files, strict=True)]

    def _open(self, subject: Subject, file_name: str | None = None) -> Reply:
        exhibit = Exhibit(subject)
        packed = _packed(exhibit.world())
        self._history = History(subject) if isinstance(subject, World) else None
        self._file_name, self._other_saves = file_name, {}
        return self._showing(subject, exhibit, packed)

    def _show(self, world: World) -> Reply:
        # Were packing to fail, what is asked next must still be of the world as it now is.
        self._subject, self._exhibit, self._preview = world, Exhibit(world), None
        return self._showing(world, self._exhibit, _packed(self._exhibit.world()))

    def _showing(self, subject: Subject, exhibit: Exhibit, packed: Reply) -> Reply:
        self._subject, self._exhibit, self._preview = subject, exhibit, None
        tasks = [task.to_json(subject) for task in TASKS.values() if task.fits(subject)]
        data = {"world": packed.data, "tasks": tasks, "firstTask": first_task(subject)}
        return Reply(data | self._state(), packed.buffers)

    def _state(self) -> Json:
        subject, history = self._shown, self._history
        stage = "in Hardmode" if subject.hardmode else "before Hardmode"
        about = [subject.evil.label, stage] if history else ["from its seed alone"]
        state = {
            "about": [subject.size_name.capitalize(), *about, f"Terraria {subject.played_in()}"],
            "stem": file_stem(self._file_name) if self._file_name else stem_of(terrain_of(subject)),
            "id": subject.header["world_id"],
            "isFile": history is not None,
            "isOnDisk": bool(history and history.world.origin),
            "isModded": bool(history and history.world.is_modded),
            "edits": history.edits if history else [],
            "undone": history.undone if history else [],
            "isUnsaved": bool(history and history.is_unsaved),
        }
        return {"state": state}

    def _answer(self, task: Task, given: Options) -> Answer:
        self._progress(0, "Working it out")
        saves = {
            control.name: self._other_save(given[control.name])
            for control in task.controls
            if control.kind is Kind.WORLD and control.name in given
        }
        answer = task.ask(self._shown, given | saves, self._progress)
        return replace(answer, about=answer.about or self._shown)

    def _other_save(self, name: str) -> World:
        if name not in self._other_saves:
            raise InputError("Choose the other save's file again.")
        return read_given(self._other_saves[name])[1]

    def _offered(
        self, notices: Sequence[Notice], task: str | None, given: Options | None = None
    ) -> list[Notice]:
        """With only the remedies that the app can carry out, and that would change something."""

        def is_offered(remedy: Remedy) -> bool:
            if not remedy.task and given and all(given.get(n) == v for n, v in remedy.options):
                return False
            return self._can_do(remedy.task or task, {name for name, _ in remedy.options})

        return [replace(n, remedies=tuple(filter(is_offered, n.remedies))) for n in notices]

    def _can_do(self, task: str | None, options: set[str]) -> bool:
        if options and options <= {control.name for control in SEED_CONTROLS}:
            return task is None or self._history is None
        if task is None or task not in TASKS or not TASKS[task].fits(self._shown):
            return False
        return options <= {control.name for control in TASKS[task].controls_for(self._shown)}


def _packed(parcel: Parcel) -> Reply:
    return Reply(parcel.data, parcel.buffers())


def _task(name: str) -> Task:
    if name not in TASKS:
        raise InputError(f'There is no task "{name}".')
    return TASKS[name]


def _plain_layer(subject: Subject) -> Layer:
    pins = map(Pin.of_place, places(subject)) if isinstance(subject, World) else ()
    return Layer("map", subject, [*pins])


def _handles(subject: Subject, given: Options, answer: Answer) -> list[Json]:
    from terravane.app.handles import start_handles

    return start_handles(subject, given, answer)
