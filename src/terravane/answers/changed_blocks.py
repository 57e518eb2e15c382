"""What an edit changed, block by block."""

from terravane.answers.answer import Row, Section
from terravane.answers.cells import Count
from terravane.game.ids import AIR, NO_WALL, Block, BlockOrWall, Wall
from terravane.world.changes import Changes

_MOST_SHOWN = 6


def change_sections(changes: Changes) -> list[Section]:
    return [
        Section(
            title,
            rows=[
                Row([Count(tiles), _change(catalog, old, new)])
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


def _change(catalog: BlockOrWall, old: int, new: int) -> str:
    nothing = AIR if catalog is Block else NO_WALL
    if old == nothing:
        return f"{catalog.name(new)} added"
    return f"{catalog.name(old)} {'removed' if new == nothing else f'to {catalog.name(new)}'}"
