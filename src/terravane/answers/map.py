"""A picture of the world that has been written."""

from pathlib import PurePath

from terravane.answers.answer import Answer
from terravane.world.world import World


def tell_map(world: World, path: PurePath, width: int, height: int) -> Answer:
    return Answer(
        headline=f"Picture: {path} ({width:,} x {height:,} pixels)",
        facts={"map": str(path), "width": width, "height": height},
        about=world,
    )
