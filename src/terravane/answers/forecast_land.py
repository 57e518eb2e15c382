"""What a forecast from a seed says of the world's land, and how sure each part is."""

from collections.abc import Iterator

from terravane.answers.answer import Row, Section
from terravane.hardmode.forecast import Forecast
from terravane.hardmode.ground import ColumnRange, stretch_in_words
from terravane.notices import ASK, Notice, Remedy, note
from terravane.seeds.land import Land, how_sure
from terravane.seeds.sketch import Sketch
from terravane.words import listed
from terravane.world.area import Box


def land_section(sketch: Sketch) -> Section:
    rows = list(_rows(sketch, sketch.land)) if sketch.land else []
    return Section("What the seed tells of the land", rows=rows)


def what_a_seed_lacks(sketch: Sketch, forecast: Forecast) -> Iterator[Notice]:
    can_ask = forecast.foretells and not forecast.spots
    base = [Remedy("get the chances at your base", base=ASK)] * (can_ask and not forecast.base)
    can_sharpen = can_ask and bool(forecast.scenarios) and not sketch.seen_jungle
    jungle = Remedy("go by the jungle's two edges on your Compass", jungle=ASK)
    if sketch.land:
        yield note("A seed cannot show your buildings or the caves; the world's file can.", *base)
        if can_sharpen:
            yield note("The jungle's chances are rough, since its place is a guess.", jungle)
        return
    unknown = ["the snow", "the desert", *["the jungle"] * (not sketch.seen_jungle)]
    unknown += ["the first evil", "the islands", "the ores"]
    if not sketch.dungeon_known:
        unknown += ["the dungeon's side", "the height of the ground"]
    why = "before 1.4.4" if not sketch.secrets else f"with {listed(sketch.secrets)}"
    yield note(
        f"How the game makes the land {why} is not known well enough, so this leaves out "
        f"{listed(unknown)}. The world's file can show them.",
        *[jungle] * can_sharpen,
        *base,
    )


def _rows(sketch: Sketch, land: Land) -> Iterator[Row]:
    layout = sketch.layout

    def stretch(west: float, east: float) -> str:
        return stretch_in_words(layout, ColumnRange(int(west), int(east) - 1))

    def row(name: str, what: str, sure: str, box: Box | None = None) -> Row:
        return Row((name, what, sure), box=box, kind=name.lower())

    if land.seen_jungle:
        yield row("Jungle", stretch(*land.seen_jungle), "as you gave it", land.jungle.box)
    else:
        west, east = map(layout.compass, land.jungle_middles)
        yield row("Jungle", f"its middle is from {west} to {east}", "80% sure", land.jungle.box)
    (snow_west,), (snow_east,) = land.snow.at_the_surface
    yield row("Snow", stretch(snow_west, snow_east), "sure", land.snow.box)
    for name, part in (
        ("Desert", land.likeliest_desert),
        (f"First {land.evil.label}", land.evil_patch),
    ):
        if part:
            yield row(name, stretch(part.box.left, part.box.right), how_sure(part.chance), part.box)
        else:
            yield row(name, "the seed does not tell", "")
    x, y = land.island
    yield row("Floating island", layout.readings(x, y), "sure", Box.around(x, y))
    if not sketch.evil_known:
        yield row("Evil", land.evil_by_chance.label, "unless you chose it yourself")
    yield row("Ores", listed(land.ores), "sure")
