"""What an edit changed, block by block."""

from terravane.answers.answer import Row, Section
from terravane.answers.cells import Count
from terravane.game.ids import Block, Wall
from terravane.world.changes import Changes

_MOST_SHOWN = 6


def change_sections(changes: Changes) -> list[Section]:
    return [
        Section(
            title,
            rows=[
                Row([Count(tiles), f"{catalog.name(old)} to {catalog.name(new)}"])
                for (old, new), tiles in tally.most_common()
            ],
            most_shown=_MOST_SHOWN,
        )
        for title, catalog, tally in (
            ("Blocks changed", Block, changes.blocks),
            ("Walls changed", Wall, changes.walls),
        )
        if tally
    ]
