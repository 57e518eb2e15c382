"""The way to an Aether, step by step."""

from terravane.aether.finding.directions import Directions
from terravane.answers.answer import Row, Section
from terravane.game.ids import Block
from terravane.game.pickaxes import pickaxe_needed
from terravane.game.units import FEET_PER_TILE, Layout
from terravane.words import counted, listed
from terravane.world.area import Box


def way_sections(
    layout: Layout, center: tuple[int, int], way: Directions, title: str = "The way there"
) -> list[Section]:
    x, y = center
    shaft, side = way.shaft_x, way.side
    boxes = (
        Box.around(shaft, way.shaft_top),
        Box(shaft, way.shaft_top, shaft + 1, y + 1),
        Box(min(x, shaft), y - 1, max(x, shaft) + 1, y + 1),
    )
    by_readings = (
        f"Go to {layout.compass(shaft)}.",
        f"Dig down to {layout.depth(y)}.",
        f"Tunnel {side}. The middle of the pool is {abs(shaft - x) * FEET_PER_TILE}' away.",
    )
    by_screens = (
        f"Go {side} to the world's edge, and come back {way.screens_from_edge} screens"
        f"{_from_the_shore(way)}.",
        f"Dig down about {way.screens_down} screens, into the {way.layer} layer.",
        f"Tunnel {side} for {way.screens_across} screens.",
    )

    def steps(texts: tuple[str, ...], obstacles: list[str]) -> list[Row]:
        details = (), obstacles, ()
        return [
            Row([text], lines, box, "way")
            for text, lines, box in zip(texts, details, boxes, strict=True)
        ]

    return [
        Section(title, rows=steps(by_readings, [_wetness(way), *_hardness(way)]), numbered=True),
        Section(
            "The same without a Compass or Depth Meter (a screen is 1920 x 1080, not zoomed)",
            rows=steps(by_screens, []),
            numbered=True,
        ),
    ]


def _from_the_shore(way: Directions) -> str:
    if way.screens_inland is None:
        return ""
    where = "inland from" if way.screens_inland >= 0 else "out to sea from"
    return f" ({abs(way.screens_inland)} {where} the shore)"


def _wetness(way: Directions) -> str:
    if way.wet_tiles is None:
        return "That is inland of the beach, but you may meet lakes: wall them off."
    if way.wet_tiles:
        return f"You pass {counted(way.wet_tiles, 'tile')} of water, lava or honey: wall it off."
    return "This way is dry."


def _hardness(way: Directions) -> list[str]:
    if not way.hard_blocks:
        return []
    pickaxe = max(pickaxe_needed()[kind] for kind in way.hard_blocks)
    names = listed(Block.name(kind).removesuffix(" Block") for kind in way.hard_blocks)
    return [
        f"You meet {names}: dig around, or bring a "
        f"{pickaxe.name} or better ({pickaxe.power}% power)."
    ]
