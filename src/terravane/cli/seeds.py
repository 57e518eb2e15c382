"""From --seed, --size and --made-in to a world to answer about."""

import click

from terravane.wld.sketch import Sketch, sketch_world


def sketch_from(seeds: tuple[str, ...], size: str | None, made_in: str | None) -> Sketch:
    """The sketch for a command that takes exactly one seed."""
    if not seeds:
        raise click.UsageError("Give a WORLD, or --seed with a seed copied from the game.")
    if len(seeds) > 1:
        raise click.UsageError("This command takes one --seed at a time.")
    return sketch_world(seeds[0], size, made_in)


def game_for(sketch: Sketch, game: str | None) -> str:
    """The version that will be played. Unless given, the seed's form decides, not --made-in."""
    return game or str(sketch.pasted.versions(None)[0])
