"""From --seed, --size and --made-in to a world to answer about."""

from collections.abc import Callable
from typing import Any

import click

from terravane.cli.answer import Answer
from terravane.game.versions import GameVersion
from terravane.wld.sketch import Sketch, sketch_world


def sketch_from(seeds: tuple[str, ...], size: str | None, made_in: str | None) -> Sketch:
    """The sketch for a command that takes exactly one seed."""
    if not seeds:
        raise click.UsageError("Give a WORLD, or --seed with a seed copied from the game.")
    if len(seeds) > 1:
        raise click.UsageError("This command takes one --seed at a time.")
    return sketch_world(seeds[0], size, made_in)


def on_a_sketch(answerer: Callable[..., Answer]) -> Callable[..., Answer]:
    """Lets a command that has --game answer for a seed as it does for a world."""

    def from_seed(
        seeds: tuple[str, ...],
        size: str | None,
        made_in: str | None,
        game: str | None,
        **options: Any,
    ) -> Answer:
        sketch = sketch_from(seeds, size, made_in)
        if game and not made_in and GameVersion.parse(game) < GameVersion(sketch.format):
            sketch = sketch_from(seeds, size, game)  # No game opens a world from a newer one.
        # Unless given, the version to be played goes by the seed's form, not by --made-in.
        return answerer(sketch, game=game or str(sketch.pasted.versions()[0]), **options)

    return from_seed
