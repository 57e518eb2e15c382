"""Turns a function from a World to an Answer into a command with all the shared behaviour."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NoReturn

import click

from terravane.cli import options as shared
from terravane.cli.answer import Answer
from terravane.cli.delivery import Delivery, Result
from terravane.cli.words import say
from terravane.errors import WorldFileError
from terravane.game.pasted import is_plainly_a_seed
from terravane.saves.finding import as_path, locate
from terravane.saves.reading import load
from terravane.world.world import World

DEMO = "demo"
Answerer = Callable[..., Answer]


@dataclass(frozen=True)
class Job:
    """One command with its options, to be run on any number of worlds."""

    answerer: Answerer
    options: dict[str, Any]
    delivery: Delivery

    def __call__(self, source: Path | None) -> Result:
        world = open_world(source)
        answer = self.answerer(world, **self.options)
        if problem := world.sidecar_problem:
            data = answer.data | {"modded_cells_known": False}
            answer = replace(answer, data=data, cautions=[*answer.cautions, problem])
        return self.delivery.deliver(answer)


def world_command(
    answerer: Answerer,
    *,
    name: str | None = None,
    draws: bool = False,
    writes: str = "",
    only_with: str = "",
    from_seed: Answerer | None = None,
) -> click.Command:
    """A command named and documented after `answerer`, which carries its own `click.option`s.

    `draws` adds --map. `writes` adds the options for writing a world, and is the suffix of a copy.
    `only_with` names the flag without which it writes nothing; -o and --in-place imply that.
    `from_seed` adds --seed; it is called with `seeds`, `size` and `made_in` in place of the world.
    """

    def run(worlds: tuple[str, ...], as_json: bool, **options: Any) -> None:
        delivery = Delivery.take_from(options, writes)
        if only_with and (delivery.output or delivery.in_place):
            options[only_with] = True
        seed = {key: options.pop(key) for key in ("seeds", "size", "made_in") if from_seed}
        if seed.get("seeds") and all(map(is_plainly_a_seed, (*seed["seeds"], *worlds))):
            seed["seeds"], worlds = (*seed["seeds"], *worlds), ()
        if worlds and any(seed.values()):
            raise click.UsageError(
                "Give either a WORLD, or --seed with --size and --made-in. "
                "A seed with spaces needs quotes."
            )
        sources = _sources(worlds)
        job = Job(answerer, options, delivery)
        if from_seed and not worlds:
            finish(delivery.deliver(from_seed(**seed, **options)), as_json)
        elif len(sources) == 1 and not (sources[0] and as_path(worlds[0]).is_dir()):
            finish(job(sources[0]), as_json)
        else:
            from terravane.cli.batch import run_batch

            run_batch(job, sources, as_json)

    decorators = [
        click.argument(
            "worlds",
            metavar="[WORLD]..." if from_seed else "WORLD...",
            nargs=-1,
            required=not from_seed,
        ),
        *(shared.seed_options if from_seed else ()),
        *(shared.writing_options if writes else ()),
        *([shared.map_option] if draws else ()),
        *([shared.overwrite_option] if draws or writes else ()),
        shared.json_option,
    ]
    for decorator in reversed(decorators):
        decorator(run)
    vars(run)["__click_params__"] += vars(answerer).get("__click_params__", [])
    return click.command(name or answerer.__name__, help=answerer.__doc__)(run)


def open_world(source: Path | None) -> World:
    """The world in a file, or for None the demo."""
    if source is None:
        from terravane.demo.build import demo_world

        return demo_world()
    return load(source)


def finish(result: Result, as_json: bool) -> NoReturn:
    """Prints a result and exits with its status."""
    if as_json:
        click.echo(json.dumps(result.data, indent=2))
    else:
        say(result.lines)
    click.get_current_context().exit(result.status)


def _sources(worlds: tuple[str, ...]) -> list[Path | None]:
    """The files that the arguments stand for, and None for the demo."""
    sources: list[Path | None] = []
    for typed in worlds:
        try:
            sources += [None] if typed == DEMO else locate(typed)
        except WorldFileError as error:
            if typed.lower() == DEMO:
                sources.append(None)
            elif len(worlds) == 1 and is_plainly_a_seed(typed):
                raise WorldFileError(f"{error} A seed goes after --seed.") from None
            elif len(worlds) == 1:
                raise
            elif as_path(typed).suffix.lower() == ".wld":
                sources.append(as_path(typed))  # It gets its row in the batch, with the error.
            else:
                # Going on could act on half of a name or of an option.
                raise WorldFileError(f"{error} Anything with spaces needs quotes.") from None
    return sources
