"""A seed's map: what the seed tells of its land, and how sure each part is."""

from collections.abc import Iterable, Iterator

import numpy as np

from terravane.hardmode.risks import RegionRisk
from terravane.layers.colours import BIOME_COLOURS, GREY, WHITE, Colour
from terravane.layers.layer import Chances, Mark, Pin, Shade, Spoils
from terravane.seeds.land import Land, how_sure
from terravane.seeds.sketch import Sketch
from terravane.words import listed, percent
from terravane.world.area import Area, Box

_COLOURS: dict[str, Colour] = {
    "jungle": (96, 200, 56),
    "snow": (226, 236, 248),
    "desert": (236, 196, 104),
}
_UNDERWORLD: Colour = (92, 36, 28)
# Sand, then water: a colour, a share of the way to the beach's end, and rows.
_OCEAN = ((190, 168, 104), 1.0, 130), ((28, 72, 168), 0.8, 80)
_LABEL_DEPTHS = {"jungle": 0.4, "snow": 0.7, "desert": 0.85}  # Apart, so that each has room.
_WORTH_SAYING = 0.1
_CLOUD = Box(-55, -8, 55, 34)


def land_marks(sketch: Sketch) -> list[Mark]:
    """The colours, which go under the V's."""
    land = sketch.land
    marks = list(_scenery(land)) if land else []
    for biome in sketch.biomes:
        colour = _COLOURS[biome.name]
        if biome.name == "snow":
            marks.append(Shade(biome.area, colour, 0.7, legend="Snow"))
        else:
            legend, spoils = f"Chance of {biome.name}", Spoils.UNDERGROUND
            marks.append(Chances(biome.chances_over, colour, legend=legend, spoils=spoils))
    if land is None:
        return marks
    if patch := land.evil_patch:
        area = _underground(_bowl(patch.box, squareness=6), land)
        marks.append(Shade(area, BIOME_COLOURS[land.evil], 0.15 + 0.4 * patch.chance))
    return [*marks, Shade(_bowl(_CLOUD.moved(*land.island)), WHITE, 0.85)]


def land_pins(sketch: Sketch, risks: Iterable[RegionRisk], evil_name: str) -> Iterator[Pin]:
    land = sketch.land
    for biome, risk in zip(sketch.biomes, risks, strict=False):
        box, name = biome.box, biome.name.capitalize()
        if biome.name == "desert" and land and land.likeliest_desert:
            box = land.likeliest_desert.box
            name += f" ({how_sure(land.likeliest_desert.chance)})"
        y = box.top + int(box.height * _LABEL_DEPTHS[biome.name])
        wests, easts = biome.spans(np.array([y], np.int32))
        x = int(np.median(wests + easts)) // 2 if biome.name == "snow" else box.center[0]
        yield _caption(x, y, name, _chances_in_words(risk, evil_name), _COLOURS[biome.name], box)
    if land is None:
        return
    if patch := land.evil_patch:
        name = f"First {land.evil.label} ({how_sure(patch.chance)})"
        yield _caption(*patch.box.center, name, "", BIOME_COLOURS[land.evil], patch.box)
    yield _caption(*land.island, "Island", "", WHITE, _CLOUD.moved(*land.island))
    low = (sketch.layout.underworld + sketch.height) // 2
    yield _caption(sketch.width // 7, low, f"Ores: {listed(land.ores)}", "", GREY)
    if not sketch.evil_known:
        evil = land.evil_by_chance
        yield _caption(
            sketch.width * 6 // 7, low, f"Evil by chance: {evil.label}", "", BIOME_COLOURS[evil]
        )


def _chances_in_words(risk: RegionRisk, evil_name: str) -> str:
    chances = (risk.chance_of_evil, evil_name), (risk.chance_of_hallow, "Hallow")
    told = [(percent(p), name) for p, name in sorted(chances)[::-1] if p >= _WORTH_SAYING]
    if not told:
        return "likely missed"
    return ", ".join(f"{p}{' chance' * (not n)} of {name}" for n, (p, name) in enumerate(told))


def _scenery(land: Land) -> Iterator[Mark]:
    """What every world has, roughly drawn, to find one's way by."""
    layout, setup = land.replay.layout, land.replay.setup
    underworld = Box(0, layout.underworld, layout.width, layout.height)
    yield Shade(Area.of_box(underworld), _UNDERWORLD, 0.7)
    for edge, beach in ((0, setup.west_beach), (layout.width, setup.east_beach)):
        for colour, share, depth in _OCEAN:
            reach, level = int(abs(beach - edge) * share), int(land.ground[beach])
            bowl = _bowl(Box(edge - reach, level - depth, edge + reach, level + depth))
            yield Shade(_underground(bowl, land), colour, 0.75)


def _caption(x: int, y: int, name: str, label: str, colour: Colour, box: Box | None = None) -> Pin:
    return Pin(x, y, "caption", name, label, colour, box=box, spoils=Spoils.NOTHING)


def _bowl(box: Box, squareness: int = 2) -> Area:
    """Flat on top and round below."""
    across, down = np.linspace(-1, 1, box.width)[:, None], np.linspace(0, 1, box.height)
    return Area(box, across**squareness + down**squareness < 1)


def _underground(area: Area, land: Land) -> Area:
    area = area.within(Box(0, 0, land.replay.layout.width, land.replay.layout.height))
    rows = np.arange(area.box.top, area.box.bottom)
    return Area(area.box, area.mask & (rows >= land.ground[area.box.slices[0], None]))
